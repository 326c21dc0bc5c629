"""The reference, with a note of each call that a check makes of it."""

from collections import Counter

import numpy as np

from svmkit.checks.check import Check, run_checks
from svmkit.grading.key import AnswerKey
from svmkit.model.outcome import Outcome, Runner
from svmkit.model.request import WHERE, Request
from svmkit.worker.steps import StepCounter

Calls = list[tuple[Request, Outcome]]  # of one check


class Recorder(Runner):
    """The reference. It notes each call, and counts what a solution's time goes by."""

    def __init__(self, key: AnswerKey, number: int) -> None:
        self.key, self.run, self._calls = key, key.run_reference(number), Calls()
        self.counts: Counter[tuple[str, str]] = Counter()

    def calls_of(self, check: Check) -> Calls:
        """Run a check, and return the calls that it has made."""
        self._calls = []
        run_checks([check], self, self.key.spec, self.key.extras)
        return self._calls

    def call(self, request: Request) -> Outcome:
        if request.task == WHERE:
            return Outcome()
        counter = StepCounter(self.run.builtins)
        with counter:
            outcome = self.run.call(request)
        size = sum(item.size for item in request.arguments if isinstance(item, np.ndarray))
        if self.key.spec.libraries:  # whose overhead outweighs small arrays
            size = 0
        measures = {"calls": 1, "lines": counter.lines, "data": counter.lines * (size + 100)}
        self.counts.update({(request.name, measure): n for measure, n in measures.items()})
        self._calls.append((request, outcome))
        return outcome
