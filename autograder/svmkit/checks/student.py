"""The `student` that a check receives, and the objects that it makes."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmkit.checks.failure import Failure, fail
from svmkit.model.coerce import coerce, exact
from svmkit.model.outcome import BLANK, Outcome, Runner
from svmkit.model.plain import A_METHOD, Handle, Table, frame_of, has_handles
from svmkit.model.request import APPLY, GET, METHOD, NEW, READ, SET, Request
from svmkit.model.show import show
from svmkit.model.spec import NUMERIC_FORMS, Spec
from svmkit.model.standin import StandIn


@dataclass
class Call:
    """One request that a check has made, and what came of it."""

    request: Request
    outcome: Outcome

    @property
    def name(self) -> str:
        return self.request.name


class Student:
    """Has each graded function, class, variable and concept answer as an attribute."""

    def __init__(self, runner: Runner, spec: Spec, question: int = 0, moment: str = "") -> None:
        """Variables are read as they were at this `moment`; see model/request.py."""
        self._runner, self._spec, self._question, self._moment = runner, spec, question, moment
        self._calls: list[Call] = []

    @property
    def received(self) -> list[dict[str, Any]]:
        """The arguments, by name, that stand-ins get in the latest call, which is made again."""

        def recording(argument: Any) -> Any:
            return replace(argument, records=True) if isinstance(argument, StandIn) else argument

        last = self._calls[-1].request
        kwargs = {name: recording(argument) for name, argument in last.kwargs.items()}
        self._ask(replace(last, args=tuple(map(recording, last.args)), kwargs=kwargs))
        return coerce(self._calls[-1].outcome.received)

    @property
    def gave_an_iterator(self) -> bool:
        """Whether the latest call returned one, such as a generator. A check gets it as a list."""
        return bool(self._calls[-1].outcome.is_iterator)

    def __getattr__(self, name: str) -> Any:
        if name in self._spec.answers:
            return _read_answer(name, self._ask(Request(name)), self._spec.answers[name])
        if name in self._spec.variables:
            return self._ask(Request(name, task=READ, detail=self._moment))
        if name in self._spec.functions:
            return Function(self, Request(name))
        if methods := self._spec.classes.get(name):
            own = [m for m in methods if self._spec.question_of[m].number == self._question]
            return Function(self, Request((own or methods)[0], task=NEW, detail=name))
        raise RuntimeError(f"it uses {name}, which no question in assignment.toml names")

    def _ask(self, request: Request) -> Any:
        request.serial = len(self._calls)
        outcome = self._runner.call(request)
        if outcome.changed and self._spec.question_of[request.name].may_change_arguments:
            outcome.changed = []
        self._calls.append(Call(request, outcome))
        if outcome.problem:
            raise Failure(outcome.message, problem=outcome.problem, error=outcome.error)
        return self._with_objects(coerce(outcome.value))

    def _with_objects(self, value: Any) -> Any:
        if type(value) is Handle and value != A_METHOD:
            return Object(self, value)
        if type(value) is list and has_handles(value):
            return list(map(self._with_objects, value))
        if isinstance(value, dict) and has_handles(whole := exact(value)):
            return {key: self._with_objects(coerce(item)) for key, item in whole.items()}
        return value


@dataclass
class Function:
    """A function, class or method of the student's, ready to be called."""

    student: Student
    request: Request

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        given = (*self.request.args, *map(self._sendable, args))
        named = {name: self._sendable(argument) for name, argument in kwargs.items()}
        request = self.request
        return self.student._ask(Request(request.name, given, named, request.task, request.detail))

    def _sendable(self, argument: Any) -> Any:
        """A variable's table goes to a model as the table that it was."""
        if type(exact(argument)) is Table and self.request.name in self.student._spec.variables:
            return frame_of(exact(argument))
        return argument._handle if type(argument) is Object else argument


class Object:
    """An object of the student's, with its methods and attributes. It stays in the worker."""

    def __init__(self, student: Student, handle: Handle) -> None:
        vars(self).update(_student=student, _handle=handle, _maker=student._calls[-1].name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if (method := f"{self._handle.kind}.{name}") in self._student._spec.functions:
            return Function(self._student, Request(method, (self._handle,), {}, METHOD, name))
        value = self._function(GET, name)()
        return self._function(METHOD, name) if type(value) is Handle else value

    def __setattr__(self, name: str, value: Any) -> None:
        self._function(SET, name)(value)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._function(METHOD, "__call__")(*args, **kwargs)

    def __getitem__(self, key: Any) -> Any:
        return self._function(METHOD, "__getitem__")(key)

    def __len__(self) -> int:
        return self._function(METHOD, "__len__")()

    def __iter__(self) -> Iterator[Any]:
        return (self[at] for at in range(len(self)))

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return type(other) is Object and other._handle == self._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __repr__(self) -> str:
        return show(self._handle)

    def _function(self, task: str, detail: str = "") -> Function:
        """What is not graded is put down to its variable, or else to the last name used."""
        is_a_variable = self._maker in self._student._spec.variables
        name = self._maker if is_a_variable else self._student._calls[-1].name
        return Function(self._student, Request(name, (self._handle,), {}, task, detail))


def class_name(value: Any) -> str:
    """Return the name of an object's class, such as "Pipeline", or "" for plain data.

    Args:
        value: A variable of the student's, or what a call returned.

    Example:
        expect(class_name(student.model), "Pipeline", "the class of model")
    """
    return value._handle.kind if type(value) is Object else ""


def applied(function: StandIn, to: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Run a stand-in beside an object of the student's, and return its result.

    Args:
        function: A `@stand_in`, which gets the object first.
        to: The object, as a call of the student's returned it.
        args: The stand-in's further arguments.
        kwargs: Its keyword arguments.

    Example:
        @stand_in
        def step_count(pipeline):
            return len(pipeline.steps)

        expect(applied(step_count, student.make_model()), 3)
    """
    if type(to) is not Object:
        fail(f"expected an object with methods, got {show(to)}")
    return to._function(APPLY)(function, *args, **kwargs)


def _as_number(value: Any) -> float:
    """A number, or a text such as "1/4", as a float. Anything else gives nan."""
    above, _, below = value.partition("/") if isinstance(value, str) else (value, "", "")
    try:
        return float(above) / float(below or 1)
    except (TypeError, ValueError, ArithmeticError):
        return math.nan


def _read_answer(name: str, value: Any, form: str) -> str | float:
    if value is None:
        raise Failure(f"Not started: {name} has no answer yet.", problem=BLANK)
    while isinstance(value, list | np.ndarray) and len(value) == 1:
        value = value[0]
    if form in NUMERIC_FORMS:
        number = _as_number(value)
        fits = {"fraction": 0 <= number <= 1, "count": number >= 0 and number.is_integer()}
        if fits.get(form, math.isfinite(number)):
            return number
        fail(f"{name} should be {NUMERIC_FORMS[form]}, but it is {show(value)}.")
    letter = re.sub(r"[\s().]", "", value).lower() if isinstance(value, str) else ""
    if len(letter) != 1 or letter not in form:
        choices = ", ".join(f'"{choice}"' for choice in form)
        fail(f"{name} should be one of {choices}, but it is {show(value)}.")
    return letter
