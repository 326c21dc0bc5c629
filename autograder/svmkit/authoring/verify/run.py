"""All the tests of one assignment's tests, and their table."""

import functools
from collections.abc import Iterator
from pathlib import Path

from svmkit.authoring.notebook import student_script
from svmkit.authoring.samples import solution
from svmkit.authoring.verify.entries import entry_tester, seed_tester, too_slow
from svmkit.authoring.verify.findings import Findings
from svmkit.authoring.verify.shortcuts import test_shortcuts
from svmkit.checks.check import BrokenCheck
from svmkit.grading.key import AnswerKey
from svmkit.grading.parallel import spread
from svmkit.grading.prepare import cache_name
from svmkit.model.errors import CourseError
from svmkit.model.spec import MOST_SECONDS
from svmkit.model.storage import cache_folder


def verify(key: AnswerKey) -> Findings:
    found, entries = Findings(), key.assignment.live_entries
    try:
        found.add(test_shortcuts(key, key.load(student_script(key))))
    except BrokenCheck as error:
        raise CourseError(key.assignment.files.blame(error)) from None
    results = {
        e.name: r
        for e, r in spread(functools.partial(entry_tester, key.assignment.folder), entries)
    }
    for entry in entries:
        found.add(results[entry.name])
    for entry in key.assignment.entries:
        if entry.function not in key.spec.functions:
            file = "mistakes.py" if entry.mistake else "alternatives.py"
            found.weak.append(
                f"{file}: {entry.name} is for {entry.function!r}, which is not graded"
            )
    found.weak += _idle_checks(key, found)
    found.add(_time_limits(key))
    if not (found.unfair or found.weak):
        _record(key).touch()
    return found


def verified(key: AnswerKey) -> Findings:
    """As `verify`, but at once for a version in which it has already found nothing."""
    return Findings() if _record(key).exists() else verify(key)


def _record(key: AnswerKey) -> Path:
    return cache_folder() / f"{cache_name(key.assignment)}.verified"


def verify_seeds(key: AnswerKey, count: int) -> Iterator[Findings]:
    for _, found in spread(functools.partial(seed_tester, key.assignment.folder), range(count)):
        yield found


def _time_limits(key: AnswerKey) -> Findings:
    spec, found = key.spec, Findings()
    loops = solution(key, loops=True)
    found.weak += too_slow(key, loops, "a solution made of the first alternatives")
    total = sum(spec.seconds(name) for question in spec.graded for name in question.names)
    if total > MOST_SECONDS:
        found.weak.append(
            f"assignment.toml: the time limits add up to {total:g} s. The most is {MOST_SECONDS} s,"
            " which keeps the worst submission within 120 s on half a CPU."
        )
    return found


def _columns(key: AnswerKey, number: int) -> list[tuple[str, str]]:
    public = [("public", check.name) for check in key.assignment.public if check.question == number]
    return public + [
        ("hidden", check.name) for check in key.assignment.hidden if check.question == number
    ]


def _idle_checks(key: AnswerKey, found: Findings) -> list[str]:
    return [
        f"{kind}_checks.py: no entry of mistakes.py fails {name}"
        for question in key.spec.graded
        if not question.answers
        for at, (kind, name) in enumerate(_columns(key, question.number))
        if not any(row.failed[at] for row in found.rows if row.question == question.number)
        and name not in key.assignment.settings.waive
    ]


def table(key: AnswerKey, found: Findings) -> str:
    """Mistakes against checks, question by question. An x is a check that the mistake fails."""
    lines = []
    for question in key.spec.graded:
        rows = [row for row in found.rows if row.question == question.number]
        if not rows:
            continue
        columns = _columns(key, question.number)
        width = max(len(row.name) for row in rows)
        lines.append(f"\nQuestion {question.number}: {question.title} ({question.points:g} points)")
        lines += [f"  {n:>2} {kind} {name}" for n, (kind, name) in enumerate(columns, 1)]
        lines.append(
            f"  {'':{width}}{''.join(f'{n + 1:>3}' for n in range(len(columns)))}  score  named"
        )
        for row in rows:
            marks = "".join("  x" if failed else "  ." for failed in row.failed)
            lines.append(
                f"  {row.name:{width}}{marks}  {row.score:5g}  {'yes' if row.is_named else 'NO'}"
            )
    return "\n".join(lines)
