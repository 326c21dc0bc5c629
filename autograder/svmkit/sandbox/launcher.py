"""Start workers for one program, one at a time, and keep the clock while they load it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Protocol

from svmkit.model.errors import Stopped
from svmkit.model.spec import Spec
from svmkit.upload.libraries import LAST_LAYER, first_layers
from svmkit.upload.program import Program
from svmkit.worker.plan import Plan, Setback

# The clock is a backstop, for a call that Python cannot interrupt or count. In seconds:
EXPERIMENTS = 0.25  # all the statements that no graded name can depend on
STATEMENT = 1  # any other statement
FREE_STATEMENT = 4  # one that a second load lets run

GARBLED = "It sent back something too large or too garbled to read."


class NeedsLibraries(Exception):
    """A worker has ended because it needs more of libraries.LAYERS, which the next will have."""


class Process(Protocol):
    """A worker that runs server.py. What it sends may have been written by student code."""

    spent: float  # seconds

    def send(self, request: Any, seconds: float) -> None: ...

    def receive(self, seconds: float) -> Any:
        """Its next message. Raises `Stopped`."""

    def is_clean(self) -> bool:
        """Whether it has no threads, memory or files that the next function would pay for."""

    def close(self) -> object: ...


Start = Callable[[Spec, int], Process]  # given the number of layers of libraries


@dataclass
class Attempt:
    """How far a worker got with a load."""

    begun: list[int] = field(default_factory=list)  # statements, in order
    stopped: dict[int, Setback] = field(default_factory=dict)
    rescued: set[int] = field(default_factory=set)
    unfinished: set[int] = field(default_factory=set)
    loss: Stopped | None = None  # if it did not get to the end


class Launcher:
    def __init__(self, program: Program, spec: Spec, start: Start) -> None:
        self.program, self.spec, self._start = program, spec, start
        self.matter = program.influencing(spec.question_of)
        self.process: Process | None = None
        self.owner: object = None  # whoever asked for that process
        self.was_clean = True  # when it had loaded
        self._request = {"program": program.to_json(), "spec": spec.outline()}
        self._layers = first_layers(spec)
        self._spent = 0.0

    @property
    def spent(self) -> float:
        """The seconds that all workers have taken."""
        return self._spent + (self.process.spent if self.process else 0)

    def charge(self, seconds: float) -> None:
        self._spent += seconds

    def close(self) -> None:
        self._spent, process = self.spent, self.process
        self.process = self.owner = None
        if process:
            process.close()

    def launch(
        self,
        plan: Plan,
        seconds: float,
        reference: Program | None = None,
        hung: Collection[str] = (),
    ) -> Attempt:
        """Load in a new worker, with the functions of `reference` in place of the student's."""
        others = {"reference": reference and reference.to_json(), "hung": sorted(hung)}
        request = ["load", {**self._request, **others, "plan": plan.to_json()}]
        while True:
            self.close()
            self.process, attempt = self._start(self.spec, self._layers), Attempt()
            try:
                self.process.send(request, seconds)
                self._follow(self.process, plan, seconds, attempt)
                self.was_clean = self.process.is_clean()
            except NeedsLibraries:
                continue
            except Stopped as loss:
                attempt.loss = loss
                self.close()
            return attempt

    def _follow(self, process: Process, plan: Plan, seconds: float, attempt: Attempt) -> None:
        free, allowance = set(plan.free), EXPERIMENTS
        limit, is_experiment = seconds, False
        for _ in range(100_000):
            began = process.spent
            message = self._receive(process, min(limit, seconds - began))
            allowance -= (process.spent - began) * is_experiment
            if "at" not in message:
                return self._read_report(message.get("reply"), attempt)
            attempt.begun.append(number := self._number(message["at"]))
            is_experiment = number not in self.matter
            limit = allowance if is_experiment else FREE_STATEMENT if number in free else STATEMENT
            limit = seconds if plan.is_fixed else limit
        raise Stopped(GARBLED)

    def _read_report(self, report: Any, attempt: Attempt) -> None:
        try:
            for number, (reason, is_library, ends_cell) in report["stopped"]:
                setback = Setback(str(reason)[:2_000], bool(is_library), bool(ends_cell))
                attempt.stopped[self._number(number)] = setback
            attempt.rescued = set(map(self._number, report["rescued"]))
            attempt.unfinished = set(map(self._number, report["unfinished"]))
        except (TypeError, ValueError, LookupError):
            raise Stopped(GARBLED) from None

    def _number(self, number: Any) -> int:
        if type(number) is not int or not 0 <= number < len(self.program.statements):
            raise Stopped(GARBLED)
        return number

    def ask(self, request: list[Any], seconds: float) -> Any:
        """The reply of the worker that has loaded. If it raises, that worker is closed."""
        assert self.process
        try:
            began = self.process.spent
            self.process.send(request, seconds)
            message = self._receive(self.process, seconds - (self.process.spent - began))
            if "reply" not in message:
                raise Stopped(GARBLED)
            return message["reply"]
        except (Stopped, NeedsLibraries):
            self.close()
            raise

    def _receive(self, process: Process, seconds: float) -> dict[str, Any]:
        message = process.receive(seconds)
        if not isinstance(message, dict):
            raise Stopped(GARBLED)
        if message.get("layers") in range(self._layers + 1, LAST_LAYER + 1):
            self._layers = int(message["layers"])
            raise NeedsLibraries
        return message
