"""Say what differs between a result and the expected value, by the expected value's structure."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from svmkit.checks.failure import Failure, fail
from svmkit.model.coerce import coerce, exact
from svmkit.model.plain import MAX_VARIABLE, SCALARS, Table, plain
from svmkit.model.show import MAX_SHOWN, show

TOLERANCE = 1e-8
RESULT = "the result"


class ToScale(float):
    """A tolerance under which small numbers keep their digits too, and whole ones are exact."""


class WrongForm(Failure):
    """A result is not of the expected kind or shape."""


def if_none(value: Any) -> str:
    """The hint for a result that is None, and "" for any other."""
    return "A function that ends without `return` gives None." if value is None else ""


def numbers(value: Any, shape: tuple[int, ...] | None, name: str = RESULT) -> Any:
    """Return a result as an array of floats, or fail if it is not one of the right shape.

    Args:
        value: What the student's function returned.
        shape: The shape that it must have. () gives a float, and None allows any vector.
        name: What a failure calls the value.

    Example:
        w = numbers(student.fit(X, y), (2,), "w")
    """
    return _numbers(value, shape, name, "biuf")


def _numbers(value: Any, shape: tuple[int, ...] | None, name: str, kinds: str) -> Any:
    try:
        array = np.asarray(value)
    except ValueError:  # ragged, as in [0, array([1.5])]
        is_flat = all(_is_one_number(item) for item in value)
        array = np.array([np.asarray(item).item() for item in value] if is_flat else None)
    if array.dtype == object and all(type(item) in (int, float) for item in array.flat):
        array = array.astype(float)  # it has an int of more than 64 bits
    if array.dtype.kind not in kinds:
        kind = "a number" if shape == () else "an array of numbers"
        raise WrongForm(f"expected {name} to be {kind}, got {show(value)}", if_none(value))
    if shape == () and array.size == 1:
        return (complex if "c" in kinds else float)(array.item())
    if array.shape != shape and (shape is not None or array.ndim != 1):
        wanted = "one number" if shape == () else f"of shape {shape or '(n,)'}"
        got = f"shape {array.shape}" if array.ndim else "one number"
        raise WrongForm(f"expected {name} to be {wanted}, got {got}: {show(array)}")
    return array.astype(complex if "c" in kinds else float)


def _is_one_number(item: Any) -> bool:
    return np.array(item, object).size == 1


def agree(got: Any, wanted: Any, tolerance: float) -> np.ndarray:
    """Relative to their size or, below 1, absolutely. Infinity agrees only with itself."""
    sizes, unit = np.abs(wanted), 1.0
    if type(tolerance) is ToScale:
        unit = np.clip(np.max(sizes, initial=0, where=np.isfinite(sizes)), 1e-6, 1)
    is_near = np.abs(np.subtract(got, wanted)) <= tolerance * np.maximum(unit, sizes)
    return (
        is_near if np.isfinite(wanted).all() else np.where(np.isinf(wanted), got == wanted, is_near)
    )


def compare(got: Any, wanted: Any, name: str, tolerance: float) -> None:
    """Fail at the first difference."""
    wanted = exact(wanted)
    if hasattr(type(wanted), "iloc"):
        wanted = plain(wanted, room=MAX_VARIABLE)
    if isinstance(wanted, Table):
        _compare_tables(got, wanted, name, tolerance)
    elif isinstance(wanted, Mapping):
        _compare_dicts(got, wanted, name, tolerance)
    elif isinstance(wanted, set | frozenset):
        _compare_sets(got, plain(wanted), name)
    elif (array := as_numbers(wanted)) is not None:
        _compare_numbers(got, array, name, tolerance)
        is_exact = tolerance <= TOLERANCE or (
            type(tolerance) is ToScale and np.asarray(wanted).dtype.kind != "f"
        )
        if is_exact and (np.abs(array) >= 0.5 / max(tolerance, TOLERANCE)).any():
            _compare_whole_numbers(got, wanted, name)
    elif isinstance(wanted, list | tuple) or (isinstance(wanted, np.ndarray) and wanted.ndim):
        _compare_lists(got, wanted, name, tolerance)
    elif isinstance(got, np.ndarray) or not _is_same(got, plain(wanted)):
        _differs(name, wanted, got, if_none(got) if name == RESULT else "")


def _is_same(got: Any, wanted: Any) -> bool:
    return bool(got == wanted) or (got != got and (wanted is None or wanted != wanted))


def _differs(name: str, wanted: Any, got: Any, hint: str = "") -> None:
    label = "" if name == RESULT else f"{name} = "
    fail(f"expected {label}{show(wanted)}, got {show(got)}", hint)


def as_numbers(wanted: Any) -> np.ndarray | None:
    """A number, or an array of them, as floats. None for anything else."""
    if isinstance(wanted, list) and wanted and isinstance(wanted[0], str):
        return None  # without making an array of a long column
    if isinstance(wanted, list | tuple) and any(
        exact(item) is not item or hasattr(type(item), "iloc") for item in wanted
    ):
        return None
    try:
        array = np.asarray(wanted)
    except ValueError:
        return None  # it is ragged
    is_whole = array.dtype == object and all(type(item) is int for item in array.flat)
    if array.dtype.kind not in "biufc" and not is_whole:
        return None
    return array.astype(complex if array.dtype.kind == "c" else float)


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


def _compare_whole_numbers(got: Any, wanted: Any, name: str) -> None:
    """An int is right only exactly, though the next one is within the tolerance of a large one."""
    pairs = zip(np.array(got, object).flat, np.array(wanted, object).flat, strict=True)
    for number, whole in ((np.asarray(n).item(), np.asarray(w).item()) for n, w in pairs):
        if not isinstance(whole, int):
            continue
        if abs(number - whole) > (0 if isinstance(number, int) else max(0.5, 4 * math.ulp(number))):
            _differs(name if np.size(wanted) == 1 else f"an element of {name}", whole, number)


def _compare_lists(got: Any, wanted: Any, name: str, tolerance: float) -> None:
    if not isinstance(got, list | tuple | np.ndarray) or len(got) != len(wanted):
        _differs(name, wanted, got, if_none(got) if name == RESULT else "")
    for at in _unequal(got, wanted, tolerance):
        compare(got[at], wanted[at], f"{name}[{at}]", tolerance)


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
        fail(f"expected {name} to be a dict, got {show(got)}", if_none(got))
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
            fail(f"expected {name} to be {kind}, got {show(got)}", if_none(got))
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
        for at in _unequal(have, want, tolerance):
            row = wanted.index[at]
            where = f"row {show(row)}" + (f", column {show(column)}" if wanted.columns else "")
            compare(coerce(have[at]), want[at], f"{name} at {where}", tolerance)
    return None


def _unequal(have: Any, want: Any, tolerance: float) -> Iterable[int]:
    """The places in two long columns or lists that are not plainly the same."""
    if all(
        isinstance(c, np.ndarray) and c.dtype.kind in "biuf" and c.ndim == 1 for c in (have, want)
    ):
        is_same = (have == want) | (np.isnan(have) & np.isnan(want))
        if want.dtype.kind == "f":
            is_same |= agree(have * 1.0, want, tolerance)
        return np.flatnonzero(~is_same).tolist()
    pairs = enumerate(zip(have, want, strict=True))
    return (at for at, (a, b) in pairs if not (type(a) is type(b) in SCALARS and a == b))
