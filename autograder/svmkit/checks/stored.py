"""Expected values, computed once for a build and not once for each student."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from svmkit.model.encoding import decode, encode

IN_A_FILE = "@"  # and its path, in place of a large value

_known: ContextVar[dict[str, str]] = ContextVar("known")


@contextlib.contextmanager
def remembering(known: dict[str, str]) -> Iterator[None]:
    """Have stored functions look their results up in `known`, and add new ones to it."""
    token = _known.set(known)
    try:
        yield
    finally:
        _known.reset(token)


def recall(name: str, args: Any, compute: Callable[[], Any]) -> Any:
    """What `compute` gives, which is called only if nothing is known for this name and `args`."""
    known = _known.get({})
    key = hashlib.sha256(json.dumps([name, encode(args)]).encode()).hexdigest()[:32]
    if key not in known:
        known[key] = json.dumps(encode(compute()))
    text = Path(known[key][1:]).read_bytes() if known[key].startswith(IN_A_FILE) else known[key]
    return decode(json.loads(text), trusted=True)


def stored(function: Callable) -> Callable:
    """Have a slow function be worked out once for a version, and not once for each student.

    Args:
        function: It takes and returns plain data. Import scikit-learn inside it, not above it.

    Example:
        @stored
        def best_slope(X, y):
            from sklearn.linear_model import LinearRegression

            return LinearRegression().fit(X, y).coef_
    """

    @functools.wraps(function)
    def remembered(*args: Any, **kwargs: Any) -> Any:
        name = f"{function.__module__}.{function.__qualname__}"
        return recall(name, (args, kwargs), lambda: function(*args, **kwargs))

    return remembered
