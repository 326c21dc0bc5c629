"""Count the work that student code does. Unlike time, a count is the same on every machine."""

import sys
from types import FrameType
from typing import Any

from svmkit.worker import alarm
from svmkit.worker.errors import TimeUp

CALL = 3  # the steps that any call of a function counts for
IMPORT = 100_000  # by which the cap is raised for an import


class StepCounter:
    """Counts within a `with`, and raises `TimeUp` in the code once `steps` is above `cap`."""

    def __init__(self, own_builtins: dict[str, Any]) -> None:
        """The program's code is known by its `own_builtins`. Only its lines count."""
        self.steps = self.lines = 0
        self.cap = sys.maxsize
        self.line_weight = 1  # in steps
        self.tracer: Any = self.count  # a subclass may look at each line before it counts it
        self._builtins = own_builtins

    def __enter__(self) -> None:
        self._outer = sys.gettrace()
        sys.settrace(self._on_call)

    def __exit__(self, *details: object) -> None:
        sys.settrace(self._outer)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_builtins is self._builtins:
            self.steps += CALL
            return self.tracer
        if frame.f_globals is not vars(alarm):  # which runs by the clock
            self.steps += CALL
        if frame.f_code.co_name == "_find_and_load":
            self.cap += IMPORT
        return None

    def count(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Python calls this for each line, return and exception in the program's code."""
        self.lines += 1
        self.steps += self.line_weight
        if self.steps > self.cap:
            raise TimeUp
        return self.count
