"""Values in JSON's types, to cross between processes. They are never pickled."""

import io
import math
import sys
from binascii import a2b_base64, b2a_base64
from typing import Any

import numpy as np

from svmkit.model.plain import DTYPES, MAX_DEPTH, MAX_VALUES, SCALARS, Handle, Table
from svmkit.model.standin import StandIn

_PLAIN_DTYPES = set(DTYPES.values())


def encode(value: Any) -> Any:
    """Spell plain data, or what a check passes as an argument."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, np.ndarray):
        return _encode_array(value)
    if isinstance(value, np.generic | complex):
        scalar = np.asarray(value)
        return {"scalar": encode(scalar)} if scalar.dtype.kind in "cMmSV" else scalar.item()
    if isinstance(value, list):
        return [item if type(item) in SCALARS else encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value))}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, set | frozenset):
        return {type(value).__name__: encode(sorted(value, key=repr))}
    for tag, kind in (("table", Table), ("handle", Handle), ("stand_in", StandIn)):
        if isinstance(value, kind):
            return {tag: encode(list(vars(value).values()))}
    return _encode_unusual(value)


def _encode_array(array: np.ndarray) -> Any:
    if array.dtype.str in _PLAIN_DTYPES:
        data = b2a_base64(array.tobytes(), newline=False)
        return {"array": [array.dtype.str, array.shape, data.decode()]}
    if array.dtype.kind in "OT":
        return {"objects": [encode(array.ravel().tolist()), array.shape]}
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return {"npy": b2a_base64(file.getvalue(), newline=False).decode()}


def _encode_unusual(value: Any) -> Any:
    if isinstance(value, range):
        return {"range": [value.start, value.stop, value.step]}
    if hasattr(value, "to_numpy") and not hasattr(value, "__len__"):  # a Timestamp
        return encode(value.to_numpy())
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
        columns = [value] if value.ndim == 1 else [column for _, column in value.items()]
        labels = value.name if value.ndim == 1 else _labels(value.columns)
        parts = [value.ndim, _labels(value.index), labels, list(map(_column, columns))]
        return {"pandas": encode(parts)}
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, int | float | str):
        return value
    raise TypeError(f"a {type(value).__name__} cannot be passed to student code; see stand_in")


def _labels(index: Any) -> list[Any]:
    return [index.tolist(), list(index.names)]


def _column(series: Any) -> list[Any]:
    if isinstance(series.dtype, np.dtype):
        return [series.to_numpy(), str(series.dtype)]
    if series.dtype == "category":
        return [series.tolist(), [series.cat.categories.tolist(), series.cat.ordered]]
    return [series.tolist(), str(series.dtype)]


def decode(data: Any, trusted: bool = False, depth: int = 0) -> Any:
    """Undo `encode`. What is not trusted can only be plain data."""
    if depth > 4 * MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(data, list):
        return [x if type(x) in SCALARS else decode(x, trusted, depth + 1) for x in data]
    if not isinstance(data, dict):
        return data
    [(tag, body)] = data.items()
    if tag == "array":
        return _decode_array(*body)
    make = _PLAIN.get(tag) or (_TRUSTED.get(tag) if trusted else None)
    if make is None:
        raise ValueError(f"unknown tag {tag!r}")
    return make(decode(body, trusted, depth + 1))


def _decode_array(dtype: str, shape: list[int], values: str) -> np.ndarray:
    if dtype not in _PLAIN_DTYPES:
        raise ValueError(f"unknown type {dtype!r}")
    array = np.frombuffer(a2b_base64(values), dtype).reshape(shape).copy()
    if not array.size and math.prod(side or 1 for side in array.shape) > MAX_VALUES:
        raise ValueError("too large")  # an empty array can claim any number of rows
    return array


def _decode_objects(body: list[Any]) -> np.ndarray:
    items, shape = body
    return np.fromiter(items, object, len(items)).reshape(shape)


def _decode_pandas(body: list[Any]) -> Any:
    import pandas as pd

    def labels(values: list[Any], names: list[Any]) -> Any:
        is_usual = values == list(range(len(values))) and names == [None]
        return pd.RangeIndex(len(values)) if is_usual else pd.Index(values).set_names(names)

    def column(values: Any, dtype: Any) -> Any:
        return pd.Series(values, dtype=dtype if type(dtype) is str else pd.CategoricalDtype(*dtype))

    dimensions, index, columns, data = body
    if dimensions == 1:
        return column(*data[0]).set_axis(labels(*index)).rename(columns)
    frame = pd.DataFrame(dict(enumerate(column(*one) for one in data)), range(len(index[0])))
    return frame.set_axis(labels(*index)).set_axis(labels(*columns), axis=1)


_PLAIN: dict[str, Any] = {
    "tuple": tuple,
    "dict": dict,
    "set": set,
    "frozenset": frozenset,
    "scalar": lambda array: array[()],
    "table": lambda body: Table(*body),
    "handle": lambda body: Handle(*body),
}
_TRUSTED: dict[str, Any] = {
    "stand_in": lambda body: StandIn(*body),
    "range": lambda body: range(*body),
    "objects": _decode_objects,
    "npy": lambda text: np.load(io.BytesIO(a2b_base64(text)), allow_pickle=False),
    "pandas": _decode_pandas,
}
