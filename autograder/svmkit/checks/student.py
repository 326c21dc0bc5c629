"""The `student` that a check receives, and how a check fails."""

import contextlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from svmkit.model.outcome import BLANK, Outcome, Runner
from svmkit.model.plain import StandIn
from svmkit.model.show import show
from svmkit.model.spec import NUMERIC_FORMS, Spec


@dataclass
class Failure(Exception):
    message: str
    hint: str = ""
    mistake: str = ""
    problem: str = ""
    error: str = ""


def fail(message: str, hint: str = "", mistake: str = "") -> NoReturn:
    """End the check. `mistake` is the id of an entry in mistakes.py, whose hint is then shown."""
    raise Failure(message, hint, mistake)


@dataclass
class Call:
    name: str
    args: Sequence[Any]
    outcome: Outcome


class Student:
    """Has each graded function as a method, and each concept answer as an attribute."""

    def __init__(self, runner: Runner, spec: Spec) -> None:
        self._runner, self._spec = runner, spec
        self._calls: list[Call] = []

    @property
    def received(self) -> list[dict[str, Any]]:
        """The arguments, by name, that stand-ins get in the latest call, which is made again."""
        last = self._calls[-1]
        args = [replace(a, records=True) if isinstance(a, StandIn) else a for a in last.args]
        self._call(last.name, args)
        return self._calls[-1].outcome.received

    def __getattr__(self, name: str) -> Any:
        if name in self._spec.answers:
            return _read_answer(name, self._call(name, ()), self._spec.answers[name])
        if name in self._spec.functions:
            return lambda *args: self._call(name, args)
        raise RuntimeError(f"it uses {name}, which no question in assignment.toml names")

    def _call(self, name: str, args: Sequence[Any]) -> Any:
        outcome = self._runner.call(name, args)
        self._calls.append(Call(name, args, outcome))
        if outcome.problem:
            raise Failure(outcome.message, problem=outcome.problem, error=outcome.error)
        return outcome.value


def spell(call: Call, spec: Spec) -> str:
    """A call as the student could type it, and what its stand-ins do."""
    pairs = list(zip(spec.parameters[call.name], call.args, strict=False))
    lines = [f"{call.name}({', '.join(f'{name}={show(arg)}' for name, arg in pairs)})"]
    for name, arg in pairs:
        if isinstance(arg, StandIn) and arg.function.__doc__:
            settings = "".join(f" {key} = {show(value)}." for key, value in arg.settings.items())
            lines.append(f"Here {name} {' '.join(arg.function.__doc__.split())}{settings}")
    return "\n".join(lines)


def _read_answer(name: str, value: Any, form: str) -> str | float:
    if value is None:
        raise Failure(f"Not started: {name} has no answer yet.", problem=BLANK)
    while isinstance(value, list | np.ndarray) and len(value) == 1:
        value = value[0]
    if form in NUMERIC_FORMS:
        with contextlib.suppress(TypeError, ValueError, ArithmeticError):
            top, _, bottom = value.partition("/") if isinstance(value, str) else (value, "", "")
            number = float(top) / float(bottom or 1)
            fits = {"fraction": 0 <= number <= 1, "count": number >= 0 and number.is_integer()}
            if fits.get(form, math.isfinite(number)):
                return number
        fail(f"{name} should be {NUMERIC_FORMS[form]}, but it is {show(value)}.")
    letter = re.sub(r"[\s().]", "", value).lower() if isinstance(value, str) else ""
    if len(letter) != 1 or letter not in form:
        choices = ", ".join(f'"{choice}"' for choice in form)
        fail(f"{name} should be one of {choices}, but it is {show(value)}.")
    return letter
