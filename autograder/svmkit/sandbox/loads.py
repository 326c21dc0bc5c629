"""Settle which statements of a program run. All of that is done before a hidden input exists."""

from dataclasses import dataclass, field

from svmkit.model.errors import OutOfTime
from svmkit.sandbox.launcher import Attempt, Launcher
from svmkit.worker.plan import Plan, Setback

LOAD_SECONDS = 10  # for settling all the loads of one submission

_NO_TIME = Setback("It takes too long, so it counts as an experiment.")
_NO_ROOM = Setback("The experiments hold too much memory, or too many threads or files.")


@dataclass(eq=False)
class Load:
    plan: Plan
    rescued: set[int] = field(default_factory=set)
    lost: set[int] = field(default_factory=set)  # statements that a clock or a crash ended
    unfinished: set[int] = field(default_factory=set)  # those that were let run, and failed
    seconds: float = 0  # that it takes
    failure: str = ""  # why it could not be finished


class Loads:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._program = launcher, launcher.program
        self._left = float(LOAD_SECONDS)
        self._others: dict[tuple[bool, bool], Load] = {}
        self._slow = {n for n, s in enumerate(self._program.statements) if not s.is_quick}
        self.first = self._settle(Plan())

    def others(self, name: str) -> list[tuple[bool, bool]]:
        """The loads that could give `name` another meaning than the first does; see `other`."""
        influences = self._program.influencing([name])
        is_answer, found = name in self._launcher.spec.answers, []
        if influences & self.first.plan.skipped.keys():
            found.append((is_answer, True))
        if (influences & self.first.rescued or self._ending_cells(name)) and not is_answer:
            found.append((is_answer, False))
        return found

    def other(self, for_answers: bool, rescues: bool) -> Load:
        """A load in which all runs that the answers, or the functions, could depend on."""
        if (for_answers, rescues) not in self._others:
            spec = self._launcher.spec
            free = self._program.influencing(spec.answers if for_answers else spec.functions)
            if not rescues:
                free = free.union(*map(self._ending_cells, spec.functions))
            skipped = {n: why for n, why in self.first.plan.skipped.items() if n not in free}
            self._others[for_answers, rescues] = self._settle(Plan(skipped, sorted(free), rescues))
        return self._others[for_answers, rescues]

    def _ending_cells(self, name: str) -> set[int]:
        """Stopped statements that, if they raise, keep a later one from replacing earlier work."""
        statements, bound, found = self._program.statements, set[str](), set()
        for number in self._program.influences.get(name, ()):
            later = statements[number]
            if later.cell >= 0 and not later.imports and bound.intersection(later.binds):
                found |= self.first.plan.skipped.keys() & range(later.cell, number)
            bound.update(() if later.is_stub else later.binds)
        return found

    def _settle(self, plan: Plan) -> Load:
        """Load until what is stopped stays the same, and has left no trace that could matter."""
        launcher, load = self._launcher, Load(plan)
        while True:
            before, known = launcher.spent, len(plan.skipped)
            attempt = launcher.launch(plan, max(self._left, 1))
            self._left -= launcher.spent - before
            if attempt.loss:
                self._skip_after_loss(attempt, load)
                if len(plan.skipped) == known:
                    load.failure = f"Your file could not be loaded. {attempt.loss}"
                    return load
            elif self._is_settled(attempt, plan):
                plan.is_fixed, launcher.owner = True, load
                load.unfinished = attempt.unfinished
                load.rescued, load.seconds = attempt.rescued, launcher.spent - before
                return load

    def _skip_after_loss(self, attempt: Attempt, load: Load) -> None:
        """Go without the statement that ended the worker, and without experiments after it."""
        last, unbegun = set(attempt.begun[-1:]), self._slow - set(attempt.begun)
        is_slow = isinstance(attempt.loss, OutOfTime)
        setback = _NO_TIME if is_slow else Setback(str(attempt.loss))
        later = unbegun - self._launcher.matter if self._left > 0 else unbegun
        load.lost |= last | later
        load.plan.skipped |= dict.fromkeys(later, _NO_TIME) | dict.fromkeys(last, setback)

    def _is_settled(self, attempt: Attempt, plan: Plan) -> bool:
        matter, statements = self._launcher.matter, self._program.statements
        stopped = attempt.stopped.keys() - plan.skipped.keys()
        plan.skipped |= attempt.stopped
        experiments = self._slow - matter - plan.skipped.keys()
        if self._left <= 0:
            return True
        if not self._launcher.was_clean and (experiments or stopped):
            plan.skipped |= dict.fromkeys(experiments, _NO_ROOM)
            return False
        return not any(statements[number].acts for number in stopped & matter)
