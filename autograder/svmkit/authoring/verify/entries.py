"""Grade one mistake or alternative."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from svmkit.authoring.verify.findings import Findings, Row
from svmkit.checks.check import CHANGED_ARGUMENT, BrokenCheck
from svmkit.checks.stored import remembering
from svmkit.course.entries import Entry
from svmkit.grading.judge import hidden_checks, judge, run_hidden
from svmkit.grading.key import AnswerKey
from svmkit.grading.prepare import open_key
from svmkit.model.result import CheckResult, QuestionResult
from svmkit.submission.here import Here
from svmkit.submission.session import Session

MARGIN = 5  # a correct solution may be this many times slower than the slowest alternative


def entry_tester(folder: Path) -> Callable[[Entry], Findings]:
    key = open_key(folder)

    def test(entry: Entry) -> Findings:
        try:
            return (_test_mistake if entry.mistake else _test_alternative)(key, entry)
        except BrokenCheck as error:
            return Findings(unfair=[key.assignment.files.blame(error)])

    return test


def _grade(key: AnswerKey, entry: Entry) -> tuple[QuestionResult, list[QuestionResult]]:
    """The entry's own question, and the others that use its function."""
    program, own = key.load(*entry.put_into(key.solution)), key.spec.question_of[entry.function]
    affected = [
        question
        for question in key.spec.graded
        if question is own or any(entry.function in program.mentions[n] for n in question.names)
    ]
    results = judge(key, program, Here, affected).questions
    return results.pop(affected.index(own)), results


def _first_failure(checks: list[CheckResult]) -> str:
    return next((f"{c.name}: {' '.join(c.output.split())}" for c in checks if not c.passed), "")


def _test_alternative(key: AnswerKey, entry: Entry) -> Findings:
    own, others = _grade(key, entry)
    if failure := _first_failure([c for q in [own, *others] for c in q.public + q.hidden]):
        return Findings(unfair=[f"alternatives.py: the correct {entry.name} fails {failure}"])
    return Findings()


def too_slow(key: AnswerKey, program_text: str, name: str) -> list[str]:
    """The questions on which a correct solution comes too near its time limit."""
    program, slow = key.load(program_text), []
    for question in (q for q in key.spec.graded if q.functions):
        began = time.thread_time()
        judge(key, program, Here, [question])
        spent = time.thread_time() - began
        if spent * MARGIN > question.seconds * len(question.functions):
            slow.append(
                f"assignment.toml: {name} takes {spent:.2f} s on question {question.number}, "
                f"so its seconds should be at least {spent * MARGIN:.1f}"
            )
    return slow


def _test_mistake(key: AnswerKey, entry: Entry) -> Findings:
    own, others = _grade(key, entry)
    named, problems = set(own.mistakes) - ({CHANGED_ARGUMENT} - {entry.mistake}), []
    if all(check.passed for check in own.hidden) and not key.assignment.has_waiver(own.number):
        problems.append("passes every hidden check")
    if all(check.passed for check in own.public):
        problems.append("passes every public check")
    elif named != {entry.mistake} or not any(check.mistake for check in own.public):
        problems.append(
            f"is named {' and '.join(sorted(named)) or 'as nothing'}, not {entry.mistake}"
        )
    if not entry.hint:
        problems.append("has no docstring to give as its hint")
    problems += [f"also costs marks on question {q.number}" for q in others if q.score < q.points]
    failed = [not check.passed for check in own.public + own.hidden]
    row = Row(entry.name, own.number, failed, own.score, named == {entry.mistake})
    return Findings(
        weak=[f"mistakes.py: {entry.name} {problem}" for problem in problems], rows=[row]
    )


def seed_tester(folder: Path) -> Callable[[int], Findings]:
    """Tests that another seed fails no correct solution, and passes no mistake."""
    opened = open_key(folder)
    assignment = opened.assignment
    programs = [
        (entry, opened.load(*entry.put_into(opened.solution))) for entry in assignment.live_entries
    ]
    graded = [question.number for question in opened.spec.graded]

    def test(number: int) -> Findings:
        key, found = replace(opened, seed=f"{opened.seed}/{number}"), Findings()
        with remembering({}):
            with Session(opened.reference, key.spec, Here) as runner:
                checks = [check for q in graded for check in hidden_checks(key, q)]
                if failure := _first_failure(run_hidden(key, checks, runner)):
                    return Findings(unfair=[f"seed {number}: the reference fails {failure}"])
            for entry, program in programs:
                asked = key.spec.question_of[entry.function].number
                checks = hidden_checks(key, asked)
                with Session(program, key.spec, Here) as runner:
                    failures = (_first_failure(run_hidden(key, [c], runner)) for c in checks)
                    failure = next(filter(None, failures), "")
                if failure and not entry.mistake:
                    found.unfair.append(f"seed {number}: the correct {entry.name} fails {failure}")
                if entry.mistake and not failure and not key.assignment.has_waiver(asked):
                    found.weak.append(f"seed {number}: {entry.name} passes every hidden check")
        return found

    return test
