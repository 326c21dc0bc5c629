"""Objects that stand where the student expects something else."""

import inspect
import re
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from svmkit.worker.guard import sign_of_experiment

_AN_ARRAY = re.compile(r"(?i)(<class ')?[\w.]*ndarray")


class Idle:
    """Stands for `grader`, IPython and anything in them. It is false, and does nothing."""

    def __getattr__(self, name: str) -> "Idle":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Idle":
        return self

    def __bool__(self) -> bool:
        return False

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __setattr__(self, name: str, value: Any) -> None:
        pass

    __enter__ = __exit__ = __getitem__ = __setitem__ = __add__ = __radd__ = __call__


class Absent:
    """Stands for a library that is not allowed, and for all that a load makes with it.

    So `{"steps": 100, "baseline": SVC()}` can be made, and only a use of the baseline fails.
    """

    def __init__(self, error: Exception, is_loading: Callable[[], bool]) -> None:
        self._error, self._is_loading = error, is_loading

    def refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise self._error

    def __call__(self, *args: Any, **kwargs: Any) -> "Absent":
        return self if self._is_loading() else self.refuse()

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("_"):
            raise AttributeError(name)
        return self()

    def __format__(self, style: str) -> str:
        return ""

    __getitem__ = __call__
    __bool__ = __iter__ = __len__ = __float__ = __index__ = __array__ = __mro_entries__ = refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = __pow__ = __neg__ = refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = refuse
    __lt__ = __le__ = __gt__ = __ge__ = refuse


class Deferred:
    """Stands for a slow import, until it is used."""

    def __init__(self, make: Callable[[], Any]) -> None:
        object.__setattr__(self, "_make", make)

    @sign_of_experiment("It uses a slow library, so it counts as an experiment.")
    def _real(self) -> Any:
        return self._make()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._real(), name, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._real()(*args, **kwargs)


class Graded:
    """A graded function, which notes in `called` that it was called. All else is passed on."""

    __slots__ = ("__weakref__", "__wrapped__", "_called", "_name", "_run", "is_stub")

    def __init__(
        self, name: str, theirs: Any, called: set[str], run: Callable, is_stub: bool = False
    ) -> None:
        values = {"__wrapped__": theirs, "_called": called, "_name": name, "_run": run}
        for slot, value in {**values, "is_stub": is_stub}.items():
            object.__setattr__(self, slot, value)

    @sign_of_experiment("It calls a graded function, so it counts as an experiment.")
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._called.add(self._name)
        return self._run(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        is_method = instance is not None and inspect.isfunction(self.__wrapped__)
        return types.MethodType(self, instance) if is_method else self

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, self.__wrapped__)

    def __deepcopy__(self, copies: dict) -> "Graded":
        return self

    def __eq__(self, other: object) -> bool:
        return self is other or self.__wrapped__ == other

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    __class__ = property(lambda self: self.__wrapped__.__class__)
    __doc__ = property(lambda self: self.__wrapped__.__doc__)
    __module__ = property(lambda self: self.__wrapped__.__module__)


def through_signature(theirs: Any, reference: Callable) -> Callable:
    """`reference`, callable with the student's own parameter names and extra parameters."""
    try:
        signature = inspect.signature(theirs)
    except (TypeError, ValueError):
        signature = inspect.signature(reference)
    parameters = inspect.signature(reference).parameters.values()
    wants_array = [bool(_AN_ARRAY.match(str(p.annotation))) for p in parameters]

    def substitute(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).args if kwargs else args
        return reference(*map(_as_declared, given, wants_array))

    return substitute


def _as_declared(value: Any, wants_array: bool) -> Any:
    return np.asarray(value) if wants_array and isinstance(value, list | tuple) else value
