"""A program as a `Runner`: each call goes to a worker with the right load, within its time."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from svmkit.model.encoding import decode
from svmkit.model.errors import OutOfTime, Stopped
from svmkit.model.outcome import BLANK, LIMIT, MISPLACED, PROBLEMS, Outcome, Runner
from svmkit.model.plain import NotPlain, plain
from svmkit.model.request import CALL, Request
from svmkit.model.result import CheckResult
from svmkit.model.show import clean
from svmkit.model.spec import MOST_SECONDS, Spec, top
from svmkit.sandbox.launcher import GARBLED, Launcher, NeedsLibraries, Start
from svmkit.sandbox.loads import LOAD_SECONDS, Load, Loads
from svmkit.upload.program import Program, Statement

RETRY_SHARE = 0.5  # of a function's time limit, for a try with stand-ins
SPARE_SECONDS = 4  # at least this is left for those tries


class Session(Runner):
    """Use it in a `with`."""

    def __init__(self, program: Program, spec: Spec, start: Start) -> None:
        self.program, self.spec = program, spec
        self.launcher = Launcher(program, spec, start)
        self.spent: dict[tuple[Load, str], float] = defaultdict(float)
        self.looks: list[str] = []  # what a clock has decided
        self._unfinished: dict[str, Statement] = {}  # by the name that may depend on it
        self.taken: dict[str, Load] = {}
        self.rivals: dict[str, list[Load]] = defaultdict(list)  # as good, by the public checks
        self._history: list[Request] = []  # of this check's objects, should a worker be replaced
        self._hung: dict[Load, set[str]] = defaultdict(set)
        self._answers: dict[str, Outcome] = {}
        self._has_history: object = None  # the worker that has seen all of it
        self._reference: Program | None = None
        self._share, self._last = 1.0, ""
        limits = sum(map(spec.seconds, spec.question_of))
        self._ceiling = max(limits, MOST_SECONDS) + LOAD_SECONDS + SPARE_SECONDS

    def __enter__(self) -> "Session":
        try:
            if self.program.file:
                self._settle()
        except BaseException:
            self.launcher.close()
            raise
        return self

    def __exit__(self, *details: object) -> None:
        self.launcher.close()

    def _settle(self) -> None:
        self._loads = Loads(self.launcher)
        self.taken = dict.fromkeys(self.spec.question_of, self._loads.first)
        for name in sorted(self.spec.answers, key=lambda name: bool(self._loads.others(name))):
            for load in self.other_loads(name):
                self.take(name, load)
            self._answers[name] = self.call(Request(name))  # before a function can change it

    def other_loads(self, name: str) -> Iterator[Load]:
        for kind in self._loads.others(name) if self.program.file and not self._reference else ():
            load = self._loads.other(*kind)
            influences = self.program.influencing([name])
            if load.failure or load.lost & influences:
                self._look(f"{name} may depend on a statement that ran out of time or crashed.")
            for number in sorted((load.lost | load.unfinished) & influences)[:1]:
                self._unfinished[name] = self.program.statements[number]
            if not load.failure:
                yield load

    def notes(self, public: list[CheckResult]) -> list[str]:
        """On statements that could not be finished, where that may be why a check fails."""
        failing = {check.function for check in public if not check.passed}
        places = (f"{s.place}, line {s.line}" for n, s in self._unfinished.items() if n in failing)
        return [
            f"The grader could not finish {clean(place, 300)}, so what is set there is missing or "
            "stale. Type in the values that your work needs from it."
            for place in dict.fromkeys(places)
        ]

    def take(self, name: str, load: Any) -> Any:
        before = self.taken[name]
        self.taken |= dict.fromkeys(self.spec.classes.get(top(name), [name]), load)
        return before

    def also_as_good(self, name: str, load: Any) -> None:
        self.rivals[name].append(load)

    def with_stand_ins(self, reference: Program) -> "Session":
        """This program, with the functions of `reference` in place of its own."""
        other = object.__new__(Session)
        vars(other).update(vars(self), _reference=reference, _share=RETRY_SHARE, _answers={})
        other.spent, other._hung = defaultdict(float), defaultdict(set)
        other.taken, other.used = dict(self.taken), defaultdict(set)
        return other

    def uses(self, name: str) -> set[str]:
        """Calls that are made during a load, or by a worker that is then lost, are not seen."""
        is_unseen = name in self.taken and self.taken[name] is not self._loads.first
        return super().uses(name) | set(self.program.mentions[name] if is_unseen else ())

    def graded_statements(self) -> set[int]:
        """Those that the graded names may rest on, without the experiments that were stopped."""
        statements = self.program.statements
        return {
            number
            for name, load in self.taken.items()
            for number in self.program.influences[name]
            if not statements[number].is_spare
            and (number not in load.plan.skipped or statements[number].defines)
        }

    def call(self, request: Request) -> Outcome:
        name = request.name
        if request.serial == 0:
            self._history = []
        if name in self._answers:
            return self._answers[name]
        if not self.program.file:
            return Outcome(problem=BLANK, message="Nothing could be graded.")
        load = self.taken[name]
        if load.failure:
            return Outcome(problem=LIMIT, message=load.failure)
        if name in self._hung[load]:
            return Outcome.not_run(name)
        outcome = self._call(load, request)
        if self.spec.libraries or self.spec.classes:
            self._history.append(request)
        if outcome.problem == LIMIT:
            self.launcher.close()
            outcome.uses = self.program.mentions[name]
        self.used[name].update(self.spec.question_of.keys() & outcome.uses)
        gave_nothing = request.task == CALL and not outcome.problem and outcome.value is None
        if (outcome.problem == BLANK or gave_nothing) and name in self.program.misplaced:
            return replace(outcome, problem=MISPLACED, message=self.program.misplaced[name])
        return outcome

    def _call(self, load: Load, request: Request) -> Outcome:
        name, launcher = request.name, self.launcher
        limit = self._share * self.spec.seconds(name)
        while True:
            before = launcher.spent
            try:
                self._prepare(load, name, self._hung[load], may_replace=not request.has_objects)
                if name != self._last:  # only a worker that it has itself lost is on its time
                    before, self._last = launcher.spent, name
                left = min(limit - self.spent[load, name], self._ceiling - launcher.spent)
                if left <= 0:
                    raise OutOfTime
                if not request.serial:
                    self._has_history = launcher.process
                if request.has_objects and self._has_history is not launcher.process:
                    for earlier in self._history:
                        launcher.ask(["call", earlier.to_json()], limit)
                    self._has_history = launcher.process
                reply = launcher.ask(["call", request.to_json()], left)
                return self._read(reply, request.arguments)
            except NeedsLibraries:
                before, self._last = launcher.spent, ""
            except OutOfTime:
                self._hung[load].add(name)
                if launcher.spent >= self._ceiling:
                    self._look("It used up the time for a whole submission.")
                return Outcome(problem=LIMIT, message=out_of_time(name, self.spec))
            except Stopped as stop:
                return Outcome(problem=LIMIT, message=str(stop))
            finally:
                self.spent[load, name] += launcher.spent - before

    def aside(self, name: str, request: list[Any], seconds: float) -> tuple[Any, float]:
        """The reply, or None, of a worker with `name`'s load, and its time, which is free."""
        launcher, before, reply = self.launcher, self.launcher.spent, None
        with contextlib.suppress(Stopped, NeedsLibraries):
            if seconds > 0 and not self.taken[name].failure:
                self._prepare(self.taken[name], name, hung=set())
                reply = launcher.ask(request, seconds)
        spent = launcher.spent - before
        launcher.charge(-spent)
        return reply, spent

    def _prepare(self, load: Load, name: str, hung: set[str], may_replace: bool = True) -> None:
        """See that there is a worker with this load, which no other function has soiled."""
        launcher = self.launcher
        owner = (load, id(self._reference), set(hung)) if self._reference or hung else load
        if launcher.process and launcher.owner == owner:
            is_next = may_replace and name != self._last and self._last in self.spec.functions
            if not (is_next and launcher.was_clean) or launcher.process.is_clean():
                return
        if launcher.spent >= self._ceiling:
            raise OutOfTime
        attempt = launcher.launch(load.plan, 2 * load.seconds + 1, self._reference, hung)
        if attempt.loss:
            self._look("It loaded once, but not again.")
            raise attempt.loss
        launcher.owner = owner

    def _read(self, reply: Any, args: Sequence[Any]) -> Outcome:
        """The judge's own time counts too, or huge replies could keep it reading for ever."""
        before = time.thread_time()
        outcome = read_outcome(reply, args)
        self.launcher.charge(time.thread_time() - before)
        return outcome

    def _look(self, reason: str) -> None:
        if reason not in self.looks:
            self.looks.append(reason)


def out_of_time(name: str, spec: Spec) -> str:
    return (
        f"{name} ran out of time: it has {spec.seconds(name):g} s for all its checks. "
        "Look for a loop that never ends, a wait, or a great deal of printing or plotting, "
        "also in the functions that it calls."
    )


def read_outcome(reply: Any, args: Sequence[Any]) -> Outcome:
    """A worker's reply, believed no further than its types. Student code may have written it."""
    try:
        outcome = Outcome(**decode(reply))
        outcome.value = plain(outcome.value)
        lists = outcome.changed, outcome.received, outcome.variables, outcome.uses
        texts = [outcome.message, outcome.error, outcome.printed, *outcome.variables, *outcome.uses]
        is_sound = (
            outcome.problem in PROBLEMS
            and all(isinstance(text, str) for text in texts)
            and all(isinstance(items, list) for items in lists)
            and all(isinstance(received, dict) for received in outcome.received)
            and all(type(at) is int and 0 <= at < len(args) for at in outcome.changed)
        )
    except (TypeError, ValueError, LookupError, ArithmeticError, NotPlain):
        is_sound = False
    if not is_sound:
        return Outcome(problem=LIMIT, message=GARBLED)
    outcome.changed = sorted(set(outcome.changed))
    return outcome
