"""The values of a program's graded variables: at their questions' checks, and at the end."""

import copy
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from svmkit.model.request import AT_THE_END
from svmkit.worker.scope import Scope

COPIES = ".copies"  # in a throwaway worker's folder: the reference's values that it is given


class Variables:
    """Keeps them for one run, by the moments of model/request.py. "" is the last check."""

    def __init__(self, folder: str, replaced: Mapping[str, int]) -> None:
        """The `replaced` ones get the reference's value, each at the statement of this number."""
        self._folder, self._replaced = folder, replaced
        self._values: dict[tuple[str, str], Any] = {}  # by name and moment
        self._errors: dict[tuple[str, str], Exception] = {}  # why there is none

    def at_check(self, moments: Mapping[str, str], number: int, scope: Scope) -> None:
        """Copy these variables, since later cells may change them."""
        for name, moment in moments.items():
            if self._replaced.get(name) == number:
                scope.assign(name, pickle.loads(Path(self._folder, COPIES, name).read_bytes()))
            self._note(name, moment, own_copy(scope.value(name)), scope)

    def at_the_end(self, names: list[str], scope: Scope) -> None:
        for name in names:
            self._note(name, AT_THE_END, scope.value(name), scope)

    def _note(self, name: str, moment: str, value: Any, scope: Scope) -> None:
        self._values[name, moment] = value
        if value is ... and name in scope.missing:
            self._errors[name, moment] = scope.missing[name]

    def value(self, name: str, moment: str) -> Any:
        """It is `...` if it has none. Raises the reason for that, if one is known."""
        moment = next((its for its in (moment, "") if (name, its) in self._values), AT_THE_END)
        if (name, moment) in self._errors:
            raise self._errors[name, moment]
        return self._values.get((name, moment), ...)


def own_copy(value: Any) -> Any:
    """A deep copy or, of what allows none, such as a generator, the value itself."""
    try:
        return copy.deepcopy(value)
    except MemoryError:
        raise
    except Exception:
        return value
