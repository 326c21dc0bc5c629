"""Student code gets copies of a check's arguments, which shows whether it changes them."""

import copy
import functools
import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from svmkit.model.plain import SCALARS, Handle, NotPlain, plain
from svmkit.model.standin import StandIn

MAX_RECORDED_CALLS = 200


def copied(arg: Any, objects: Mapping[str, Any], received: list[dict[str, Any]]) -> Any:
    """An argument as student code gets it. A stand-in that records adds its calls to `received`."""
    if isinstance(arg, np.ndarray):
        return np.array(arg) if arg.dtype != object else copy.deepcopy(arg)
    if type(arg) in SCALARS:
        return arg
    if type(arg) in (list, tuple):
        return type(arg)([copied(part, objects, received) for part in arg])
    if type(arg) is Handle:
        return objects[arg.id]
    if not isinstance(arg, StandIn):
        return copy.deepcopy(arg)
    if arg.is_made:
        return arg()
    if not arg.records:
        return functools.wraps(arg.function)(functools.partial(arg.function, **arg.settings))
    signature = inspect.signature(arg.function)

    def recorded(*args: Any, **kwargs: Any) -> Any:
        if len(received) < MAX_RECORDED_CALLS:
            received.append(_as_recorded(signature.bind(*args, **kwargs).arguments))
        return arg(*args, **kwargs)

    return recorded


def _as_recorded(arguments: dict[str, Any]) -> dict[str, Any]:
    """An argument that is not plain data, or is too large, is recorded as None."""
    recorded = dict.fromkeys(arguments)
    for name, value in arguments.items():
        try:
            recorded[name] = plain(value)
        except NotPlain:
            continue
    return recorded


def is_unchanged(before: Any, after: Any) -> bool:
    """Whether the copy of an argument is still as it was given."""
    if isinstance(before, StandIn) and hasattr(after, "is_unchanged"):
        return bool(after.is_unchanged())
    if isinstance(before, StandIn | Handle):
        return True
    if isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        if before.dtype == object:
            return is_unchanged(before.tolist(), after.tolist())
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    if type(before) is not type(after):
        return False
    if isinstance(before, dict):
        return is_unchanged(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    if hasattr(before, "iloc"):
        return bool(before.equals(after))
    return before is after or bool(before == after) or (before != before and after != after)
