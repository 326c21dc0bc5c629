"""Wrap a program's graded functions and methods, to see who calls them and to substitute them."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from svmkit.model.spec import Spec, top
from svmkit.worker.calls.substitutes import substitute
from svmkit.worker.proxies import Absent, Graded, GradedCalls
from svmkit.worker.scope import UNSET, Scope, is_work

_IMMUTABLE = 1 << 8  # the flag of a compiled class


class GradedNames:
    """Makes the `Graded` wrappers of one run. `substitutes` run in place of the student's code."""

    def __init__(self, spec: Spec, substitutes: Mapping[str, Callable]) -> None:
        self.calls = GradedCalls()
        self._spec, self._substitutes = spec, substitutes

    def decorator(self, name: str, is_stub: bool) -> Callable[[Any], Graded]:
        """The innermost decorator of each graded `def`, so that an alias is wrapped too."""
        return functools.partial(self._wrapped, name, is_stub=is_stub)

    def watched(self, name: str, value: Any) -> Any:
        """The value that a graded function's name has been given, wrapped if it is a function."""
        is_wrapped = type(value) is Graded and value._name == name
        if is_wrapped or not callable(value) or type(value) is Absent:
            return value
        inner = vars(value).get("__wrapped__") if inspect.isfunction(value) else None
        return self._wrapped(name, value, is_stub=not is_work(inner))

    def watch_class(self, name: str, kind: Any) -> None:
        """Wrap the graded methods that a class has so far."""
        for method in self._spec.classes[name]:
            if isinstance(kind, type) and hasattr(kind, method.partition(".")[2]):
                self._watch_method(kind, method)

    def add_substitutes(self, own_builtins: dict[str, Any]) -> None:
        """Let a substitute be found even where the student has no function of its name."""
        for name, function in self._substitutes.items():
            own_builtins[name] = self._wrapped(name, function)

    def explain_missing(self, scope: Scope) -> None:
        """After a file has run: a stub must not hide why the work that follows it is missing."""
        for name, reason in scope.missing.items():
            if is_work(scope.names.get(name, UNSET)):
                continue
            if name in self._spec.functions:
                scope.names[name] = self._failing(name, reason)
            elif name in self._spec.classes:
                scope.names.pop(name, None)

    def add_missing(
        self, own_builtins: dict[str, Any], names_beside: Callable[[str], dict]
    ) -> None:
        """After the run: what is not written raises as a stub does, so its callers are known."""
        for name in self._spec.functions:
            own_builtins.setdefault(name, self._failing(name, NotImplementedError()))
            kind = names_beside(name).get(top(name))
            if "." in name and isinstance(kind, type):
                self._watch_method(kind, name)

    def _wrapped(self, name: str, theirs: Any, is_stub: bool = False) -> Graded:
        reference = self._substitutes.get(name)
        run = substitute(reference, theirs, "." in name, self.calls) if reference else theirs
        return Graded(name, theirs, self.calls, run, is_stub)

    def _failing(self, name: str, error: Exception) -> Graded:
        def fail(*args: Any, **kwargs: Any) -> Any:
            raise error

        return self._wrapped(name, self._substitutes.get(name, fail), is_stub=True)

    def _watch_method(self, kind: type, name: str) -> None:
        if kind.__flags__ & _IMMUTABLE:
            return
        attribute = name.partition(".")[2]
        theirs = inspect.getattr_static(kind, attribute, None)
        if theirs is None:
            setattr(kind, attribute, self._failing(name, NotImplementedError()))
        elif isinstance(theirs, staticmethod | classmethod):
            if type(theirs.__func__) is not Graded:
                setattr(kind, attribute, type(theirs)(self._wrapped(name, theirs.__func__)))
        elif type(theirs) is not Graded and inspect.isfunction(theirs):
            setattr(kind, attribute, self._wrapped(name, theirs))
        owner = getattr(self._substitutes.get(name), "__globals__", {}).get(top(name), object)
        for helper in {*vars(owner)} - {*dir(kind)}:  # which the substitute may call
            setattr(kind, helper, vars(owner)[helper])
