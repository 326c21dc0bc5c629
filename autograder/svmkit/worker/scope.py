"""One module's names while it loads, and the rescues that keep work from being replaced."""

import builtins
from types import ModuleType
from typing import Any
from weakref import WeakSet

from svmkit.model.spec import Spec, top
from svmkit.upload.libraries import is_library
from svmkit.upload.program import ANYTHING, Statement
from svmkit.worker.errors import Unavailable
from svmkit.worker.proxies import Graded

MISSING: Any = object()
STUB_CLASSES: WeakSet[type] = WeakSet()


def is_work(value: Any) -> bool:
    is_stub = value is ... or (type(value) is Graded and value.is_stub)
    return (
        value is not MISSING
        and not is_stub
        and not (isinstance(value, type) and value in STUB_CLASSES)
    )


def _is_code(value: Any) -> bool:
    return callable(value) or type(value) is ModuleType


class Scope:
    def __init__(self, names: dict[str, Any], spec: Spec, called: set[str]) -> None:
        """`called` has the graded functions, and all that some function of the program calls."""
        self.names, self._spec, self._called = names, spec, called
        self._graded = set(map(top, spec.question_of))
        self.not_loaded: dict[str, Unavailable] = names.setdefault("__not_loaded__", {})
        self.waiting: dict[int, str] = {}  # statements that failed on a missing name
        self.broken_cell = -2  # the last in which a statement raised
        self._variables: dict[str, Any] = {}  # that would have replaced a function
        self._called_so_far: set[str] = set()

    def before(self, statement: Statement, global_names: list[str]) -> dict[str, Any]:
        """What the statement could bind, as it is now. It then gets the variables that it reads."""
        variables = self._variables.keys() & statement.variables
        watched = [*statement.binds, *variables, *(global_names if statement.acts else ())]
        if ANYTHING in watched:
            watched += [*self.names, *self._called, *self._graded]
        snapshot = {name: self.names.get(name, MISSING) for name in watched}
        self.names.update({name: self._variables[name] for name in variables})
        self._called_so_far.update(statement.calls_later)
        return snapshot

    def changed(self, snapshot: dict[str, Any]) -> list[str]:
        return [name for name, old in snapshot.items() if self.names.get(name, MISSING) is not old]

    def put_back(self, name: str, old: Any) -> None:
        if old is MISSING:
            self.names.pop(name, None)
        else:
            self.names[name] = old

    def rescue(self, name: str, old: Any, statement: Statement) -> bool:
        """Put `old` back, if the statement's new value for `name` must not replace it."""
        new = self.names.get(name, MISSING)
        self._variables.pop(name, None)
        if not self._must_stay(name, old, new, statement):
            return False
        if is_work(new) and not _is_code(new):
            self._variables[name] = new
        self.put_back(name, old)
        return True

    def _must_stay(self, name: str, old: Any, new: Any, statement: Statement) -> bool:
        if name in self._graded and is_work(old) and not is_work(new):
            return True
        if ANYTHING in statement.binds and (statement.only_adds or statement.is_spare):
            return is_work(old)
        if name not in self._called:
            return False
        is_builtin = old is MISSING and hasattr(builtins, name)
        if not _is_code(new):
            return is_builtin or _is_code(old)
        if not is_library(statement.imports.partition(":")[0], self._spec):
            return False
        if is_builtin:
            return name in self._called_so_far
        return is_work(old) and (type(old) is Graded or self._is_own(old))

    def _is_own(self, value: Any) -> bool:
        is_defined = isinstance(value, type) or hasattr(type(value), "__code__")
        return is_defined and not is_library(str(value.__module__), self._spec)
