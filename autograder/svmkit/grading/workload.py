"""How much longer all of a function's checks take than its public ones, which students time."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmkit.checks.check import run_checks
from svmkit.checks.stored import remembering
from svmkit.grading.judge import hidden_checks, run_hidden
from svmkit.grading.key import AnswerKey
from svmkit.model.outcome import Outcome
from svmkit.submission.loaded import Loaded
from svmkit.submission.plan import Plan


class _Counting(Loaded):
    """The reference. A solution's time goes by its calls, its lines, or those and its data."""

    def __init__(self, key: AnswerKey) -> None:
        super().__init__(key.reference, key.spec, Plan(is_fixed=True))
        self.counts: Counter[tuple[str, str]] = Counter()

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        lines, outer = 0, sys.gettrace()

        def count(frame: Any, event: str, argument: Any) -> Any:
            nonlocal lines
            lines += event == "line"
            return count if "__not_loaded__" in frame.f_globals else None

        sys.settrace(count)
        try:
            return super().call(name, args)
        finally:
            sys.settrace(outer)
            size = sum(arg.size for arg in args if isinstance(arg, np.ndarray))
            self.counts.update({(name, "calls"): 1, (name, "lines"): lines})
            self.counts[name, "data"] += lines * (size + 100)


def workload(key: AnswerKey) -> dict[str, float]:
    """Counted, not timed, so that every build gives the same."""
    reference = _Counting(key)
    graded = [question.number for question in key.spec.graded]
    run_checks([c for c in key.assignment.public if c.question in graded], reference, key.spec)
    public = reference.counts.copy()
    with remembering(key.known):
        for number in graded:
            run_hidden(key, hidden_checks(key, number), reference)
    ratios: dict[str, float] = {}
    for (name, measure), count in public.items():
        if count and name in key.spec.functions:
            ratio = reference.counts[name, measure] / count
            ratios[name] = max(ratios.get(name, 1), float(f"{ratio:.2g}"))
    return ratios
