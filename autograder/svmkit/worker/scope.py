"""The names of one module while it runs, and the rules by which work is not replaced.

Each rule is a departure from Python that docs/grading.md lists. None depends on a check.
"""

import builtins
from types import ModuleType
from typing import Any
from weakref import WeakSet

from svmkit.model.plain import SCALARS
from svmkit.model.spec import Spec, top
from svmkit.upload.libraries import is_library
from svmkit.upload.program import ANYTHING, Statement
from svmkit.worker.errors import MISSING_NAMES, Unavailable
from svmkit.worker.proxies import Absent, Deferred, Graded

UNSET: Any = object()

_stub_classes: WeakSet[type] = WeakSet()


def is_work(value: Any) -> bool:
    """Whether a name's value is there, and is not one of the handout's stubs."""
    if type(value) is Graded:
        return not value.is_stub
    if isinstance(value, type):
        return value not in _stub_classes
    return value is not UNSET and value is not ...


def _is_function(value: Any) -> bool:
    return callable(value) and type(value) is not Absent


class Scope:
    """Call `before` and `after` around each statement."""

    def __init__(self, names: dict[str, Any], statements: list[Statement], spec: Spec) -> None:
        self.names, self._spec = names, spec
        self.missing: dict[str, Unavailable] = names.setdefault(MISSING_NAMES, {})
        self.variables = set(spec.variables)  # the graded ones
        self._graded = set(map(top, spec.question_of))
        self._called = set(map(top, spec.functions))  # by the checks, or inside a function
        self._read = self._graded - self.variables  # likewise
        self._assigned = set[str]()  # inside functions
        for statement in statements:
            self._called |= statement.names.calls_later
            self._read |= statement.names.reads_later
            self._assigned |= statement.names.binds_later
        self._called_so_far: set[str] = set()
        # Where a rule has kept a name's value for functions, top-level code still sees Python's.
        self._top_level: dict[str, Any] = {}

    def work(self) -> set[str]:
        """The names that hold work at this moment."""
        return {name for name, value in self.names.items() if is_work(value)}

    def value(self, name: str) -> Any:
        """A variable as top-level code sees it, or `...`."""
        return self._top_level.get(name, self.names.get(name, ...))

    def assign(self, name: str, value: Any) -> None:
        """Give a variable another value for top-level code, also under its other names."""
        old = self.value(name)
        is_shared = old is ... or type(old) in SCALARS  # by chance, as small numbers are
        aliases = [] if is_shared else [other for other, its in self.names.items() if its is old]
        for its in {name, *aliases} - (self.variables - {name}):
            (self._top_level if its in self._top_level else self.names)[its] = value
        self.missing.pop(name, None)

    def only_adds(self, statement: Statement, fixed: set[str]) -> bool:
        """Whether a statement is about new names, and changes none of the `fixed` ones in place."""
        names = statement.names
        for name in names.changes & fixed:
            if type(self.names.get(name)) not in (ModuleType, Deferred):
                return False
        return bool(names.binds - fixed or (names.reads - fixed) & self.names.keys())

    def before(self, statement: Statement) -> dict[str, Any]:
        """Get ready for a statement. Returns the values, as they are, of all that it could bind."""
        names = statement.names
        seen = {
            name: self._top_level[name]
            for name in names.reads & self._top_level.keys()
            if name not in names.calls or callable(self._top_level[name])
        }
        watched = {*names.binds, *seen, *(() if statement.is_simple else self._assigned)}
        if ANYTHING in watched:
            watched |= {*self.names, *self._called, *self._graded}
        old = {name: self.names.get(name, UNSET) for name in watched}
        self.names.update(seen)
        self._called_so_far |= names.calls_later
        return old

    def undo(self, old: dict[str, Any]) -> None:
        """Give names the values that `before` returned."""
        for name, value in old.items():
            if value is UNSET:
                self.names.pop(name, None)
            else:
                self.names[name] = value

    def after(self, statement: Statement, old: dict[str, Any], fixed: set[str]) -> list[str]:
        """Apply the rules, and leave the `fixed` names alone. Returns those with new values."""
        changed = []
        for name, value in old.items():
            new = self.names.get(name, UNSET)
            if statement.is_stub and isinstance(new, type) and name in statement.names.defines:
                _stub_classes.add(new)
            was_only_read = name not in statement.names.binds and name in self._top_level
            if name in fixed or (was_only_read and new is self._top_level[name]):
                self.undo({name: value})
            elif new is value:
                if not was_only_read:
                    self._top_level.pop(name, None)
            elif name in self._graded and is_work(value) and not (is_work(new) or new is UNSET):
                self.undo({name: value})  # a stub never replaces work
            elif new is not UNSET and self._functions_keep(name, value, new, statement):
                self._top_level[name] = new
                self.undo({name: value})
            else:
                self._top_level.pop(name, None)
                changed.append(name)
        return changed

    def _functions_keep(self, name: str, old: Any, new: Any, statement: Statement) -> bool:
        """Whether functions go on seeing the `old` value of a name."""
        if name in statement.names.loop_variables and name in self._read and is_work(old):
            return True
        if name not in self._called:
            return False
        is_builtin = old is UNSET and hasattr(builtins, name)
        is_import = bool(statement.imports) and (
            type(new) is Absent or is_library(statement.imports.partition(":")[0], self._spec)
        )
        if is_import and is_builtin:  # those that are defined after it mean the library's
            return name in self._called_so_far
        if is_import:
            return is_work(old) and self._is_students(old)
        return not _is_function(new) and (is_builtin or (_is_function(old) and is_work(old)))

    def _is_students(self, value: Any) -> bool:
        if type(value) is Graded:
            return True
        is_defined = isinstance(value, type) or hasattr(type(value), "__code__")
        return is_defined and not is_library(str(value.__module__), self._spec)
