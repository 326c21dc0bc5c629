"""Judge the same results only once for a class.

A check's verdict follows from what the student's code returns, and correct solutions often return
the very same bytes. So each student's code gets the calls that the check has made before. While
the replies are those of someone who passed, the check itself need not run. At the first that is
not, it runs, on the replies so far. Either way the student's code gets the same calls.
"""

import hashlib
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from svmkit.checks.call import RAISED, Outcome
from svmkit.checks.check import Check, Extras, Verdict, run_check
from svmkit.checks.reach import reach
from svmkit.checks.result import CheckResult
from svmkit.checks.spec import Spec
from svmkit.sandbox.worker import Reply, Worker, request

MAX_REMEMBERED = 4_000_000  # bytes of requests. Past that, it starts afresh.

_CLOCKS = {"time", "timeit", "datetime"}  # with these, a check can see more than the results


@dataclass
class _Exchange:
    name: str
    request: bytes
    reply: Reply

    def after(self, history: bytes) -> bytes:
        """A digest of all that a check has asked and heard, up to and with this."""
        heard = self.reply if isinstance(self.reply, bytes) else b""
        return hashlib.sha256(history + self.request + heard).digest()


class Replay:
    """What each check of one assignment did next after each history, on the way to a pass."""

    def __init__(self) -> None:
        self._next: dict[bytes, tuple[str, bytes] | CheckResult] = {}
        self._size = 0

    def run_check(self, check: Check, worker: Worker, spec: Spec, extras: Extras) -> Verdict:
        history, made = _start(check), []
        while isinstance(step := self._next.get(history), tuple):
            made.append(_Exchange(*step, worker.exchange(*step)))
            history = made[-1].after(history)
        if step:
            return replace(step), None
        tape = _Tape(worker, made)
        result, changed = run_check(check, tape, spec, extras)
        if result.passed and not changed and tape.is_sound:
            self._remember(check, tape.exchanges, replace(result))
        return result, changed

    def _remember(self, check: Check, exchanges: list[_Exchange], result: CheckResult) -> None:
        if self._size > MAX_REMEMBERED:
            self._next, self._size = {}, 0
        history = _start(check)
        if history not in self._next and reach(check.function)[1] & _CLOCKS:
            return
        for exchange in exchanges:
            self._next[history] = exchange.name, exchange.request
            self._size += len(exchange.request)
            history = exchange.after(history)
        self._next[history] = result


def _start(check: Check) -> bytes:
    return id(check).to_bytes(32, "big")  # a public and a hidden check may share a name


class _Tape:
    """A `Runner` that answers from the exchanges `made` already, and then from the worker."""

    def __init__(self, worker: Worker, made: list[_Exchange]) -> None:
        self._worker, self._made, self.uses = worker, deque(made), worker.uses
        self.exchanges: list[_Exchange] = []
        self.is_sound = True  # every call returned or raised

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        asked = request(name, args)
        if self._made and self._made[0].request == asked:
            exchange = self._made.popleft()
        else:
            self._made.clear()
            exchange = _Exchange(name, asked, self._worker.exchange(name, asked))
        self.exchanges.append(exchange)
        outcome = self._worker.read(name, args, exchange.reply)
        self.is_sound &= outcome.problem in ("", RAISED)
        return outcome
