"""A time limit for code that runs in this process."""

import _thread
import threading
from collections.abc import Sequence
from typing import Any

from svmkit.model.outcome import LIMIT, Outcome, Runner
from svmkit.model.spec import Spec

PATIENCE = 3  # a laptop's clock time, in multiples of the grader's CPU limit


class Timed:
    """A `Runner` that interrupts a call that takes far too long, as Ctrl-C would."""

    def __init__(self, runner: Runner, spec: Spec) -> None:
        self.runner, self.spec, self.uses = runner, spec, runner.uses
        self._stopped: set[str] = set()

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        if hung := self.spec.held_up_by(name, self.uses(name), self._stopped):
            return Outcome.not_run(hung)
        if threading.current_thread() is not threading.main_thread():
            return self.runner.call(name, args)
        seconds, rang = PATIENCE * self.spec.seconds(name), threading.Event()

        def ring() -> None:
            rang.set()
            _thread.interrupt_main()

        timer = threading.Timer(seconds, ring)
        try:
            timer.start()
            try:
                return self.runner.call(name, args)
            finally:
                timer.cancel()
                timer.join()
        except KeyboardInterrupt:
            if not rang.is_set():
                raise
        self._stopped.add(name)
        message = (
            f"It was stopped after {seconds:g} s, which is {PATIENCE} times the grader's limit. "
            "Is there a loop that never ends?"
        )
        return Outcome(problem=LIMIT, message=message)
