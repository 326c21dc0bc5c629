"""Values and text as a student reads them."""

import re
from typing import Any

import numpy as np

from svmkit.model.coerce import exact
from svmkit.model.plain import Handle, Table, table_of
from svmkit.model.standin import StandIn

MAX_SHOWN = 40  # values of one array or list

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str, limit: int = 4_000) -> str:
    """Text that can do nothing in a terminal but be read."""
    return _CONTROL.sub("?", text[:limit])


def show(value: Any) -> str:
    """Return a value as one would type it, for a message. A long one is cut short.

    Args:
        value: Plain data: a result, or an input.

    Example:
        fail(f"The folds {show(folds)} overlap.")
    """
    if hasattr(type(value), "iloc"):
        value = table_of(value)
    value = exact(value)
    if isinstance(value, Table):
        return _show_table(value)
    if isinstance(value, set | frozenset):
        return f"{{{show(sorted(value, key=str))[1:-1]}}}" if value else "set()"
    if isinstance(value, np.datetime64 | np.timedelta64):
        return str(value)
    if isinstance(value, np.ndarray) and value.size > MAX_SHOWN:
        return f"<array of shape {value.shape}>"
    if isinstance(value, np.ndarray | np.generic):
        return show(value.tolist())
    if isinstance(value, list | tuple):
        items = [show(item) for item in value[:MAX_SHOWN]]
        text = ", ".join(items)
        if len(value) > MAX_SHOWN or len(text) > 400:
            text = f"{items[0][:200]}, ... {len(value)} in all"
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, dict):
        text = ", ".join(f"{key!r}: {show(item)}" for key, item in value.items())
        return f"{{{text}}}" if len(text) <= 400 else f"{{{text[:400]} ...}}"
    if isinstance(value, float):
        return f"{value + 0.0:.{17 if 1e8 <= abs(value) < 1e17 and value.is_integer() else 8}g}"
    if isinstance(value, StandIn):
        return f"<{value.name}>"
    if isinstance(value, Handle):
        return f"<a {value.kind}>"
    return repr(value)[:200]


def _show_table(table: Table) -> str:
    is_numbered = table.index == list(range(len(table.index)))
    index = "" if is_numbered else f", index={show(table.index)}"
    if table.columns is None:
        return f"Series({show(table.data[0])}{index})"
    return f"DataFrame({show(dict(zip(table.columns, table.data, strict=True)))}{index})"


def count(number: int, noun: str) -> str:
    """A number with its noun, as in "1 word" and "2 words"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
