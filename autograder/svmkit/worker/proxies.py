"""Objects that stand where the student expects something else."""

import inspect
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

from svmkit.worker.errors import GivenUp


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

    def __format__(self, style: str) -> str:
        return ""

    __enter__ = __exit__ = __getitem__ = __setitem__ = __add__ = __radd__ = __call__


class Absent:
    """Stands for a library that is not allowed, and for all that top-level code makes with it.

    So `{"steps": 100, "baseline": SVC()}` can be made, and only a use of the baseline fails.
    """

    uses = 0  # of all of them so far, by which an error can be put down to one

    def __init__(self, error: Exception, is_running: Callable[[], bool]) -> None:
        self._error, self._is_running = error, is_running

    def refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise self._error.with_traceback(None)

    def __call__(self, *args: Any, **kwargs: Any) -> "Absent":
        Absent.uses += 1
        return self if self._is_running() else self.refuse()

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("_"):
            raise AttributeError(name)
        return self()

    def __format__(self, style: str) -> str:
        return ""

    __getitem__ = __round__ = __call__
    __bool__ = __iter__ = __len__ = __float__ = __index__ = __array__ = __mro_entries__ = refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = __pow__ = __neg__ = refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = refuse
    __lt__ = __le__ = __gt__ = __ge__ = refuse


class Deferred:
    """Stands for a slow import, until it is used."""

    def __init__(self, make: Callable[[], Any]) -> None:
        object.__setattr__(self, "_make", make)

    def _real(self) -> Any:
        return self._make()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._real(), name, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._real()(*args, **kwargs)


@dataclass
class GradedCalls:
    """What the graded functions of one program share."""

    made: set[str] = field(default_factory=set)  # the names of those that have been called
    refused: dict[str, str] = field(default_factory=dict)  # those that must not be, and why
    is_inexact: bool = False  # a substitute was asked for more than the reference does


class Graded:
    """A graded function, which notes that it is called, and does `run`. All else is passed on."""

    __slots__ = ("__weakref__", "__wrapped__", "_calls", "_name", "_run", "is_stub")

    def __init__(
        self, name: str, theirs: Any, calls: GradedCalls, run: Callable, is_stub: bool = False
    ) -> None:
        values = {"__wrapped__": theirs, "_calls": calls, "_name": name, "_run": run}
        for slot, value in {**values, "is_stub": is_stub}.items():
            object.__setattr__(self, slot, value)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._calls.made.add(self._name)
        if self._name in self._calls.refused:
            raise GivenUp(self._calls.refused[self._name])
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
