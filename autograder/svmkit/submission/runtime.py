"""Run a program's statements, in a fresh namespace for each graded name."""

import base64
import builtins
import inspect
import linecache
import marshal
import sys
import types
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from svmkit.model.outcome import LIBRARY, Outcome
from svmkit.submission.call import NotAllowed, Unavailable, call, describe, not_loaded
from svmkit.submission.libraries import is_library
from svmkit.submission.program import Program, Step


class Loaded:
    """A `Runner` for a program, in this process."""

    def __init__(
        self,
        program: Program,
        functions: Sequence[str],
        substitutes: Mapping[str, Callable] | None = None,
    ) -> None:
        self.program, self.functions, self.substitutes = program, functions, substitutes or {}
        self.uses = program.uses
        self._values: dict[str, Any] = {}

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        return call(lambda: self.fetch(name), args if name in self.functions else None)

    def fetch(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = _Namespaces(self, name).value()
        return self._values[name]


def substitutes(reference: Program | None, functions: Sequence[str]) -> dict[str, Callable]:
    """The functions of `reference`, to put in the place of a student's."""
    return {n: Loaded(reference, functions).fetch(n) for n in reference.plans} if reference else {}


class _Variable(Unavailable):
    """A top-level variable could not be made."""


class _Namespaces:
    """The student's modules, holding only what one graded name needs."""

    def __init__(self, loaded: Loaded, name: str) -> None:
        self.loaded, self.name = loaded, name
        self.program = loaded.program
        self.modules: dict[str, types.ModuleType] = {}
        self.failure: Unavailable | None = None
        notebook = {"display": _NoDisplay(), "exit": sys.exit, "quit": sys.exit}
        self.builtins = {**vars(builtins), **notebook, "__import__": self._import}

    def value(self) -> Any:
        if self.name not in self.program.plans:
            raise NotImplementedError
        scope = vars(self._module(self.program.plans[self.name].file))
        if self.name not in scope:
            raise self.failure or NotImplementedError
        return scope[self.name]

    def _module(self, file: str) -> types.ModuleType:
        if file not in self.modules:
            module = self.modules[file] = types.ModuleType("submission")
            scope = vars(module)
            scope.update(self.loaded.substitutes, __file__=file)
            scope.update(__builtins__=self.builtins, __not_loaded__={})
            for number in self.program.plans[self.name].steps:
                if self.program.steps[number].file == file:
                    sys.modules["submission"] = module  # dataclasses look their module up
                    self._run(self.program.steps[number], scope)
        return self.modules[file]

    def _run(self, step: Step, scope: dict[str, Any]) -> None:
        _show_in_tracebacks(step)
        before = dict(scope)
        failure = _execute(step, scope)
        if failure:
            scope.clear()
            scope.update(before)
            if self.name in step.binds:
                self.failure = failure
            for name in step.binds:
                scope["__not_loaded__"][name] = (
                    failure if step.defines else _leans(name, step, failure)
                )
        for name in self.loaded.functions:
            if callable(before.get(name)) and not (
                name in step.binds and callable(scope.get(name))
            ):
                scope[name] = before[name]  # a later variable or import does not replace it
            elif name in step.binds and name in self.loaded.substitutes:
                scope[name] = _through_signature(scope[name], self.loaded.substitutes[name])

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if name.partition(".")[0] == "IPython":
            return _NoDisplay()
        if name.startswith("tqdm.") and fromlist and "notebook" in name:
            name = "tqdm"  # the same bar, without the notebook's widgets
        if is_library(name):
            return builtins.__import__(name, globals, locals, fromlist)
        if name and name not in self.program.modules:
            raise NotAllowed.library(name.partition(".")[0])
        return self._helper(name if fromlist else name.partition(".")[0])

    def _helper(self, name: str) -> types.ModuleType:
        module = self._module(self.program.modules.get(name) or f"{name}/")
        for other in self.program.modules:
            parent, _, child = other.rpartition(".")
            if parent == name and not hasattr(module, child):
                setattr(module, child, self._helper(other))
        return module


def _execute(step: Step, scope: dict[str, Any]) -> Unavailable | None:
    if not step.code:
        return Unavailable(step.reason)
    # A default value that comes from an experiment must not cost the function.
    unmade = {n: None for n, why in scope["__not_loaded__"].items() if isinstance(why, _Variable)}
    local = ChainMap(scope, unmade) if step.defines and unmade else scope
    try:
        exec(marshal.loads(base64.b64decode(step.code)), scope, local)
    except Unavailable as failure:
        return failure
    except (Exception, SystemExit) as error:
        cause = not_loaded(error)
        if cause and step.defines and cause.problem == LIBRARY:
            return cause
        return Unavailable(f"{describe(error)}\n{cause or ''}".strip())
    return None


def _leans(name: str, step: Step, failure: Unavailable) -> Unavailable:
    return _Variable(
        f"{name} is a notebook variable ({step.place}, line {step.line}). A graded function "
        f"must work from its arguments: did you mean one of those?\n{failure}"
    )


def _show_in_tracebacks(step: Step) -> None:
    lines = [f"{line}\n" for line in step.text.split("\n")]
    entry: Any = linecache.cache.get(step.place, ())
    known = entry[2] if len(entry) == 4 and entry[1] is None else []
    known += ["\n"] * (step.line - 1 - len(known))
    known[step.line - 1 : step.line - 1 + len(lines)] = lines
    linecache.cache[step.place] = (0, None, known, step.place)


def _through_signature(theirs: Any, reference: Callable) -> Callable:
    """`reference`, callable with the student's own parameter names and extra parameters."""
    signature = inspect.signature(theirs if callable(theirs) else reference)
    parameters = inspect.signature(reference).parameters.values()
    wants_array = [str(p.annotation).startswith(("np.ndarray", "NDArray")) for p in parameters]

    def substitute(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).args if kwargs else args
        return reference(*map(_as_declared, given, wants_array))

    substitute.__signature__ = signature  # type: ignore[attr-defined]
    return substitute


def _as_declared(value: Any, wants_array: bool) -> Any:
    return np.asarray(value) if wants_array and isinstance(value, list | tuple) else value


class _NoDisplay:
    """Stands for IPython and anything in it: the grader has no screen to draw on."""

    def __getattr__(self, name: str) -> "_NoDisplay":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "_NoDisplay":
        return self
