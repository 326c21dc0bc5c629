"""Grade one mistake or alternative on one question."""

import time

from svmkit.authoring.samples import solution
from svmkit.authoring.verify.findings import Findings, MistakeRow
from svmkit.checks.check import CHANGED_ARGUMENT, checks_of
from svmkit.course.entries import Entry
from svmkit.feedback.public import PublicRun
from svmkit.grading.hidden import judge_hidden
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.model.result import CheckResult, QuestionResult
from svmkit.model.spec import Question, top
from svmkit.sandbox.in_process import InProcess

MARGIN = 5  # a correct solution may be this many times slower than the slowest alternative


def entries_for(key: AnswerKey, question: Question) -> list[Entry]:
    """The versions of its own functions, and of those that they or its checks call."""
    used = key.names_used(question)
    for name in question.functions:
        used |= key.spec.earlier(name, key.spec.classes.get(top(name), ()))
    return [
        entry
        for entry in key.assignment.live_entries
        if used.intersection(entry.targets or [entry.function])
    ]


def first_failure(checks: list[CheckResult]) -> str:
    """The first check that fails and what it says, on one line; or ""."""
    return next((f"{c.name}: {' '.join(c.output.split())}" for c in checks if not c.passed), "")


def test_entry(key: AnswerKey, question: Question, entry: Entry) -> Findings:
    """An alternative must pass. A mistake must be named, and fail its own question alone."""
    program = key.with_entry(entry, question.number)
    if not entry.mistake:
        [result] = judge(key, program, InProcess, [question]).questions
        failure = first_failure(result.public + result.hidden)
        problem = f"{entry.file}: the correct {entry.name} fails {failure}"
        return Findings(unfair=[problem] if failure else [])
    if entry.function in question.names:
        return _test_mistake(key, entry, judge(key, program, InProcess, [question]).questions[0])
    result = QuestionResult(question.number, question.title)
    with key.session(program, InProcess) as session:
        public = PublicRun([], session, key.spec)
        judge_hidden(
            key,
            session,
            [result],
            public,
            known_wrong=key.spec.question_of[entry.function].variables
            if entry.targets
            else [entry.function],
        )
    problem = f"{entry.file}: {entry.name} also costs marks on question {question.number}"
    return Findings(weak=[problem] if first_failure(result.hidden) else [])


def _test_mistake(key: AnswerKey, entry: Entry, own: QuestionResult) -> Findings:
    named, problems = set(own.mistakes) - ({CHANGED_ARGUMENT} - {entry.mistake}), []
    if all(check.passed for check in own.hidden) and not key.assignment.waived(own.number):
        problems.append("passes every hidden check")
    is_public = any(check.mistake for check in own.public)
    if own.passed and not entry.targets:  # a variable's public check must not give it away
        problems.append("passes every public check")
    elif named != {entry.mistake} or not (is_public or entry.targets):
        problems.append(
            f"is named {' and '.join(sorted(named)) or 'as nothing'}, not {entry.mistake}"
        )
    if not entry.hint:
        problems.append("has no docstring to give as its hint")
    checks = checks_of(own.number, key.assignment.public + key.assignment.hidden)
    failed = [c.id for c, r in zip(checks, own.public + own.hidden, strict=True) if not r.passed]
    row = MistakeRow(entry.name, failed, named == {entry.mistake})
    return Findings(
        weak=[f"{entry.file}: {entry.name} {problem}" for problem in problems], rows=[row]
    )


def test_time(key: AnswerKey, question: Question) -> Findings:
    """A correct solution in plain loops must not come near the time limit."""
    program = key.up_to(question.number, key.program(solution(key, loops=True)))
    judge(key, program, InProcess, [question])  # which imports what it needs
    began = time.thread_time()
    judge(key, program, InProcess, [question])
    spent = time.thread_time() - began
    problem = (
        f"assignment.toml: a solution made of the first alternatives takes {spent:.2f} s on "
        f"question {question.number}, so its seconds should be at least {spent * MARGIN:.1f}"
    )
    is_tight = spent * MARGIN > question.seconds * len(question.functions)
    return Findings(weak=[problem] if is_tight else [])


def test_statement_time(key: AnswerKey, question: Question) -> Findings:
    """The statements that make a question's variables must fit on a slower machine too."""
    program = key.up_to(question.number)
    with key.session(program, InProcess) as session:
        slow = session.state.slow.intersection(program.leading_up[str(question.number)])
    return Findings(
        weak=[
            f"assignment.toml: `{program.statements[number].text.splitlines()[0][:50]}` comes near "
            f"its time limit, so question {question.number} needs more seconds"
            for number in sorted(slow)
        ]
    )
