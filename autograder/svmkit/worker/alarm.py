"""A time limit for code that runs in this process. It interrupts as Ctrl-C would."""

import _thread
import contextlib
import functools
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from svmkit.model.errors import OutOfTime

TICK = 0.05


@dataclass
class _Alarm:
    seconds: float
    on_tick: Callable[[], None]
    has_rung: bool = False


_alarms: list[_Alarm] = []
_lock = threading.Lock()


@contextlib.contextmanager
def time_limit(seconds: float, on_tick: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Raise `OutOfTime` after this long by the clock, not counting imports."""
    alarm = _Alarm(seconds, on_tick)
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    _start_watching()
    try:
        _alarms.append(alarm)
        try:
            yield
        finally:
            with _lock:
                _alarms.pop()
    except KeyboardInterrupt as interrupt:
        if alarm.has_rung:
            raise OutOfTime from interrupt
        raise


@functools.cache
def _start_watching() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    main = threading.main_thread().ident or 0
    while True:
        began = time.monotonic()
        threading.Event().wait(TICK)
        with _lock:
            if not _alarms or _is_importing(main):
                continue
            alarm = _alarms[-1]
            alarm.seconds -= time.monotonic() - began
            alarm.on_tick()
            if alarm.seconds <= 0:
                alarm.has_rung, alarm.seconds = True, 1  # and again, if it is caught
                if hasattr(signal, "pthread_kill"):
                    signal.pthread_kill(main, signal.SIGINT)  # this also ends a sleep
                else:
                    _thread.interrupt_main()


def _is_importing(thread: int) -> bool:
    """Whether a library is being imported, in which the student's own code has no part."""
    frame = sys._current_frames().get(thread)
    while frame and "__not_loaded__" not in frame.f_globals:
        if frame.f_code.co_name == "_find_and_load":
            return True
        frame = frame.f_back
    return False
