"""Stop a top-level statement that takes too much time or memory, and tell the judge."""

import gc
from collections.abc import Callable
from typing import Any

from svmkit.model import limits
from svmkit.model.plan import TOO_LARGE, TOO_LATE, TOO_LONG, Plan
from svmkit.upload.program import Statement
from svmkit.worker.alarm import Alarm

SMALL = 2 * limits.MB  # Python takes memory in steps, so this much can fall to any statement


class Supervisor:
    """Runs the statements of one run within their limits."""

    def __init__(self, plan: Plan, send: Callable[[Any], None], memory: Callable[[], int]) -> None:
        """`send` takes a message to the judge, and `memory` gives the size of this process."""
        self.plan, self._send, self._memory = plan, send, memory
        self._finished = set(plan.finished)
        self._spent = 0.0
        self._size = memory()  # after the last statement
        self._kept = 0  # the part of that which statements have left, without imports
        self._running: list[dict[str, Any]] = []  # a statement can import a module of statements

    def run(self, number: int, statement: Statement, work: Callable[[], None]) -> bool:
        """Do the `work` of a statement, and say whether it came to an end. Then call `weigh`."""
        seconds, reason = self._seconds(number, statement), ""
        self._running.append({"at": number, "seconds": seconds})
        self._send(self._running[-1])
        try:
            with Alarm(seconds) as alarm:
                work()
        except MemoryError:
            reason = TOO_LARGE
        self._spent += alarm.spent
        if alarm.has_rung:
            reason = TOO_LATE if seconds == limits.LATE_SECONDS else TOO_LONG
        if reason:
            self._send({"stopped": number, "reason": reason})
        self._running.pop()
        if self._running:
            self._send(self._running[-1])
        return not reason

    def weigh(self, number: int, is_excused: bool, release: Callable[[], None]) -> None:
        """Count what a statement has left in memory. If that is too much, stop and `release` it."""
        most = max(limits.KEPT_MEMORY - self._kept, SMALL)
        if self._memory() - self._size > most:
            gc.collect()
        growth = self._memory() - self._size
        if growth > most and not is_excused:
            self._send({"stopped": number, "reason": TOO_LARGE})
            release()
            gc.collect()
        elif growth < 0 or not is_excused:
            self._kept = max(0, self._kept + growth)
        self._size = self._memory()

    def _seconds(self, number: int, statement: Statement) -> float:
        """One that has finished before gets more, so that later workers repeat the same run."""
        if number in self._finished:
            return 2 * self.plan.statement_seconds
        is_late = self._spent > self.plan.run_seconds and not statement.is_simple
        return limits.LATE_SECONDS if is_late else self.plan.statement_seconds
