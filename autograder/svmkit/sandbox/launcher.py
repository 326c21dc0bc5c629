"""Start workers for one program, one at a time, and see its top-level statements through."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from svmkit.model import limits
from svmkit.model.errors import OutOfTime, WorkerLost
from svmkit.model.plan import TOO_LARGE, TOO_LATE, Plan
from svmkit.model.spec import Spec
from svmkit.upload.libraries import LAST_LAYER, first_layers
from svmkit.upload.program import Program
from svmkit.worker.variables import COPIES

GARBLED = "It sent back something too large or too garbled to read."
NO_TIME_LEFT = "Not run, because the whole submission has used up its time."
_SEND_SECONDS = 10  # for a worker to read its program
_IGNORED = "was stopped: a single step in it takes too long."
_GIVEN_UP = "was not run: too much had to be stopped above it."

# In the environment of every worker's process, so that code does the same everywhere.
WORKER_VARIABLES = {
    **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}

log = logging.getLogger(__name__)


class NeedsLibraries(Exception):
    """A worker has ended because it needs more of libraries.LAYERS, which the next will have."""


class Worker(Protocol):
    """A process that runs worker/server.py. What it sends may have been written by student code."""

    @property
    def spent(self) -> float:
        """The seconds that it has used."""

    def furnish(self, files: Mapping[str, bytes]) -> None:
        """Put the handout's files into its folder, before it is sent anything."""

    def send(self, request: Any, seconds: float) -> None: ...

    def receive(self, seconds: float, limit: int = limits.MAX_REPLY) -> Any:
        """Its next message, of at most `limit` bytes. Raises `WorkerLost`."""

    def mark(self) -> None:
        """Note its threads, memory and files, for `is_clean`."""

    def is_clean(self) -> bool:
        """Whether it has gained none of those since, which the next function would pay for."""

    def close(self) -> object: ...


Start = Callable[[Spec, int], Worker]  # is given the number of layers of libraries


def write_files(folder: str, files: Mapping[str, bytes]) -> None:
    """Fill a worker's empty folder. The worker may have a user ID of its own."""
    for name, data in files.items():
        path = Path(folder, name)
        for parent in reversed(path.parents[: name.count("/")]):
            parent.mkdir(exist_ok=True)
            parent.chmod(0o777)
        path.write_bytes(data)
        path.chmod(0o666)


@dataclass(eq=False)
class RunState:
    """What is known so far of a program's run, with these `substitutes` from the reference."""

    substitutes: Program | None = None
    copies: dict[str, Path] = field(default_factory=dict)  # of the reference's variables, likewise
    places: dict[str, int] = field(default_factory=dict)  # the statement at which each is put in
    stopped: dict[int, str] = field(default_factory=dict)  # each with the end of a sentence on why
    finished: set[int] = field(default_factory=set)  # statements that came to an end, or an error
    errors: dict[int, str] = field(default_factory=dict)  # in the worker's own words, for the staff
    held_back: set[int] = field(default_factory=set)  # from replacing work, after an error
    called: set[str] = field(default_factory=set)  # graded functions, by top-level statements
    slow: set[int] = field(default_factory=set)  # statements that came near their limit
    kills: int = 0
    seconds: float = 0  # that all its workers have taken to run it


class Launcher:
    """Holds the one worker of a program. `files` are the handout's."""

    def __init__(
        self, program: Program, spec: Spec, start: Start, files: Mapping[str, bytes]
    ) -> None:
        self.program, self.spec, self._start, self._files = program, spec, start, files
        self.worker: Worker | None = None
        self.state: RunState | None = None  # of that worker
        self._request = {"program": program.to_json(), "spec": spec.outline()}
        self._layers = first_layers(spec)
        self._spent, self._count = 0.0, 0
        self._extra = [question.seconds for question in spec.questions if question.variables]
        beyond = max(0, spec.asked_seconds - limits.MOST_SECONDS)
        self._allowed = limits.SUBMISSION_SECONDS + (4 if self._extra else 2) * beyond

    @property
    def spent(self) -> float:
        """The seconds that all workers have taken."""
        return self._spent + (self.worker.spent if self.worker else 0)

    @property
    def left(self) -> float:
        """The seconds that the whole submission still has."""
        return self._allowed - self.spent

    def charge(self, seconds: float) -> None:
        """Count time that the judge has spent on a worker's behalf."""
        self._spent += seconds

    def close(self) -> None:
        self._spent, worker = self.spent, self.worker
        self.worker = self.state = None
        if worker:
            worker.close()

    def launch(self, state: RunState) -> None:
        """Start workers until one has run the program with nothing stopped, and keep that one.

        Raises `WorkerLost` if there is no time for that, or no statement to blame.
        """
        while self.left > 0:
            self.close()
            known, before = len(state.stopped), self.spent
            try:
                is_done = self._run(state) and len(state.stopped) == known
            except NeedsLibraries:
                is_done = False
            except BaseException:
                self.close()
                raise
            finally:
                state.seconds += self.spent - before
            log.debug("worker %d ran the statements in %.2f s", self._count, self.spent - before)
            if is_done and self.worker:
                self.worker.mark()
                self.state = state
                return
        self.close()
        raise WorkerLost(NO_TIME_LEFT)

    def _run(self, state: RunState) -> bool:
        """Run the program in a new worker. Returns whether that got to the end."""
        self._count += 1
        log.debug(
            "worker %d starts, with %d layers of libraries, %d statements left out%s",
            self._count,
            self._layers,
            len(state.stopped),
            f", and the reference's {', '.join([*state.substitutes.homes, *state.copies])}"
            if state.substitutes
            else "",
        )
        worker = self.worker = self._start(self.spec, self._layers)
        copies = {f"{COPIES}/{name}": path.read_bytes() for name, path in state.copies.items()}
        worker.furnish({**self._files, **copies})
        plan = Plan(
            dict(state.stopped),
            sorted(state.finished),
            limits.STATEMENT_SECONDS,
            limits.RUN_SECONDS,
            limits.kept_memory(self.spec.data_size),
        )
        substitutes = state.substitutes and state.substitutes.to_json()
        request = {
            **self._request,
            "plan": plan.to_json(),
            "substitutes": substitutes,
            "replaced": state.places,
        }
        begun: list[int] = []
        try:
            worker.send(["run", request], _SEND_SECONDS)
            return self._follow(worker, state, begun)
        except WorkerLost as loss:
            if self.left <= 0:
                return False
            if not begun or begun[-1] in plan.skipped:
                raise WorkerLost(f"Your file could not be run. {loss}") from None
            cause = _IGNORED if isinstance(loss, OutOfTime) else f"was stopped. {loss}"
            self._stop(state, begun.pop(), cause)
            state.kills += 1
            return False
        finally:
            state.finished.update(begun)
            if state.kills >= limits.MAX_KILLS:
                self._give_up(state)

    def _follow(self, worker: Worker, state: RunState, begun: list[int]) -> bool:
        """Hear a worker's news of its run, and add each statement that it begins to `begun`."""
        seconds, most = self._seconds(None), limits.ALL_RUNS_SECONDS + sum(self._extra)
        while self.left > 0:
            message = self._receive(worker, min(seconds + limits.GRACE_SECONDS, self.left))
            if "reply" in message:
                self._read_report(message["reply"], state)
                return True
            if "stopped" in message:
                self._stop(state, self._number(message["stopped"]), self._why(message))
                continue
            number, seconds = self._number(message.get("at")), self._seconds(message.get("seconds"))
            is_new = not (number in state.finished or self.program.statements[number].is_simple)
            if is_new and state.seconds + worker.spent > most:
                state.finished.update(begun)
                self._give_up(state)
                return False
            begun.append(number)
        return False

    def _stop(self, state: RunState, number: int, why: str) -> None:
        state.stopped.setdefault(number, why)
        log.debug("%s %s", self.program.statements[number].where, why)

    def _give_up(self, state: RunState) -> None:
        """Run no more statements that could be slow, but for those that have finished before."""
        for number, statement in enumerate(self.program.statements):
            if not (statement.is_simple or number in state.finished or number in state.stopped):
                self._stop(state, number, _GIVEN_UP)

    def _read_report(self, report: Any, state: RunState) -> None:
        try:
            state.errors = {self._number(n): str(text) for n, text in report["errors"]}
            state.held_back = set(map(self._number, report["held_back"]))
            state.slow |= set(map(self._number, report["slow"]))
            state.called |= set(self.spec.functions).intersection(report["called"])
        except (TypeError, ValueError, LookupError):
            raise WorkerLost(GARBLED) from None

    def _number(self, number: Any) -> int:
        if type(number) is not int or not 0 <= number < len(self.program.statements):
            raise WorkerLost(GARBLED)
        return number

    def ask(self, request: list[Any], seconds: float, limit: int = limits.MAX_REPLY) -> Any:
        """The reply of the worker that has run the program. If it raises, that worker is closed."""
        assert self.worker
        try:
            began = self.worker.spent
            self.worker.send(request, seconds)
            while True:  # a function may import a module, whose statements are then announced
                left = seconds - (self.worker.spent - began)
                if "reply" in (message := self._receive(self.worker, left, limit)):
                    return message["reply"]
                if left < 0 or "stopped" in message:
                    raise OutOfTime
        except (WorkerLost, NeedsLibraries):
            self.close()
            raise

    def _receive(
        self, worker: Worker, seconds: float, limit: int = limits.MAX_REPLY
    ) -> dict[str, Any]:
        message = worker.receive(seconds, limit)
        if not isinstance(message, dict):
            raise WorkerLost(GARBLED)
        if message.get("layers") in range(self._layers + 1, LAST_LAYER + 1):
            self._layers = int(message["layers"])
            log.debug("worker %d needs more libraries", self._count)
            raise NeedsLibraries
        return message

    def _seconds(self, claimed: Any) -> float:
        """The limit that a worker says its statement has."""
        most = 2 * limits.STATEMENT_SECONDS
        if self._extra:
            most = max(most + 2 * max(self._extra), limits.READ_SECONDS)
        return claimed if type(claimed) in (int, float) and 0 < claimed < most else most

    def _why(self, stop: dict[str, Any]) -> str:
        """The end of a sentence that begins with the place of a statement that a worker stopped."""
        if stop.get("reason") == TOO_LARGE:
            size = limits.kept_memory(self.spec.data_size) // limits.MB
            return f"was stopped: it takes the memory in use past {size} MB."
        if stop.get("reason") == TOO_LATE:
            late, used = 1000 * limits.LATE_SECONDS, limits.RUN_SECONDS
            return (
                f"was stopped after {late:g} ms, since the statements above it had used up "
                f"{used:g} s."
            )
        return f"was stopped: it takes more than {self._seconds(stop.get('seconds')):.3g} s."
