"""A function that a check passes to student code. It travels as source text."""

import functools
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np


@dataclass
class StandIn:
    """What `@stand_in` makes of a function."""

    name: str
    source: str
    settings: dict[str, Any] = field(default_factory=dict)
    records: bool = False  # whether a call notes the arguments that it gets
    is_made: bool = False  # the student gets what it returns, not the function

    @property
    def function(self) -> Callable:
        return _define(self.name, self.source)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs, **self.settings)

    def using(self, **settings: Any) -> "StandIn":
        """The same function, with these keyword arguments fixed."""
        return replace(self, settings=settings)

    def made(self, **settings: Any) -> "StandIn":
        """What the function returns, made beside the student's code: an estimator, say."""
        return replace(self, settings=settings, is_made=True)


def stand_in(function: Callable) -> StandIn:
    """Make a function fit to be passed to student code, as a trainer or a model is.

    Args:
        function: It may use no global name but `np`, and may import inside. Its docstring
            completes the sentence "Here `name` ...", which a failure shows.

    Example:
        @stand_in
        def train(X, y, slope=1):
            "returns the same line for any data."
            return np.array([slope]), 0

        student.cross_validate(train.using(slope=2), X, y)
    """
    source = textwrap.dedent(inspect.getsource(function))
    return StandIn(function.__name__, source[source.index("def ") :])


@functools.cache
def _define(name: str, source: str) -> Callable:
    namespace: dict[str, Any] = {"np": np, "__name__": "stand_in"}
    exec(compile(source, "<frozen stand-in>", "exec"), namespace)
    return namespace[name]
