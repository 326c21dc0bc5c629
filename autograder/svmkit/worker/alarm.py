"""A time limit for code that runs in this process, on any system.

It counts CPU time and time asleep, but neither waiting for a CPU nor importing a library. It works
in the main thread only, and compiled code may ignore it, so the judge keeps a clock of its own.
"""

import _thread
import signal
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from svmkit.worker.errors import MISSING_NAMES, TimeUp

HAS_TIMER = hasattr(signal, "setitimer")  # which Windows has not
if HAS_TIMER:
    import resource

TICK = 0.01  # seconds
PAUSE = 0.25  # for code that has been stopped to clean up, before it is stopped again

_alarms: list["Alarm"] = []  # only the last one's time runs


class Alarm:
    """Ends the block of a `with` after `seconds`. Then `has_rung` is true."""

    def __init__(self, seconds: float, on_tick: Callable[[], None] = lambda: None) -> None:
        self.spent, self.has_rung = 0.0, False
        self._limit, self._on_tick = seconds, on_tick

    def __enter__(self) -> "Alarm":
        if threading.current_thread() is threading.main_thread():
            if _alarms:
                _alarms[-1].spent += _ticker.lap()
            else:
                _ticker.start()
            _alarms.append(self)
        return self

    def __exit__(self, kind: Any, *details: object) -> bool:
        if self in _alarms:
            self.spent += _ticker.lap()
            _alarms.remove(self)
            if not _alarms:
                _ticker.stop()
        return kind is TimeUp and self.has_rung

    def tick(self, frame: FrameType) -> None:
        """Count the time since the last tick, and stop the code in `frame` if it has had enough."""
        seconds = _ticker.lap()
        if _is_importing(frame):
            return
        self.spent += seconds
        self._on_tick()
        if self.spent > self._limit:
            self.has_rung, self._limit = True, self.spent + PAUSE
            raise TimeUp


def _on_signal(number: int, frame: FrameType | None) -> None:
    """Our own code is never stopped half way: its time is counted at the next tick."""
    module = str(frame.f_globals.get("__name__")) if frame else "svmkit."
    if frame and _alarms and not module.startswith(("svmkit.", "contextlib")):
        _alarms[-1].tick(frame)


def _is_importing(frame: FrameType | None) -> bool:
    """Whether a library is being imported, and not one of the student's own modules."""
    while frame and MISSING_NAMES not in frame.f_globals:
        if frame.f_code.co_name == "_find_and_load":
            return True
        frame = frame.f_back
    return False


class _Ticker:
    """Has `_on_signal` called at every tick, and says how much time was used in between."""

    def __init__(self) -> None:
        self._signal = signal.SIGALRM if HAS_TIMER else signal.SIGFPE  # which is only mimed
        self._is_on = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self._last = _readings()
        self._handler = signal.signal(self._signal, _on_signal)
        if HAS_TIMER:
            self._timer = signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
            return
        self._is_on.set()
        if not self._thread:
            self._thread = threading.Thread(target=self._mime, daemon=True)
            self._thread.start()

    def stop(self) -> None:
        if HAS_TIMER:
            signal.setitimer(signal.ITIMER_REAL, *self._timer)
            signal.signal(self._signal, self._handler or signal.SIG_IGN)
        self._is_on.clear()

    def _mime(self) -> None:
        """Do in a thread what the timer would."""
        while self._is_on.wait():
            _thread.interrupt_main(self._signal)
            time.sleep(TICK)

    def lap(self) -> float:
        """The seconds used since the last call."""
        now = _readings()
        cpu, wall, sleeps = (new - old for new, old in zip(now, self._last, strict=True))
        self._last = now
        was_asleep = sleeps > 0 and cpu < wall / 10
        return min(wall, 25 * TICK) if was_asleep else cpu


def _readings() -> tuple[float, float, float]:
    """CPU time, clock time, and a count that rises whenever this process may have slept."""
    now = time.monotonic()
    sleeps = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw if HAS_TIMER else now
    return time.process_time(), now, sleeps


_ticker = _Ticker()
