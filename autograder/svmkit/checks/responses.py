"""What a function returns on fixed calls, in a form that can be stored and compared."""

import math
from typing import Any

import numpy as np

from svmkit.model.coerce import coerce
from svmkit.model.outcome import Runner
from svmkit.model.plain import Handle, Table
from svmkit.model.request import Request


def response(name: str, requests: list[Any], runner: Runner, labels: bool) -> tuple[Any, str]:
    """What `name` makes of these calls, without the differences that do not matter; any problem.

    A table's `labels` matter where the reference returns one.
    """
    seen = []
    for request in map(Request.from_json, requests):
        outcome = runner.call(request)
        if outcome.problem:
            return {"raised": outcome.error}, outcome.problem
        if request.name == name:
            seen.append(outcome.value if labels else coerce(outcome.value))
    return sketch(seen), ""


def sketch(value: Any) -> Any:
    """Plain data in JSON's types, without the differences that do not matter."""
    if isinstance(value, Table):
        labels = [None] if value.columns is None else value.columns
        value = [value.index, dict(zip(labels, value.data, strict=True))]
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, Handle | np.generic | complex):
        return value.kind if isinstance(value, Handle) else str(value)
    if isinstance(value, np.ndarray):
        is_column = value.size > 1 and value.shape[1:] == (1,)
        value = ["column", *value.tolist()] if is_column else value.tolist()
    if isinstance(value, dict):
        value = [[key, value[key]] for key in sorted(value, key=str)]
    if isinstance(value, list | tuple):
        return sketch(value[0]) if len(value) == 1 else [sketch(item) for item in value]
    if isinstance(value, int | float):
        # Rounded, so that builds on different machines write the same file.
        return round(float(f"{value:.9g}"), 8) + 0.0 if math.isfinite(value) else str(value)
    return value[:200] if isinstance(value, str) else value


def alike(one: Any, other: Any) -> bool:
    """Whether two results of `response` agree, to six digits."""
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-7)
    return bool(one == other)
