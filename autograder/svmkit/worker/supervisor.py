"""Stop a top-level statement that takes too much time or memory, and tell the judge."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from svmkit.model import limits
from svmkit.model.plan import TOO_LARGE, TOO_LATE, TOO_LONG, Plan
from svmkit.upload.program import Statement
from svmkit.worker.alarm import Alarm

NEAR = 0.4  # of a limit, which a slower machine would reach
SMALL = 2 * limits.MB  # Python takes memory in steps, so this much can fall to any statement


@dataclass
class Allowance:
    """A question's `seconds`, as far as they are left, and the statements that may use them."""

    statements: set[int]
    seconds: float


class Supervisor:
    """Runs the statements of one run within their limits."""

    def __init__(
        self,
        plan: Plan,
        allowances: list[Allowance],
        send: Callable[[Any], None],
        memory: Callable[[], int],
    ) -> None:
        """`send` takes a message to the judge, and `memory` gives the size of this process."""
        self.plan, self._allowances, self._send, self._memory = plan, allowances, send, memory
        self.slow: list[int] = []  # the statements that came near their limit
        self._finished = set(plan.finished)
        self._most = max((allowance.seconds for allowance in allowances), default=0)
        self._spent = 0.0
        self._size = memory()  # after the last statement
        self._kept = 0  # the part of that which statements have left, without imports
        self._running: list[dict[str, Any]] = []  # a statement can import a module of statements

    def run(
        self, number: int, statement: Statement, work: Callable[[], None], limit: float = 0
    ) -> bool:
        """Do the `work` of a statement, and say whether it came to an end. Then call `weigh`.

        With a `limit` of its own, it takes none of the run's time.
        """
        own = (allowance for allowance in self._allowances if number in allowance.statements)
        allowance = max(own, key=lambda one: one.seconds, default=Allowance(set(), 0))
        usual, reason = self._seconds(statement), ""
        seconds = usual + allowance.seconds
        if number in self._finished:  # it gets more, so that later workers repeat the same run
            seconds = 2 * (self.plan.statement_seconds + self._most)
        self._running.append({"at": number, "seconds": limit or seconds})
        self._send(self._running[-1])
        try:
            with Alarm(limit or seconds) as alarm:
                work()
        except MemoryError:
            reason = TOO_LARGE
        if alarm.has_rung:
            reason = TOO_LATE if seconds == limits.LATE_SECONDS else TOO_LONG
        if reason:
            self._spent += alarm.spent
            self._send({"stopped": number, "reason": reason, "seconds": limit or seconds})
        elif not limit:
            if allowance.statements and alarm.spent > NEAR * (usual + allowance.seconds):
                self.slow.append(number)
            drawn = min(max(alarm.spent - usual, 0), allowance.seconds)
            allowance.seconds -= drawn
            self._spent += alarm.spent - drawn
        self._running.pop()
        if self._running:
            self._send(self._running[-1])
        return not reason

    def weigh(self, number: int, is_excused: bool, release: Callable[[], None]) -> None:
        """Count what a statement has left in memory. If that is too much, stop and `release` it."""
        most = max(self.plan.kept_memory - self._kept, SMALL)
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

    def _seconds(self, statement: Statement) -> float:
        is_late = self._spent > self.plan.run_seconds and not statement.is_simple
        return limits.LATE_SECONDS if is_late else self.plan.statement_seconds
