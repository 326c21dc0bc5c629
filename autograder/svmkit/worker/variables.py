"""The values of a program's graded variables: at their questions' checks, and at the end."""

import copy
import pickle
from collections.abc import Collection
from pathlib import Path
from typing import Any

from svmkit.worker.scope import Scope

COPIES = ".copies"  # in a throwaway worker's folder: the reference's values that it is given


class Variables:
    """Keeps them for one run. The `replaced` ones get the reference's value at their check."""

    def __init__(self, folder: str, replaced: Collection[str]) -> None:
        self._folder, self._replaced = folder, replaced
        self._values: dict[tuple[str, bool], Any] = {}  # by name, and whether it is at the end
        self._errors: dict[tuple[str, bool], Exception] = {}  # why there is none

    def at_check(self, names: list[str], scope: Scope) -> None:
        """Copy them, since later cells may change them."""
        for name in names:
            if name in self._replaced:
                scope.assign(name, pickle.loads(Path(self._folder, COPIES, name).read_bytes()))
            self._note(name, False, own_copy(scope.value(name)), scope)

    def at_the_end(self, names: list[str], scope: Scope) -> None:
        for name in names:
            self._note(name, True, scope.value(name), scope)

    def _note(self, name: str, at_the_end: bool, value: Any, scope: Scope) -> None:
        self._values[name, at_the_end] = value
        if value is ... and name in scope.missing:
            self._errors[name, at_the_end] = scope.missing[name]

    def value(self, name: str, at_the_end: bool) -> Any:
        """It is `...` if it has none. Raises the reason for that, if one is known."""
        moment = name, at_the_end or (name, False) not in self._values
        if moment in self._errors:
            raise self._errors[moment]
        return self._values.get(moment, ...)


def own_copy(value: Any) -> Any:
    """A deep copy or, of what allows none, such as a generator, the value itself."""
    try:
        return copy.deepcopy(value)
    except MemoryError:
        raise
    except Exception:
        return value
