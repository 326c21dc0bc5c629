"""Values and text as a student reads them."""

import re
from typing import Any

import numpy as np

from svmkit.model.plain import StandIn

MAX_SHOWN = 40  # values of one array or list

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str, limit: int = 4_000) -> str:
    """Text that can do nothing in a terminal but be read."""
    return _CONTROL.sub("?", text[:limit])


def show(value: Any) -> str:
    """A value as one would type it, with long ones cut short."""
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
        return "{" + ", ".join(f"{key!r}: {show(item)}" for key, item in value.items())[:400] + "}"
    if isinstance(value, float):
        return f"{value + 0.0:.8g}"
    if isinstance(value, StandIn):
        return f"<{value.name}>"
    return repr(value)[:200]


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
