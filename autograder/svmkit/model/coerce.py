"""How a check gets a returned value: a table as an array, a set as a list, keys as text.

So `numbers`, arithmetic and indexing work on whatever a student chose to return. Each such value
keeps what it was made from, which `expect` compares, and `table` gives back.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmkit.model.plain import MAX_VALUES, Table


class _Array(np.ndarray):
    exact: Any = None  # which an array that is worked out from this one does not have


class _List(list):
    exact: Any = None


class _Dict(dict):
    exact: Any = None


class _Rows(Sequence):
    """The rows of a large table that is not all numbers, each made when it is asked for."""

    def __init__(self, table: Table) -> None:
        self.exact = table

    def __len__(self) -> int:
        return len(self.exact.index)

    def __getitem__(self, at: Any) -> Any:
        return [column[at] for column in self.exact.data]


def coerce(value: Any) -> Any:
    """Plain data, as a check gets it."""
    made: Any
    if type(value) is list:
        return [item if type(item) in (float, int) else coerce(item) for item in value]
    if type(value) is dict:
        made = _Dict({str(key): coerce(item) for key, item in value.items()})
        if all(type(key) is str for key in value):
            return dict(made)
    elif type(value) is set:
        made = _List(sorted(value, key=_order))
    elif type(value) is Table:
        made = _cells(value)
    else:
        return value
    made.exact = value
    return made


def _order(item: Any) -> tuple[float, str]:
    return item if type(item) in (int, float) else 0, str(item)


def _cells(table: Table) -> Any:
    if table.data and all(isinstance(c, np.ndarray) and c.dtype.kind in "biuf" for c in table.data):
        array = table.data[0] if table.columns is None else np.column_stack(table.data)
        return array.copy().view(_Array)
    if table.columns and len(table.index) * len(table.columns) > MAX_VALUES:
        return _Rows(table)
    columns = [list(column) if type(column) is list else column.tolist() for column in table.data]
    return _List(columns[0] if table.columns is None else map(list, zip(*columns, strict=True)))


def exact(value: Any) -> Any:
    """Undo `coerce`, at the top level."""
    is_made = type(value) in (_Array, _List, _Dict, _Rows) and value.exact is not None
    return value.exact if is_made else value
