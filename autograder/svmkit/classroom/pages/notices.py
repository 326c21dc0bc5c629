"""What the staff should know of a run, as lists that the terminal and the report both show."""

from collections import Counter
from collections.abc import Sequence

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.grades import set_row
from svmkit.classroom.graded import PUBLISHED, GradedClass, GradedStudent, Items, Notice
from svmkit.classroom.people.roster import Roster
from svmkit.classroom.run_state import same_score
from svmkit.classroom.sheets.files import spelled
from svmkit.model.show import count


def looks(graded: GradedClass) -> list[Notice]:
    faults = [([row.student], row.findings.fault) for row in graded.ungraded]
    own = [
        ([row.student], " ".join(reasons))
        for row in graded.rows
        if (reasons := [look for look in row.looks if look != row.copy])
    ]
    copies = [
        (
            [row.student for row in rows],
            "the published solution" if rows[0].copy == PUBLISHED else "the same code",
        )
        for group in graded.copies
        if (rows := _unsettled_copies(group))
    ]
    settle = "To settle one, give the student a row in adjustments.csv"
    return [
        Notice(
            "UNGRADED, through no fault of theirs",
            faults,
            "Mend the cause and run this again, or set their total in adjustments.csv.",
            is_urgent=True,
        ),
        Notice(
            "Need a look",
            own,
            f"{settle}: a total to set, the file that counts, or only a reason.",
            is_urgent=True,
            heading="Submissions",
        ),
        Notice(
            "Copies, but for names and comments",
            copies,
            f"No points are taken off. {settle}. They will see its reason.",
            is_urgent=True,
        ),
    ]


def unmarked(graded: GradedClass) -> Notice:
    missing = Counter(number for row in graded.rows for number in row.grade.unmarked)
    return Notice.of(
        "Written questions to mark",
        (f"Question {n}: {count(missing[n], 'student')}" for n in sorted(missing)),
        "Read them in written.html. A student has no total until all their marks are in.",
    )


def _unsettled_copies(group: list[GradedStudent]) -> list[GradedStudent]:
    unsettled = [row for row in group if row.copy in row.looks]
    return group if unsettled and group[0].copy != PUBLISHED else unsettled


def placing(graded: GradedClass, has_gradebook: bool) -> Notice:
    items = [
        ([student], student.unplaced or "only the roster has them")
        for student in (row.student for row in graded.rows)
        if student.unplaced or has_gradebook and student.row is None
    ]
    return Notice(
        f"Not found in the {'gradebook' if has_gradebook else 'class'}, or found twice",
        items,
        "These grades are on nobody's row. Say whose each is in adjustments.csv: the student's ID "
        "or email under student, and the name shown here under file. For teams, pass --roster.",
        is_urgent=True,
    )


def unreturned(graded: GradedClass) -> Notice:
    rows = [row for row in graded.rows if not row.has_reply and row.grade.total is not None]
    advice = "The LMS has no file of theirs to answer. Send their feedback.html by hand."
    return Notice("Not in feedback.zip", [([row.student], "") for row in rows], advice)


def decisions(graded: GradedClass) -> list[Notice]:
    points = graded.assignment.spec.points
    overrides, others, idle = [], [], []
    for row in (row for row in graded.rows if row.adjustments):
        text = "; ".join(map(str, row.grade.adjustments))
        if row.grade.is_set:
            own = "no score" if row.findings.score is None else spelled(row.findings.score)
            overrides.append(([row.student], f"{text} (svmkit gives {own})"))
        elif text:
            others.append(([row.student], text))
        reasons = {its.line: _why_idle(its, row) for its in row.adjustments}
        idle += [([row.student], f"line {line}: {why}") for line, why in reasons.items() if why]
    return [
        Notice("Set above the maximum", _above(graded, points), "Is that meant?", is_urgent=True),
        Notice("Rows of adjustments.csv that change nothing", idle, is_urgent=True),
        Notice("Totals that the staff set", overrides, "Delete its row to undo one."),
        Notice("Other adjustments", others),
    ]


def _why_idle(adjustment: Adjustment, row: GradedStudent) -> str:
    if adjustment.set is None and adjustment.add is None:
        is_forgotten = not (adjustment.file or row.all_looks)
        return "it has no points, and there is no look to settle" if is_forgotten else ""
    if row.grade.total is None:
        return "" if row.grade.unmarked else "there is no score to change"
    is_the_total = adjustment.set is not None and not adjustment.question
    return "the total is set" if row.grade.is_set and not is_the_total else ""


def _above(graded: GradedClass, points: float) -> Items:
    maxima = {None: points} | {q.number: q.points for q in graded.assignment.spec.scored}
    return [
        ([row.student], f"line {its.line}: {its.set:g} of {its.out_of or maximum:g}")
        for row in graded.rows
        for question, maximum in maxima.items()
        if (its := set_row(row.adjustments, question))
        and isinstance(its.set, float)
        and its.set > (its.out_of or maximum)
    ]


def changes(graded: GradedClass, roster: Roster, gone: Sequence[str]) -> list[Notice]:
    """Call this before the records are brought up to date."""
    moved = [
        ([row.student], f"{spelled(old)} -> {spelled(row.grade.score) or 'nothing'}")
        for row in graded.rows
        if (old := row.record.total) is not None
        and not same_score(old, None, row.grade.score, None)
    ]
    marks = {id(row.findings): row.findings for row in graded.rows}.values()  # a team has one
    unused = roster.download.unused + [pair for mark in marks for pair in mark.unused]
    return [
        Notice("Score moved", moved),
        Notice.of("Files not used", (f"{name}: {why}" for name, why in unused)),
        Notice.of("No longer in the download", gone),
        Notice.of("No submission", (student.title for student in roster.absent)),
    ]
