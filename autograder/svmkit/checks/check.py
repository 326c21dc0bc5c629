"""A check, and what happens when the checks of a question are run."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmkit.checks.student import Call, Failure, Student, spell
from svmkit.model.outcome import BLANK, LIBRARY, MISPLACED, NOT_RUN, Runner
from svmkit.model.result import CheckResult
from svmkit.model.show import clean, show
from svmkit.model.spec import Spec

CHANGED_ARGUMENT = "changed_argument"

# What a check's own code raises when a student's value has the wrong form.
_WRONG_FORM = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(eq=False)
class Check:
    function: Callable
    name: str
    title: str
    question: int
    weight: float = 1
    diagnose: bool = True

    def __post_init__(self) -> None:
        self.wants = list(inspect.signature(self.function).parameters)


def check(question: int, weight: float = 1, diagnose: bool = True) -> Callable[[Callable], Check]:
    """Declare a check. Its docstring is the sentence that the student reads.

    A hidden check's share of the question's points is in proportion to `weight`. With
    `diagnose=False`, a public check's inputs are not used to recognise mistakes.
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


def run_checks(
    checks: list[Check],
    runner: Runner,
    spec: Spec,
    extras: Extras = lambda check: {},
) -> list[CheckResult]:
    """Run one question's checks."""
    results, changes = [], []
    for index, one in enumerate(checks):
        student = Student(runner, spec)
        result = _run(one, student, extras(one), spec)
        changed = next((call for call in student._calls if call.outcome.changed), None)
        results.append(result)
        if changed and result.passed:
            changes.append((one.weight, index, changed))
    if changes:  # this costs one check, the cheapest in which it happened
        _, index, call = min(changes)
        results[index] = _changed(results[index], call, spec)
    refused = {result.function: result for result in results if result.problem == LIBRARY}
    return [
        replace(refused[r.function], name=r.name, title=r.title) if r.function in refused else r
        for r in results
    ]


def _run(one: Check, student: Student, extras: dict[str, Any], spec: Spec) -> CheckResult:
    failure = None
    try:
        with np.errstate(all="ignore"):
            one.function(student, **extras)
    except Failure as raised:
        failure = raised
    except Exception as error:
        if not (student._calls and isinstance(error, (AssertionError, *_WRONG_FORM))):
            raise BrokenCheck(f"{one.name}: {type(error).__name__}: {error}") from error
        got = show(student._calls[-1].outcome.value)
        reason = f" ({error})" if str(error) else ""
        failure = Failure(f"got {got}, which is not what the question asks for{reason}")
    if not student._calls:
        raise BrokenCheck(f"check {one.name} ended before it used the student's work")
    last = student._calls[-1]
    result = CheckResult(one.name, one.title, function=last.name)
    if failure is None:
        return result
    return replace(
        result,
        passed=False,
        output=clean(_account(failure, last, spec)),
        hint=spec.hints.get(failure.mistake, failure.hint),
        mistake=failure.mistake,
        problem=failure.problem,
    )


def _account(failure: Failure, call: Call, spec: Spec) -> str:
    if call.name in spec.answers or failure.problem in (BLANK, LIBRARY, NOT_RUN, MISPLACED):
        return failure.message
    lines = [spell(call, spec), failure.message]
    if call.outcome.changed:
        lines.append(f"The call also changed {_changed_names(call, spec)}, which it must not.")
    if call.outcome.variables:
        lines.append(
            f"{call.name} reads the notebook variable {', '.join(call.outcome.variables)}. "
            "Did you mean one of its arguments?"
        )
    if printed := call.outcome.printed.strip():
        lines.append("It printed:\n    " + "\n    ".join(printed.splitlines()[:6]))
    return "\n".join(lines)


def _changed_names(call: Call, spec: Spec) -> str:
    return " and ".join(spec.parameters[call.name][at] for at in call.outcome.changed)


def _changed(result: CheckResult, call: Call, spec: Spec) -> CheckResult:
    names = _changed_names(call, spec)
    return replace(
        result,
        passed=False,
        function=call.name,
        output=f"{spell(call, spec)}\nThe result is right, but the call changed {names}.",
        hint="A function must leave its arguments as they were. `+=`, `*=`, `.sort()` and "
        "assigning to an element all work in place, on the caller's data.",
        mistake=CHANGED_ARGUMENT,
    )
