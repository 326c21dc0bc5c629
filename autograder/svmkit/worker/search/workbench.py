"""A program that has been run, whose functions can be edited and then run under a cap on steps."""

import ast
import contextlib
import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from svmkit.model.outcome import LIMIT, RAISED, Outcome, Runner
from svmkit.model.request import Request
from svmkit.upload.program import Statement
from svmkit.upload.python.names import FUNCTIONS
from svmkit.worker.errors import TimeUp, error_name
from svmkit.worker.functions import blocks
from svmkit.worker.run import ProgramRun
from svmkit.worker.search.sites import Edit, kinds_of
from svmkit.worker.steps import StepCounter

Place = tuple[str, int]  # a file or cell, and a line


class Unit:
    """A top-level statement that holds functions."""

    def __init__(self, number: int, statement: Statement, live: list[FunctionType]) -> None:
        self.number, self.place = number, statement.place
        self.lines = range(statement.line, statement.line + statement.text.count("\n") + 1)
        self._live = [
            (function, function.__code__)
            for function in live
            if (function.__code__.co_filename, function.__code__.co_firstlineno) in self
        ]
        self.globals = self._live[0][0].__globals__ if self._live else {}
        is_indented = statement.text[:1].isspace()
        self.tree = ast.parse("if 1:\n" * is_indented + statement.text)
        ast.increment_lineno(self.tree, statement.line - 1 - is_indented)
        self.functions = list(_outermost_functions(self.tree))
        for node in ast.walk(self.tree):  # which the run forgives, and which cost time
            for name in ("annotation", "returns"):
                if hasattr(node, name) and not isinstance(node, ast.AnnAssign):
                    setattr(node, name, None)

    def __contains__(self, place: Place) -> bool:
        return place[0] == self.place and place[1] in self.lines

    @contextlib.contextmanager
    def edited(self, edit: Edit) -> Iterator[bool]:
        """The live functions with this edit in them. Gives whether that could be done."""
        before = [(function, function.__code__) for function, _ in self._live]
        try:
            with edit.made():
                yield self._install()
        finally:
            for function, code in before:
                function.__code__ = code

    def _install(self) -> bool:
        try:
            code = compile(self.tree, self.place, "exec", dont_inherit=True)
            by_name = {_identity(block): block for block in blocks(code)}
            for function, original in self._live:
                function.__code__ = by_name[_identity(original)]
        except (SyntaxError, ValueError, TypeError, LookupError):
            return False
        return bool(self._live)


def _identity(code: CodeType) -> tuple:
    return code.co_name, code.co_firstlineno, code.co_varnames[: code.co_argcount]


def _outermost_functions(node: ast.AST) -> Iterator[Any]:
    for child in ast.iter_child_nodes(node):
        is_function = isinstance(child, (*FUNCTIONS, ast.Lambda))
        yield from [child] if is_function else _outermost_functions(child)


@dataclass
class Trail:
    """Where one call went."""

    request: Request
    visits: Counter[Place] = field(default_factory=Counter)
    error: list[Place] = field(default_factory=list)  # from the outermost call inwards
    nones: list[Place] = field(default_factory=list)  # where a function ended with no result


class Workbench(StepCounter, Runner):
    """Calls a program under a cap on steps. It explains nothing, since most calls are to fail."""

    def __init__(self, run: ProgramRun) -> None:
        super().__init__(run.builtins)
        self.run = run
        self.kinds: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.trails: list[Trail] | None = None  # if a list, each call adds one
        self.watcher: Callable[[FrameType, str], None] | None = None  # of each line and return

    def units(self, numbers: Sequence[int]) -> list[Unit]:
        """Those of these statements that hold a function, and parse as plain Python."""
        live: list[Any] = [item for item in gc.get_objects() if type(item) is FunctionType]
        live = [function for function in live if function.__builtins__ is self.run.builtins]
        found = []
        for number in numbers:
            try:
                found.append(Unit(number, self.run.program.statements[number], live))
            except SyntaxError:
                continue  # it has a magic in it
        return [unit for unit in found if unit.functions]

    def call(self, request: Request) -> Outcome:
        outcome = Outcome()
        if request.serial == 0:
            self.line_weight = 1
        if any(isinstance(argument, np.ndarray) for argument in request.arguments):
            self.line_weight = 3
        self.tracer = self._watch if self.watcher else self.count
        if self.trails is not None:
            self.tracer = self._follow
            self.trails.append(Trail(request))
        try:
            with self:
                self.run.caller.carry_out(request, outcome)
        except TimeUp:
            if self.steps <= self.cap:  # then it is an alarm's
                raise
            outcome.problem = LIMIT
        except (Exception, SystemExit) as error:
            outcome.problem, outcome.error = RAISED, error_name(error)
            self._note_error(error)
        self.steps += _size(outcome.value) // 2
        return outcome

    def _watch(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.watcher and event != "exception":
            self.watcher(frame, event)
        self.count(frame, event, argument)
        return self._watch

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        assert self.trails
        trail = self.trails[-1]
        place = frame.f_code.co_filename, frame.f_lineno
        if event == "line":
            trail.visits[place] += 1
        elif event == "return" and argument is None:
            trail.nones.append(place)
        if event != "exception" and trail.visits[place] < 3:
            for name, value in frame.f_locals.items():
                self.kinds[frame.f_code.co_name][name] |= kinds_of(value)
        self.count(frame, event, argument)
        return self._follow

    def _note_error(self, error: BaseException) -> None:
        link = error.__traceback__
        while link and self.trails:
            self.trails[-1].error.append((link.tb_frame.f_code.co_filename, link.tb_lineno))
            link = link.tb_next


def _size(value: Any) -> int:
    return sum(map(_size, value)) if isinstance(value, list) else getattr(value, "size", 1)
