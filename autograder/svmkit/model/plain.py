"""Plain data: the only thing that passes between student code and a check."""

import functools
import inspect
import math
import numbers
import textwrap
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

MAX_VALUES = 200_000
MAX_DEPTH = 16
MAX_TEXT = 1_000

_DTYPES = {"f": np.dtype("<f8"), "i": np.dtype("<i8"), "b": np.dtype(bool)}
SCALARS = {int, float, str, bool, type(None)}


class NotPlain(Exception):
    """A value cannot be graded. The message completes the sentence "It returned ..."."""


@dataclass
class StandIn:
    """A function that a check passes as an argument. It travels as source text."""

    name: str
    source: str
    settings: dict[str, Any] = field(default_factory=dict)
    records: bool = False  # whether a call notes the arguments that it gets

    @property
    def function(self) -> Callable:
        return _define(self.name, self.source)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs, **self.settings)

    def using(self, **settings: Any) -> "StandIn":
        """The same function, with these keyword arguments fixed."""
        return replace(self, settings=settings)


def stand_in(function: Callable) -> StandIn:
    """Make `function` fit to pass to student code. It may use no global name but `np`."""
    source = textwrap.dedent(inspect.getsource(function))
    return StandIn(function.__name__, source[source.index("def ") :])


@functools.cache
def _define(name: str, source: str) -> Callable:
    namespace: dict[str, Any] = {"np": np}
    exec(compile(source, "<frozen stand-in>", "exec"), namespace)
    return namespace[name]


def plain(value: Any) -> Any:
    """Copy `value` as None, numbers, text, arrays, lists and dicts. Generators are drained."""
    room = MAX_VALUES

    def spend(count: int) -> None:
        nonlocal room
        room -= count
        if room < 0:
            raise NotPlain(f"more than {MAX_VALUES:,} values")

    def convert(item: Any, depth: int) -> Any:
        spend(1)
        if depth > MAX_DEPTH:
            raise NotPlain("something that contains itself, or is nested too deeply")
        if type(item) is float or (type(item) is int and abs(item) < 2**63):
            return item
        if type(item) is np.float64:
            return float(item)
        if type(item) in (list, tuple):
            return [convert(part, depth + 1) for part in item]
        if type(item) is np.ndarray and item.ndim and item.dtype in _DTYPES.values():
            spend(item.size)
            return item.copy()
        return convert_unusual(item, depth)

    def convert_unusual(item: Any, depth: int) -> Any:
        if item is None or item is ...:
            return None
        if isinstance(item, bool | np.bool_):
            return bool(item)
        if isinstance(item, numbers.Integral) and abs(int(item)) < 2**63:
            return int(item)
        if isinstance(item, numbers.Number) and not isinstance(item, complex):
            return float(item)  # type: ignore[arg-type]
        if isinstance(item, str):
            spend(min(len(item), MAX_TEXT) // 10)
            return str(item)[:MAX_TEXT]
        if hasattr(item, "toarray"):
            item = item.toarray()
        if hasattr(item, "__array__"):
            array = np.asarray(item)
            spend(array.size)
            if isinstance(item, np.matrix) and 1 in array.shape:
                array = array.ravel()  # a matrix has no other way to be a vector
            if array.dtype.kind not in "biuf" or array.ndim == 0:
                return convert(array.tolist(), depth + 1)
            return array.astype(_DTYPES.get(array.dtype.kind, np.int64))
        if isinstance(item, Mapping):
            return {str(key)[:100]: convert(part, depth + 1) for key, part in item.items()}
        if isinstance(item, Iterable):
            return [convert(part, depth + 1) for part in item]
        if isinstance(item, BaseException):
            raise NotPlain(f"a {type(item).__name__}, which must be raised, not returned")
        raise NotPlain(f"an object of type {type(item).__name__}, not numbers or arrays")

    return convert(value, 0)


def encode(value: Any) -> Any:
    """Spell plain data, tuples and stand-ins in JSON's types."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, np.ndarray):
        kind = value.dtype.kind
        data = b2a_base64(value.astype(_DTYPES[kind], copy=False).tobytes(), newline=False)
        return {"array": [kind, value.shape, data.decode()]}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list):
        return [x if type(x) in SCALARS else encode(x) for x in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value))}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, StandIn):
        return {"stand_in": [value.name, value.source, encode(value.settings), value.records]}
    return value


def decode(data: Any, trusted: bool = False, depth: int = 0) -> Any:
    """Undo `encode`. Only trusted data may hold a stand-in, because that is code."""
    if depth > 4 * MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(data, list):
        return [x if type(x) in SCALARS else decode(x, trusted, depth + 1) for x in data]
    if not isinstance(data, dict):
        return data
    [(tag, body)] = data.items()
    if tag == "array":
        kind, shape, values = body
        array = np.frombuffer(a2b_base64(values), _DTYPES[kind]).reshape(shape).copy()
        if not array.size and math.prod(side or 1 for side in array.shape) > MAX_VALUES:
            raise ValueError("too large")  # an empty array can claim any number of rows
        return array
    body = decode(body, trusted, depth + 1)
    if tag == "tuple":
        return tuple(body)
    if tag == "dict":
        return dict(body)
    if tag == "stand_in" and trusted:
        return StandIn(*body)
    raise ValueError(f"unknown tag {tag!r}")
