"""Run one function's public checks on a workbench, and count how far they get."""

from dataclasses import dataclass, field
from typing import Any

from svmkit.checks.check import Check
from svmkit.checks.diagnosis import alike, sketch
from svmkit.checks.expect import tallying
from svmkit.checks.lines.workbench import Trail, Workbench
from svmkit.checks.student import Student
from svmkit.model.outcome import LIMIT, RAISED, Outcome
from svmkit.model.plain import decode
from svmkit.model.spec import Spec

FIRST_CAP = 400_000  # steps, for a check on the student's code as it is
CHEAP = 6_000  # a check that takes more is run only to confirm an edit
CALL = 40  # what the running of a check costs for each call, in steps


@dataclass
class Trial:
    """One run of one check."""

    passed: bool
    agreed: list[bool]  # for each comparison that it made
    outcomes: list[Outcome]
    steps: int
    trails: list[Trail] = field(default_factory=list)

    @property
    def problem(self) -> str:
        return self.outcomes[-1].problem if self.outcomes and not self.passed else ""


class Trials:
    def __init__(self, name: str, checks: list[Check], bench: Workbench, spec: Spec) -> None:
        self.name, self.bench, self.spec = name, bench, spec
        self.first: dict[str, Trial] = {}
        for check in checks:
            bench.trails = []
            self.first[check.name] = self.run(check, goes_on=True)
            self.first[check.name].trails, bench.trails = bench.trails, None
            if self.first[check.name].problem == LIMIT:
                break
        ran = [check for check in checks if check.name in self.first]
        self.checks = sorted(
            ran, key=lambda c: (self.first[c.name].passed, self.first[c.name].steps)
        )
        self.cheap = [check for check in self.checks if self.first[check.name].steps <= CHEAP]
        probes = spec.probes.get(name, {"args": [], "wrong": []})
        self._probes = [decode(args, trusted=True) for args in probes["args"]]
        self._known = [wrong for _, wrong in probes["wrong"]]

    def run(self, check: Check, goes_on: bool = False) -> Trial:
        """With `goes_on`, a comparison that fails does not end the check."""
        bench, student, before = self.bench, Student(self.bench, self.spec), self.bench.steps
        first = self.first.get(check.name)
        is_measured = first and first.problem not in (LIMIT, RAISED)
        cap = FIRST_CAP if not first else 3 * first.steps + (CHEAP if is_measured else 10 * CHEAP)
        bench.cap, ended = before + cap, True
        with tallying(goes_on) as agreed:
            try:
                check.function(student)
            except Exception:
                ended = False
        outcomes = [call.outcome for call in student._calls]
        bench.steps += CALL * len(outcomes)
        passed = (
            ended and not (goes_on and False in agreed) and not any(o.changed for o in outcomes)
        )
        return Trial(passed, agreed, outcomes, bench.steps - before)

    def all_pass(self, but: Check | None = None) -> bool:
        return all(self.run(check).passed for check in self.checks if check is not but)

    def marks(self, trials: dict[str, Trial] | None = None) -> set[tuple[str, int]]:
        """The cheap checks that pass now, and the comparisons in them that agree."""
        found = set()
        for check in self.cheap:
            trial = trials[check.name] if trials else self.run(check, goes_on=True)
            found |= {(check.name, at) for at, agrees in enumerate(trial.agreed) if agrees}
            found |= {(check.name, -1)} if trial.passed else set()
        return found

    def is_a_known_mistake(self) -> bool:
        """Whether the function now returns just what an entry of mistakes.py does."""
        known: list[Any] = self._known
        for at, args in enumerate(self._probes):
            self.bench.steps += CALL
            self.bench.cap = self.bench.steps + CHEAP
            seen = sketch(self.bench.call(self.name, args))
            if not (known := [wrong for wrong in known if alike(seen, wrong[at])]):
                return False
        return bool(known)
