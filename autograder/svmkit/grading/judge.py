"""Run an assignment's checks on a program, and score them."""

import contextlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from svmkit.checks.check import Check, run_checks
from svmkit.checks.public import PublicRun
from svmkit.checks.stored import remembering
from svmkit.grading.key import AnswerKey
from svmkit.model.outcome import Runner
from svmkit.model.result import CheckResult, Excerpt, QuestionResult, Result
from svmkit.model.spec import Question
from svmkit.submission.program import Program
from svmkit.submission.runtime import Loaded, substitutes
from svmkit.submission.timed import Timed

RETRY_SHARE = 0.5  # of a function's time limit, for its second try

# Starts the program afresh, with the functions of the given program in place of its own.
Start = Callable[[Program | None], AbstractContextManager[Runner]]


def in_process(key: AnswerKey, program: Program) -> Start:
    """Run `program` in this process. Only for the instructor's own code."""
    spec = key.spec

    def start(reference: Program | None) -> AbstractContextManager[Runner]:
        loaded = Loaded(program, spec.functions, substitutes(reference, spec.functions))
        return contextlib.nullcontext(Timed(loaded, spec))

    return start


def judge(
    key: AnswerKey,
    program: Program,
    start: Start,
    only: Sequence[Question] = (),
) -> Result:
    spec = key.spec
    with start(None) as runner:  # all that is visible is final before a hidden input exists
        public = PublicRun(key.assignment.public, runner, spec)
        questions = [public.question(question) for question in only or spec.graded]
    with remembering(key.known):
        with start(None) as runner:
            for question in questions:
                checks = hidden_checks(key, question.number)
                question.hidden = run_hidden(key, checks, runner)
        wrong = {name for q in spec.questions if q.supplied for name in q.functions}
        for question in questions:
            _follow_through(key, program, start, question, wrong, public)
            wrong |= {check.function for check in question.hidden if not check.passed}
            wrong |= public.diagnoses.keys()  # those that fail a public check by themselves
            _score(key, question)
    code = program.source(frozenset(key.provided))
    theirs = [step for step in program.steps if step.file not in key.provided]
    return Result(
        spec.name,
        spec.version,
        questions,
        program.file,
        program.notes,
        program.ambiguous,
        code,
        [Excerpt(step.place, step.line, step.text) for step in theirs],
        [note for note in program.notes if "another version" in note or "syntax error" in note],
    )


def hidden_checks(key: AnswerKey, number: int) -> list[Check]:
    """A question's hidden checks that are run, which a waived one is not."""
    waived = key.assignment.settings.waive
    return [c for c in key.assignment.hidden if c.question == number and c.name not in waived]


def run_hidden(key: AnswerKey, checks: list[Check], runner: Runner) -> list[CheckResult]:
    return run_checks(checks, runner, key.spec, key.extras)


def _follow_through(
    key: AnswerKey,
    program: Program,
    start: Start,
    question: QuestionResult,
    wrong: set[str],
    public: PublicRun,
) -> None:
    """One mistake costs once: try failed checks again, with the wrong earlier functions mended."""
    spec, results = key.spec, question.hidden
    causes = {
        at: spec.earlier(result.function, program.uses(result.function)) & wrong
        for at, result in enumerate(results)
        if not result.passed
    }
    for at in (at for at in causes if not causes[at]):
        results[at] = public.named(results[at])
    again = [at for at in causes if causes[at]]
    if not again:
        return
    checks = hidden_checks(key, question.number)
    with start(key.assignment.reference.only(set().union(*causes.values()))) as runner:
        # That worker holds reference code, so nothing but pass or fail leaves it.
        verdicts = [r.passed for r in run_hidden(key, [checks[at] for at in again], runner)]
    for at, passed in zip(again, verdicts, strict=True):
        names = " and ".join(sorted(causes[at]))
        if passed:
            output = f"Credit carried: this passes with a correct {names} in place of yours."
            results[at] = replace(results[at], passed=True, output=output, hint="", problem="")
        else:
            results[at].hint = f"This also fails with a correct {names} in place of yours."
        results[at].mistake = ""


def _score(key: AnswerKey, question: QuestionResult) -> None:
    [points] = [q.points for q in key.spec.questions if q.number == question.number]
    checks = [check for check in key.assignment.hidden if check.question == question.number]
    weights = [check.weight for check in checks]
    # Rounding the running total makes the shares add up to the question's points.
    totals = [round(points * sum(weights[:n]) / sum(weights), 2) for n in range(len(weights) + 1)]
    results, question.hidden = {result.name: result for result in question.hidden}, []
    for at, check in enumerate(checks):
        note = "This check is waived for all who started the question."
        result = results.get(check.name) or CheckResult(
            check.name, check.title, question.started, note
        )
        question.hidden.append(replace(result, points=round(totals[at + 1] - totals[at], 2)))
