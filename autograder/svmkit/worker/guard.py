"""Stop a top-level statement as soon as it proves to be an experiment."""

import importlib
import sys
import threading
import time
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, TypeVar

MAX_STEPS = 5_000  # lines of the student's, and calls within libraries

TOO_LONG = "It takes too many steps, so it counts as an experiment."
WAITS = "It waits, so it counts as an experiment."
DRAWS = "It draws, so it counts as an experiment."

Function = TypeVar("Function", bound=Callable)

_IMPORTING = vars(importlib._bootstrap)["_find_and_load"].__code__
_SIGNS: dict[CodeType, str] = {
    threading.Thread.start.__code__: WAITS,
    threading.Condition.wait.__code__: WAITS,
}
_sleep = time.sleep


class Stop(BaseException):
    """No `except` of the student's catches this; see translate.py."""


def sign_of_experiment(reason: str) -> Callable[[Function], Function]:
    """A guarded statement is stopped when it calls this function."""

    def register(function: Function) -> Function:
        _SIGNS[function.__code__] = reason
        return function

    return register


@sign_of_experiment(WAITS)
def sleep(seconds: float) -> None:
    _sleep(seconds)


@sign_of_experiment("It asks for input, so it counts as an experiment.")
def ask(prompt: object = "") -> str:
    raise EOFError("there is nobody to ask")


class Guard:
    """Watches the code in a `with`, unless it is off. `reason` says why it stopped it."""

    def __init__(self, is_on: bool, students_builtins: dict[str, Any]) -> None:
        self.reason = ""
        self._is_on, self._builtins = is_on, students_builtins
        self._steps, self._is_importing = 0, False

    def __enter__(self) -> "Guard":
        self._outer = sys.gettrace()
        sys.settrace(self._on_call if self._is_on else None)
        return self

    def __exit__(self, *details: object) -> None:
        sys.settrace(self._outer)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self._is_importing or frame.f_code is Guard.__exit__.__code__:
            return None
        if frame.f_code is _IMPORTING:
            self._is_importing, frame.f_trace_lines = True, False
            return self._on_import
        if frame.f_code in _SIGNS:
            self._stop(_SIGNS[frame.f_code])
        if str(frame.f_globals.get("__name__")).startswith("matplotlib"):
            self._stop(DRAWS)
        self._on_step(frame, event, argument)
        return self._on_step if frame.f_builtins is self._builtins else None

    def _on_import(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._is_importing = event != "return"
        return self._on_import

    def _on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._steps += 1
        if self._steps > MAX_STEPS:
            self._stop(TOO_LONG)
        return self._on_step

    def _stop(self, reason: str) -> None:
        self.reason = reason
        raise Stop
