"""Plain data: the only thing that passes from student code to a check."""

import datetime
import math
import numbers
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_VALUES = 200_000
MAX_VARIABLE = 50_000_000  # values, likewise
MAX_DEPTH = 16
MAX_WHOLE = 2**1000  # up to which an int stays one. A float holds little more

# What an array of each kind becomes. Any other becomes a list.
DTYPES = {
    "f": "<f8",
    "i": "<i8",
    "u": "<i8",
    "b": "|b1",
    "c": "<c16",
    "M": "<M8[ns]",
    "m": "<m8[ns]",
}
SCALARS = {int, float, str, bool, type(None)}

_USUAL = {np.dtype(DTYPES[kind]) for kind in "fib"}


class NotPlain(Exception):
    """A value cannot be graded. The message completes the sentence "It returned ..."."""


@dataclass
class Table:
    """A DataFrame or, with no `columns`, a Series."""

    index: list[Any]
    columns: list[Any] | None
    data: list[Any]  # an array or a list for each column


@dataclass(frozen=True)
class Handle:
    """An object that stays in the worker."""

    id: str
    kind: str  # the name of its class


A_METHOD = Handle("", "method")  # what reading a method as an attribute gives

Keep = Callable[[Any], Handle | None]  # says whether an object may stay in the worker


def plain(value: Any, keep: Keep = lambda item: None, room: int = MAX_VALUES) -> Any:
    """Copy `value` as None, numbers, text, arrays, lists, sets, dicts, tables and handles."""
    return _Copier(keep, room).copy(value, 0)


class _Copier:
    def __init__(self, keep: Keep, room: int) -> None:
        self._keep, self._room, self._most = keep, room, room

    def _spend(self, count: int) -> None:
        self._room -= count
        if self._room < 0:
            raise NotPlain(f"more than {self._most:,} values")

    def copy(self, item: Any, depth: int) -> Any:
        self._spend(1)
        if depth > MAX_DEPTH:
            raise NotPlain("something that contains itself, or is nested too deeply")
        if type(item) is float or (type(item) is int and abs(item) < MAX_WHOLE):
            return item
        if type(item) is np.float64:
            return float(item)
        if type(item) in (list, tuple):
            if len(item) > 50 and self._are_simple(item):
                return list(item)
            return [self.copy(part, depth + 1) for part in item]
        if type(item) is np.ndarray and item.ndim and item.dtype in _USUAL:
            self._spend(item.size)
            return item.copy()
        return self._keep(item) or self._scalar(item, depth)

    def _are_simple(self, items: Any) -> bool:
        """Whether a long list, such as a table's column, can be copied as it is."""
        kinds = set(map(type, items))
        if kinds == {int} and max(items) < MAX_WHOLE > -min(items):
            self._spend(len(items))
            return True
        if kinds <= {float, str, bool, type(None)}:
            self._spend(len(items) + sum(len(item) for item in items if type(item) is str) // 10)
            return True
        return False

    def _scalar(self, item: Any, depth: int) -> Any:
        if item is None or item is ... or type(item).__name__ in ("NAType", "NaTType"):
            return None
        if isinstance(item, bool | np.bool_):
            return bool(item)
        if isinstance(item, datetime.date | np.datetime64):
            return np.datetime64(item).astype(DTYPES["M"])
        if isinstance(item, datetime.timedelta | np.timedelta64):
            return np.timedelta64(item, "ns")
        if isinstance(item, numbers.Integral) and abs(int(item)) < MAX_WHOLE:
            return int(item)
        if isinstance(item, complex | np.complexfloating):
            return np.complex128(item)
        if isinstance(item, numbers.Number):
            return float(item)  # type: ignore[arg-type]
        if isinstance(item, str | np.bytes_):
            self._spend(len(item) // 10)
            return item.decode("latin_1") if isinstance(item, bytes) else str.__str__(item)[:]
        return self._container(item, depth + 1)

    def _container(self, item: Any, depth: int) -> Any:
        if type(item) is Handle:
            return Handle(str(item.id)[:40], str(item.kind)[:100])
        pandas = sys.modules.get("pandas")
        if type(item) is Table or (pandas and isinstance(item, pandas.DataFrame | pandas.Series)):
            return self._table(item if type(item) is Table else table_of(item), depth)
        if hasattr(item, "toarray"):
            self._spend(math.prod(getattr(item, "shape", ())) // 10)  # before it takes the memory
            item = item.toarray()
        if hasattr(item, "__array__"):
            array = np.asarray(item)
            self._spend(array.size)
            if isinstance(item, np.matrix) and 1 in array.shape:
                array = array.ravel()  # a matrix has no other way to be a vector
            if array.dtype.kind in DTYPES and array.ndim:
                return array.astype(DTYPES[array.dtype.kind])
            if array.ndim or array.item() is not item:
                return self.copy(array.tolist(), depth)
        if isinstance(item, Mapping):
            return {self._key(key, depth): self.copy(part, depth) for key, part in item.items()}
        if isinstance(item, set | frozenset):
            return {self._key(key, depth) for key in item}
        if isinstance(item, Iterable):
            return [self.copy(part, depth) for part in item]
        if isinstance(item, BaseException):
            raise NotPlain(f"a {type(item).__name__}, which must be raised, not returned")
        raise NotPlain(f"an object of type {type(item).__name__}, not numbers or arrays")

    def _key(self, key: Any, depth: int) -> Any:
        if isinstance(key, tuple | list | Set) and depth <= MAX_DEPTH:
            parts = [self._key(part, depth + 1) for part in key]
            return frozenset(parts) if isinstance(key, Set) else tuple(parts)
        try:
            hash(copied := self.copy(key, depth))
        except (NotPlain, TypeError):
            self._spend(10)
            return str(key)[:100]
        return copied

    def _table(self, table: Table, depth: int) -> Table:
        index = list(table.index)
        if not self._are_simple(index):
            index = [self._key(label, depth) for label in index]
        columns = None if table.columns is None else [self._key(c, depth) for c in table.columns]
        data = [self.copy(column, depth) for column in table.data]
        width = 1 if columns is None else len(columns)
        is_flat = all(isinstance(c, list) or getattr(c, "ndim", 0) == 1 for c in data)
        if len(data) != width or not is_flat or any(len(column) != len(index) for column in data):
            raise NotPlain("a table whose columns do not fit its labels")
        return Table(index, columns, data)


def is_data(item: Any) -> bool:
    """Whether a variable's value is copied. Anything else stays in the worker, as an object."""
    kinds = numbers.Number, datetime.date, datetime.timedelta, Sequence, Mapping, Set, ValuesView
    is_array = hasattr(type(item), "__array__") or hasattr(type(item), "toarray")
    is_missing = item is None or item is ... or type(item).__name__ == "NAType"
    return isinstance(item, (*kinds, Handle)) or is_array or is_missing


def has_handles(value: Any) -> bool:
    """Whether plain data holds an object."""
    if type(value) is Table:
        return has_handles(value.data)
    if type(value) in (list, dict, set):
        items = value.values() if type(value) is dict else value
        return not set(map(type, items)) <= SCALARS and any(map(has_handles, items))
    return type(value) is Handle


def table_of(frame: Any) -> Table:
    """A DataFrame's or a Series's labels and columns."""
    if frame.ndim == 1:
        return Table(frame.index.tolist(), None, [frame.to_numpy()])
    columns = [frame.iloc[:, at].to_numpy() for at in range(frame.shape[1])]
    return Table(frame.index.tolist(), list(frame.columns), columns)


def frame_of(table: Table) -> Any:
    """The DataFrame or the Series that a table stands for."""
    import pandas as pd

    if table.columns is None:
        return pd.Series(table.data[0], table.index)
    return pd.DataFrame(dict(enumerate(table.data)), table.index).set_axis(table.columns, axis=1)
