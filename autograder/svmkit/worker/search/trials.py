"""Run one function's public checks on a workbench, and count how far they get."""

from dataclasses import dataclass, field

from svmkit.checks.check import Check
from svmkit.checks.expect import tallying
from svmkit.checks.failure import Failure
from svmkit.checks.responses import alike, response
from svmkit.checks.student import Student
from svmkit.model.outcome import LIMIT, RAISED, Outcome
from svmkit.model.spec import Spec
from svmkit.worker.search.workbench import Trail, Workbench

PASSED = "passed"

CHEAP = 15_000  # steps. A check that takes more is run only to confirm an edit
CHEAP_WITH_LIBRARIES = 500_000  # where one call of a library takes more than that
LONG = 300_000  # after which a check that ran out of time is taken to be endless
CALL = 60  # what the running of a check costs for each call, in steps


@dataclass
class Trial:
    """One run of one check."""

    passed: bool
    agreed: list[bool]  # for each comparison that it made
    outcomes: list[Outcome]
    steps: int
    trails: list[Trail] = field(default_factory=list)
    message: str = ""  # of the check's failure
    calls: int | None = None  # that it had made by its first comparison that failed

    @property
    def problem(self) -> str:
        return self.outcomes[-1].problem if self.outcomes and not self.passed else ""

    def could_be(self, verdict: str) -> bool:
        """Whether this may be the failure that the judge saw, or the pass."""
        if self.problem and self.outcomes[-1].error == "NameError" and False not in self.agreed:
            return verdict == RAISED  # a notebook may have a variable that is missing here
        return verdict == PASSED or not self.passed


class Trials:
    """The runs of one function's public checks: first as it is, and then with edits."""

    def __init__(self, name: str, verdicts: dict[Check, str], bench: Workbench, spec: Spec) -> None:
        """`verdicts` has PASSED for each check that the judge saw pass, or else its problem."""
        self.name, self.bench, self.spec = name, bench, spec
        self.first: dict[str, Trial] = {}
        self.is_endless = LIMIT in verdicts.values()
        self._long: set[str] = set()
        self.cheap_steps = cheap = CHEAP_WITH_LIBRARIES if spec.libraries else CHEAP
        checks = [c for c, verdict in verdicts.items() if verdict == LIMIT][:1] or list(verdicts)
        for check in checks:
            bench.trails = []
            trial = self._run(check, max(LONG, cheap) if self.is_endless else cheap, goes_on=True)
            trial.trails, bench.trails = bench.trails, None
            if trial.problem == LIMIT and not self.is_endless:
                self._long.add(check.name)
                trial = Trial(verdicts[check] == PASSED, [], [], LONG, trial.trails)
            self.first[check.name] = trial
        self.agrees_with_judge = all(self.first[c.name].could_be(verdicts[c]) for c in checks)
        self.checks = sorted(
            checks, key=lambda c: (self.first[c.name].passed, self.first[c.name].steps)
        )
        self.cheap = [check for check in self.checks if check.name not in self._long]
        self._responses = spec.responses.get(name) or {"requests": [], "wrong": []}

    def run(self, check: Check, goes_on: bool = False, is_brief: bool = False) -> Trial:
        """With `goes_on`, a comparison that fails does not end the check."""
        first = self.first[check.name]
        if is_brief and check.name in self._long:  # a mended version may be much quicker
            return self._run(check, CHEAP, goes_on)
        return self._run(check, 3 * first.steps + CHEAP * (4 if first.problem else 1), goes_on)

    def _run(self, check: Check, cap: int, goes_on: bool) -> Trial:
        bench, student, before = (
            self.bench,
            Student(self.bench, self.spec, check.question),
            self.bench.steps,
        )
        bench.cap, ended, message = before + cap, True, ""
        counts: list[int] = []
        with tallying(goes_on, lambda: counts.append(len(student._calls))) as agreed:
            try:
                check.function(student)
            except Exception as error:
                ended, message = False, error.message if isinstance(error, Failure) else ""
        outcomes = [call.outcome for call in student._calls]
        bench.steps += CALL * len(outcomes)
        passed = (
            ended and not (goes_on and False in agreed) and not any(o.changed for o in outcomes)
        )
        return Trial(
            passed,
            agreed,
            outcomes,
            bench.steps - before,
            message=message,
            calls=min(counts, default=None),
        )

    def marks(self, trials: dict[str, Trial]) -> set[tuple[str, int]]:
        """The checks that pass, and the comparisons in them that agree."""
        found = {(name, -1) for name, trial in trials.items() if trial.passed}
        return found | {(n, at) for n, t in trials.items() for at, ok in enumerate(t.agreed) if ok}

    def mended(self, before: set[tuple[str, int]]) -> int:
        """How many more marks the cheap checks give now; 0 if they give any less."""
        gained = 0
        for check in self.cheap:
            had = {mark for mark in before if mark[0] == check.name}
            has = self.marks({check.name: self.run(check, goes_on=True)})
            if not has >= had:
                return 0
            gained += len(has - had)
        return gained

    def is_a_known_mistake(self) -> bool:
        """Whether the function now returns just what an entry of mistakes.py does."""
        known = [wrong for _, wrong in self._responses["wrong"]]
        for at, requests in enumerate(self._responses["requests"]):
            self.bench.steps += CALL
            self.bench.cap = self.bench.steps + self.cheap_steps
            seen = response(self.name, requests, self.bench, self._responses["labels"])[0]
            if not (known := [wrong for wrong in known if alike(seen, wrong[at])]):
                return False
        return bool(known)
