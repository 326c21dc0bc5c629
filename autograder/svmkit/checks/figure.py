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
    """Show a picture in the notebook if the block of this `with` finds a wrong value.

    Args:
        draw: Is given matplotlib's Axes, and draws on it. Students get its code.

    Example:
        with figure(lambda ax: ax.plot(x, got, x, wanted)):
            expect(got, wanted)
    """
    try:
        yield
    except Failure as failure:
        if not failure.problem:
            _wanted.get([]).append(draw)
        raise


@contextlib.contextmanager
def collecting() -> Iterator[list[Draw]]:
    """Within this, the drawings of failures are added to the list that it gives."""
    found: list[Draw] = []
    token = _wanted.set(found)
    try:
        yield found
    finally:
        _wanted.reset(token)
