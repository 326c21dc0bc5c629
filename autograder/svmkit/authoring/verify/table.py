"""Mistakes against checks, question by question. An x is a check that the mistake fails."""

from svmkit.authoring.verify.findings import Findings
from svmkit.checks.check import checks_of
from svmkit.grading.key import AnswerKey
from svmkit.grading.scores import shares


def table(key: AnswerKey, found: Findings) -> str:
    """The table that `svmkit verify` prints."""
    lines, assignment = [], key.assignment
    for question in key.spec.graded:
        names = {e.name for e in assignment.entries if e.mistake and e.function in question.names}
        if not (rows := [row for row in found.rows if row.name in names]):
            continue
        points, width = shares(key, question.number), max(len(row.name) for row in rows)
        checks = checks_of(question.number, assignment.public + assignment.hidden)
        lines.append(f"\nQuestion {question.number}: {question.title} ({question.points:g} points)")
        for number, check in enumerate(checks, 1):
            lines.append(f"  {number:>2} {'hidden' if check in points else 'public'} {check.name}")
        numbers = "".join(f"{number + 1:>3}" for number in range(len(checks)))
        lines.append(f"  {'':{width}}{numbers}  score  named")
        for row in rows:
            failed = [
                c
                for c in checks
                if c.id in row.failed and not (c in points and c.name in assignment.settings.waive)
            ]
            marks = "".join("  x" if check in failed else "  ." for check in checks)
            score = round(sum(its for check, its in points.items() if check not in failed), 2)
            lines.append(
                f"  {row.name:{width}}{marks}  {score:5g}  {'yes' if row.is_named else 'NO'}"
            )
    if found.survivors:
        lines.append(
            f"\nOf {found.mutants} mutants of the reference, each with one slip, these keep full "
            "marks. Add a check for any that is wrong:"
        )
        lines += [f"  {survivor}" for survivor in found.survivors]
    if found.misnamed:
        lines.append(
            "\nThese mutants are taken for a mistake from which they differ on the hidden inputs. "
            "Add a public input that tells them apart or, if the hint is true, a form of the "
            "mistake:"
        )
        lines += [f"  {mutant}" for mutant in found.misnamed]
    return "\n".join(lines)
