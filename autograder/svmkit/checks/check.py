"""A check, and what happens when the checks of a question are run."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmkit.checks.failure import Failure
from svmkit.checks.failure_text import changed_names, failure_text, spell
from svmkit.checks.student import Call, Student
from svmkit.model.errors import GraderFault
from svmkit.model.outcome import BLANK, LIBRARY, NOT_RUN, Runner
from svmkit.model.request import AT_FIRST, AT_THE_END, IS_STARTED, READ, Request
from svmkit.model.result import CheckResult
from svmkit.model.show import clean, show
from svmkit.model.spec import Spec

CHANGED_ARGUMENT = "changed_argument"

# What a check's own code raises when a student's value has the wrong form.
_WRONG_FORM = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(eq=False)
class Check:
    """A function that `@check` has declared."""

    function: Callable
    name: str
    title: str
    question: int
    weight: float = 1
    diagnose: bool = True

    def __post_init__(self) -> None:
        self.wants = list(inspect.signature(self.function).parameters)
        self.id = f"{self.function.__module__}.{self.name}"  # it says whether it is public


def check(question: int, weight: float = 1, diagnose: bool = True) -> Callable[[Callable], Check]:
    """Declare a function to be a check. Its docstring is the sentence that the student reads.

    The function takes `student`. A hidden one may also take `reference`, and `rng` for its inputs.

    Args:
        question: The question's number in assignment.toml.
        weight: A hidden check's share of the question's points is in proportion to this.
        diagnose: Whether a public check's inputs serve to recognise mistakes. Turn it off for a
            check that is slow or random.

    Example:
        @check(question=1)
        def mean_of_three(student):
            "The mean of three numbers is right."
            expect(student.mean([1, 2, 6]), 3)
    """
    if not isinstance(question, int):
        raise TypeError("write @check(question=...), with the question's number")

    def declare(function: Callable) -> Check:
        title = " ".join((function.__doc__ or "").split())
        return Check(function, function.__name__, title, question, weight, diagnose)

    return declare


class BrokenCheck(Exception):
    """A check failed for a reason that is not the student's."""


Extras = Callable[[Check], dict[str, Any]]  # gives a check's other arguments, by name


def checks_of(question: int, checks: Iterable[Check]) -> list[Check]:
    """Those of `checks` that are for this question."""
    return [one for one in checks if one.question == question]


def run_checks(
    checks: list[Check], runner: Runner, spec: Spec, extras: Extras = lambda check: {}
) -> list[CheckResult]:
    """Run one question's checks."""
    results, changes = [], []
    for index, one in enumerate(checks):
        student = Student(runner, spec, one.question)
        results.append(_run(one, student, extras(one), spec))
        if not results[-1].passed and any(call.request.task == READ for call in student._calls):
            results[-1] = _at_other_moments(one, results[-1], runner, spec, extras)
        changed = [at for at, call in enumerate(student._calls) if call.outcome.changed]
        if changed and results[-1].passed:
            changes.append((one.weight, index, student._calls[: changed[0] + 1]))
    if changes:  # this costs one check, the cheapest in which it happened
        _, index, calls = min(changes)
        results[index] = _changed(results[index], calls, spec)
    refused = {result.function: result for result in results if result.problem == LIBRARY}
    return [
        replace(refused[r.function], name=r.name, title=r.title) if r.function in refused else r
        for r in results
    ]


def _at_other_moments(
    one: Check, result: CheckResult, runner: Runner, spec: Spec, extras: Extras
) -> CheckResult:
    """Students also mend a variable further down, or check it again after they have reused it."""
    for moment in (AT_FIRST, AT_THE_END):
        other = _run(one, Student(runner, spec, one.question, moment), extras(one), spec)
        if other.passed:
            return other
        if other.problem != BLANK and (moment == AT_FIRST or result.problem == BLANK):
            result = other
    return result


def _run(one: Check, student: Student, extras: dict[str, Any], spec: Spec) -> CheckResult:
    failure, calls = None, student._calls
    try:
        with np.errstate(all="ignore"):
            one.function(student, **extras)
    except Failure as raised:
        failure = raised
    except GraderFault:
        raise
    except Exception as error:
        if not (calls and isinstance(error, (AssertionError, *_WRONG_FORM))):
            raise BrokenCheck(f"{one.name}: {type(error).__name__}: {error}") from error
        got = show(calls[-1].outcome.value)
        reason = f" ({error})" if str(error) else ""
        failure = Failure(f"got {got}, which is not what the question asks for{reason}")
    if not calls:
        raise BrokenCheck(f"check {one.name} ended before it used the student's work")
    result = CheckResult(one.name, one.title, function=_subject(one, student, spec))
    if failure and result.function != calls[-1].name:  # it ended before it reached its subject
        outcome = student._runner.call(Request(result.function, task=IS_STARTED, serial=len(calls)))
        if outcome.problem == BLANK:
            failure = Failure(outcome.message, problem=BLANK)
        elif failure.problem == BLANK:
            failure = Failure(f"{calls[-1].name} is not finished.", problem=NOT_RUN)
    if not failure or failure.problem != BLANK:
        student._runner.used[result.function].update(c.name for c in calls if c.request.is_graded)
    if failure is None:
        return result
    return replace(
        result,
        passed=False,
        output=clean(failure_text(failure, calls, student._runner, spec)),
        hint=spec.hints.get(failure.mistake, failure.hint),
        mistake=failure.mistake,
        problem=failure.problem,
    )


def _subject(one: Check, student: Student, spec: Spec) -> str:
    """What a check is about. It relies on what it calls first, as `predict` does on `fit`."""
    subject = last = student._calls[-1].name
    wanted = spec.subjects.get(one.id)
    if wanted and (spec.earlier(wanted, {last}) or spec.question_of[last].number != one.question):
        subject = wanted
    return subject


def _changed(result: CheckResult, calls: list[Call], spec: Spec) -> CheckResult:
    names = changed_names(calls[-1], spec)
    is_own = not spec.earlier(result.function, {calls[-1].name})
    return replace(
        result,
        passed=False,
        function=calls[-1].name if is_own else result.function,
        output=f"{spell(calls, spec)}\nThe result is right, but the call changed {names}.",
        hint="A function must leave its arguments as they were. `+=`, `*=`, `.sort()` and "
        "assigning to an element all work in place, on the caller's data.",
        mistake=CHANGED_ARGUMENT,
    )
