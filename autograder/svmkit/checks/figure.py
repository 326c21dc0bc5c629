"""A picture that goes with a failure. It is drawn in a notebook only."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from svmkit.checks.failure import Failure

Draw = Callable[[Any], None]  # is given matplotlib's Axes

_wanted: ContextVar[list[Draw]] = ContextVar("figures")


@contextlib.contextmanager
def figure(draw: Draw) -> Iterator[None]:
    """If the block finds a wrong value, a notebook shows what `draw(ax)` draws."""
    try:
        yield
    except Failure as failure:
        if not failure.problem:
            _wanted.get([]).append(draw)
        raise


@contextlib.contextmanager
def collecting() -> Iterator[list[Draw]]:
    found: list[Draw] = []
    token = _wanted.set(found)
    try:
        yield found
    finally:
        _wanted.reset(token)
