"""Say what differs between a result and the expected value, by the expected value's structure."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from svmkit.checks.failure import Failure, fail
from svmkit.model.coerce import coerce, exact
from svmkit.model.plain import Table, plain
from svmkit.model.show import MAX_SHOWN, show

RESULT = "the result"
NO_RETURN = "A function that ends without `return` gives None."


class WrongForm(Failure):
    """A result is not of the expected kind or shape."""


def numbers(value: Any, shape: tuple[int, ...] | None, name: str = RESULT) -> Any:
    """`value` as a float array of this shape. Shape () gives a float; None, any vector."""
    return _numbers(value, shape, name, "biuf")


def _numbers(value: Any, shape: tuple[int, ...] | None, name: str, kinds: str) -> Any:
    try:
        array = np.asarray(value)
    except ValueError:  # ragged, as in [0, array([1.5])]
        array = np.asarray(None)
        with contextlib.suppress(ValueError):
            array = np.array([np.asarray(item).item() for item in value])
    if array.dtype.kind not in kinds:
        kind = "a number" if shape == () else "an array of numbers"
        raise WrongForm(
            f"expected {name} to be {kind}, got {show(value)}", NO_RETURN * (value is None)
        )
    if shape == () and array.size == 1:
        return (complex if "c" in kinds else float)(array.item())
    if array.shape != shape and (shape is not None or array.ndim != 1):
        wanted = "one number" if shape == () else f"of shape {shape or '(n,)'}"
        got = f"shape {array.shape}" if array.ndim else "one number"
        raise WrongForm(f"expected {name} to be {wanted}, got {got}: {show(array)}")
    return array.astype(complex if "c" in kinds else float)


def agree(got: Any, wanted: Any, tolerance: float) -> np.ndarray:
    """Relative to their size or, below 1, absolutely. Infinity agrees only with itself."""
    is_near = np.abs(np.subtract(got, wanted)) <= tolerance * np.maximum(1, np.abs(wanted))
    return (
        is_near if np.isfinite(wanted).all() else np.where(np.isinf(wanted), got == wanted, is_near)
    )


def compare(got: Any, wanted: Any, name: str, tolerance: float) -> None:
    """Fail at the first difference."""
    wanted = exact(wanted)
    if hasattr(type(wanted), "iloc"):
        wanted = plain(wanted)
    if isinstance(wanted, Table):
        _compare_tables(got, wanted, name, tolerance)
    elif isinstance(wanted, Mapping):
        _compare_dicts(got, wanted, name, tolerance)
    elif isinstance(wanted, set | frozenset):
        _compare_sets(got, plain(wanted), name)
    elif (array := _as_numbers(wanted)) is not None:
        _compare_numbers(got, array, name, tolerance)
    elif isinstance(wanted, list | tuple) or (isinstance(wanted, np.ndarray) and wanted.ndim):
        _compare_lists(got, wanted, name, tolerance)
    elif isinstance(got, np.ndarray) or not _is_same(got, plain(wanted)):
        _differs(name, wanted, got, NO_RETURN * (got is None and name == RESULT))


def _is_same(got: Any, wanted: Any) -> bool:
    return bool(got == wanted) or (got != got and (wanted is None or wanted != wanted))


def _differs(name: str, wanted: Any, got: Any, hint: str = "") -> None:
    label = "" if name == RESULT else f"{name} = "
    fail(f"expected {label}{show(wanted)}, got {show(got)}", hint)


def _as_numbers(wanted: Any) -> np.ndarray | None:
    if isinstance(wanted, list | tuple) and any(
        exact(item) is not item or hasattr(type(item), "iloc") for item in wanted
    ):
        return None
    with contextlib.suppress(ValueError):  # ragged
        array = np.asarray(wanted)
        if array.dtype.kind in "biufc":
            return array.astype(complex if array.dtype.kind == "c" else float)
    return None


def _compare_numbers(got: Any, wanted: np.ndarray, name: str, tolerance: float) -> None:
    if got is None and wanted.shape == () and np.isnan(wanted) and name != RESULT:
        return  # both say that a value is missing
    got = _numbers(got, wanted.shape, name, "biufc" if wanted.dtype.kind == "c" else "biuf")
    agrees = agree(got, wanted, tolerance)
    if agrees.all() or (agrees := agrees | np.isnan(wanted) & np.isnan(got)).all():
        return
    hint = ""
    if np.isnan(got).any():
        hint = "nan means 'not a number'. It comes from 0 / 0, inf - inf and the like."
    elif agree(got, wanted, 0.01).all() and any(
        agree(got, wanted.round(n), 1e-12).all() for n in range(2, 8)
    ):
        hint = "Your result looks rounded. Return it with all its digits."
    if wanted.size > MAX_SHOWN:
        at = tuple(np.argwhere(~agrees)[0].tolist())
        got, wanted, name = got[at], wanted[at], f"{name} at {list(at)}"
    _differs(name, wanted, got, hint)


def _compare_lists(got: Any, wanted: Any, name: str, tolerance: float) -> None:
    if not isinstance(got, list | tuple | np.ndarray) or len(got) != len(wanted):
        _differs(name, wanted, got, NO_RETURN * (got is None and name == RESULT))
    for at, (part, wanted_part) in enumerate(zip(got, wanted, strict=True)):
        compare(part, wanted_part, f"{name}[{at}]", tolerance)


def _compare_sets(got: Any, wanted: set, name: str) -> None:
    items = plain({"items": got})["items"] if exact(got) is got else exact(got)
    if not isinstance(items, set | list | np.ndarray):
        _differs(name, wanted, got)
    have = [
        _hashable(item) for item in (items.tolist() if isinstance(items, np.ndarray) else items)
    ]
    _compare_labels(have, list(wanted), name, "element")
    if len(have) != len(wanted):
        fail(f"{name} has an element more than once: {show(got)}")


def _hashable(item: Any) -> Any:
    if isinstance(item, list):
        return tuple(map(_hashable, item))
    return show(item) if isinstance(item, dict | set | np.ndarray | Table) else item


def _compare_labels(have: list[Any], wanted: list[Any], name: str, kind: str) -> None:
    has, wants = set(have), set(wanted)
    if missing := [label for label in wanted if label not in has]:
        fail(f"{name} has no {kind} {show(missing[0])}. It has {show(have)}.")
    if extra := [label for label in have if label not in wants]:
        fail(f"{name} has the {kind} {show(extra[0])}, which is not expected.")


def _compare_dicts(got: Any, wanted: Mapping, name: str, tolerance: float) -> None:
    if not isinstance(got, Mapping):
        fail(f"expected {name} to be a dict, got {show(got)}", NO_RETURN * (got is None))
    have = {key: coerce(value) for key, value in exact(got).items()}
    keys = list(plain(dict.fromkeys(wanted)))
    _compare_labels(list(have), keys, name, "key")
    for key, value in zip(keys, wanted.values(), strict=True):
        compare(have[key], value, f"{name}[{show(key)}]", tolerance)


def _compare_tables(got: Any, wanted: Table, name: str, tolerance: float) -> None:
    """Columns may stand in any order, and rows may not. A table with no labels may be an array."""
    table = plain(got) if hasattr(type(got), "iloc") else exact(got)
    kind = "a Series" if wanted.columns is None else "a DataFrame"
    if not isinstance(table, Table) or (table.columns is None) != (wanted.columns is None):
        if any(
            labels != list(range(len(labels))) for labels in (wanted.index, wanted.columns or [])
        ):
            fail(f"expected {name} to be {kind}, got {show(got)}", NO_RETURN * (got is None))
        cells = coerce(wanted)
        return compare(
            got,
            np.asarray(cells) if isinstance(cells, np.ndarray) else list(cells),
            name,
            tolerance,
        )
    columns, wanted_columns = table.columns or [None], wanted.columns or [None]
    _compare_labels(table.columns or [], wanted.columns or [], name, "column")
    if len(table.index) != len(wanted.index) or len(columns) != len(wanted_columns):
        _compare_labels(table.index, wanted.index, name, "row")
        fail(f"{name} has a row or a column more than once: {show(table)}")
    if table.index != wanted.index:
        _compare_labels(table.index, wanted.index, name, "row")
        order = show(wanted.index)
        fail(f"expected the rows of {name} in the order {order}, got {show(table.index)}")
    data = (
        table.data
        if columns == wanted_columns
        else [table.data[columns.index(c)] for c in wanted_columns]
    )
    for column, have, want in zip(wanted_columns, data, wanted.data, strict=False):
        are_numbers = all(
            isinstance(c, np.ndarray) and c.dtype.kind in "biuf" for c in (have, want)
        )
        if not (are_numbers and agree(have * 1.0, want * 1.0, tolerance).all()):
            for row, cell, wanted_cell in zip(wanted.index, have, want, strict=True):
                where = f"row {show(row)}" + (f", column {show(column)}" if wanted.columns else "")
                compare(coerce(cell), wanted_cell, f"{name} at {where}", tolerance)
    return None
