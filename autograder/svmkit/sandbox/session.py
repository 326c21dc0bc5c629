"""A program as a `Runner`: each call goes to a worker, within its function's time."""

import contextlib
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmkit.model.encoding import decode
from svmkit.model.errors import GraderFault, OutOfTime, WorkerLost
from svmkit.model.limits import MAX_CRASHES, MAX_REPLY, READ_SECONDS
from svmkit.model.outcome import (
    BLANK,
    LIMIT,
    MISPLACED,
    NOT_RUN,
    PROBLEMS,
    Outcome,
    Runner,
    not_run,
    out_of_time,
)
from svmkit.model.plain import MAX_VALUES, MAX_VARIABLE, NotPlain, has_handles, plain
from svmkit.model.request import AT_FIRST, AT_THE_END, CALL, IS_STARTED, READ, WHERE, Request
from svmkit.model.spec import Spec
from svmkit.sandbox.launcher import (
    GARBLED,
    NO_TIME_LEFT,
    Launcher,
    NeedsLibraries,
    RunState,
    Start,
)
from svmkit.upload.program import Program

log = logging.getLogger(__name__)


@contextlib.contextmanager
def open_session(
    program: Program, spec: Spec, start: Start, files: Mapping[str, bytes]
) -> Iterator["Session"]:
    """Run a program beside the handout's `files`, in workers from `start`, and end them after."""
    launcher = Launcher(program, spec, start, files)
    try:
        yield Session(launcher, RunState())
    finally:
        launcher.close()


class Session(Runner):
    """The calls that are made of one run of a program. Making it settles what is stopped."""

    def __init__(self, launcher: Launcher, state: RunState) -> None:
        self.program, self.spec = launcher.program, launcher.spec
        self.launcher, self.state = launcher, state
        self.spent: dict[str, float] = defaultdict(float)  # by graded name
        self.failure = ""  # why the program could not be run at all
        self.looks: list[str] = []  # reasons to doubt the grade, found while it was checked
        self.inexact: set[str] = set()  # names with such an outcome; see Outcome.is_inexact
        self._given_up: dict[str, str] = {}  # functions that are not called again, and why
        self._crashes: Counter[str] = Counter()
        self._unseen: set[str] = set()  # names whose worker was lost before it said what they used
        self._last = ""  # the name that was called last
        self._history: list[Request] = []  # of this check's objects, should a worker be replaced
        self._has_history: object = None  # the worker that has seen all of it
        self._edited: object = None  # the last worker that has searched for a line
        self._answers: dict[str, Outcome] = {}
        self._substituted: dict[frozenset, Session] = {}
        self._values: dict[tuple[str, str], Outcome] = {}  # of the variables that are plain data
        for name in self.spec.question_of if self.spec.variables else ():
            seen = self.spec.variables if name in self.spec.functions else self.spec.question_of
            self.used[name] |= self.spec.earlier(name, self.program.names_behind(name, seen))
        if self.program.file:
            try:
                launcher.launch(state)
            except WorkerLost as stop:
                self.failure = str(stop)
        # Answers are read before a function can change them.
        self._answers = {name: self.call(Request(name)) for name in self.spec.answers}

    def with_substitutes(
        self, reference: Program, copies: dict[str, Path], at_first: bool = False
    ) -> "Session":
        """This program, run again with the functions of `reference` in place of its own.

        `copies` has the files of the reference's values, for the variables that are replaced: at
        their last checks, or `at_first`.
        """
        places = self.program.read_at | (self.program.first_read_at if at_first else {})
        places = {name: places[name] for name in copies if name in places}
        names = frozenset([*reference.homes, *places.items()])
        if names not in self._substituted:
            state = RunState(reference, copies, places)
            if not self._called_by_statements() & names:  # so the run will go just as it did
                moved = self.program.behind_all(self.spec.variables if copies else ())  # but here
                state.stopped = {n: why for n, why in self.state.stopped.items() if n not in moved}
                state.finished = set(self.state.finished)
            self._substituted[names] = Session(self.launcher, state)
        return self._substituted[names]

    def _called_by_statements(self) -> set[str]:
        """The graded functions that top-level code has called, or may have in a lost worker."""
        called = set(self.state.called)
        for number in self.state.stopped if self.state.kills else ():
            called |= self.program.statements[number].names.reads.intersection(self.spec.functions)
        return called

    def may_use(self, name: str) -> set[str]:
        """The graded functions on which the results of `name` could rest, by all that was seen."""
        used = self.uses(name)
        if self._unseen & {name, *used}:
            return set(self.spec.functions)
        return used | self._called_by_statements()

    def call(self, request: Request) -> Outcome:
        name = request.name
        if request.serial == 0:
            self._history = []
        if name in self._answers:
            return self._answers[name]
        if not self.program.file:
            return Outcome(problem=BLANK, message="Nothing could be graded.")
        if self.failure:
            return Outcome(problem=LIMIT, message=self.failure)
        if name in self.spec.variables and request.task in (WHERE, IS_STARTED):
            return about_a_variable(self.program, request)
        if request.detail == AT_FIRST and name not in self.program.first_read_at:
            request = replace(request, detail="")
        if request.task == READ and (name, request.detail) in self._values:
            return self._values[name, request.detail]
        if name in self._given_up:
            return Outcome(problem=NOT_RUN, message=self._given_up[name])
        outcome = self._call(request)
        if request.task == READ and not has_handles(outcome.value):
            self._values[name, request.detail] = outcome
        elif self.spec.has_objects:
            self._history.append(request)
        if outcome.problem == LIMIT:
            outcome.uses = list(self.program.names_behind(name, self.spec.functions))
            self._note_loss(name, outcome)
        self.used[name].update(self.spec.question_of.keys() & outcome.uses)
        if outcome.is_inexact:
            self.inexact.add(name)
        gave_nothing = request.task == CALL and not outcome.problem and outcome.value is None
        if (outcome.problem == BLANK or gave_nothing) and name in self.program.misplaced:
            return replace(outcome, problem=MISPLACED, message=self.program.misplaced[name])
        return outcome

    def _note_loss(self, name: str, outcome: Outcome) -> None:
        log.debug("%s ran out of time or memory, or crashed, so its worker is closed", name)
        self.launcher.close()
        self._unseen.add(name)
        self._crashes[name] += 1
        if self._crashes[name] >= MAX_CRASHES:
            self._given_up.setdefault(name, not_run(name, "crashed or ran out of memory"))

    def _call(self, request: Request) -> Outcome:
        name = request.name
        while True:
            try:
                self._prepare(name, may_replace=not request.has_objects)
                return self._timed(request)
            except NeedsLibraries:
                continue
            except OutOfTime:
                if self.launcher.left <= 0:
                    return Outcome(problem=LIMIT, message=NO_TIME_LEFT)
                self._given_up[name] = not_run(name)
                return Outcome(problem=LIMIT, message=out_of_time(name, self.spec.seconds(name)))
            except WorkerLost as stop:
                return Outcome(problem=LIMIT, message=str(stop))
            except GraderFault:
                raise
            except Exception as error:  # which a check must not take for a wrong result
                raise GraderFault(f"{type(error).__name__}: {error}") from error

    def _timed(self, request: Request) -> Outcome:
        """Make a call on the time of its function. A call that is begun again counts once."""
        name, launcher = request.name, self.launcher
        limit, is_variable = self.spec.seconds(name), name in self.spec.variables
        size = MAX_REPLY + 2 * self.spec.secrets.get(name, {}).get("size", 2**28 * is_variable)
        if not self._history:
            self._has_history = launcher.worker
        if request.has_objects and self._has_history is not launcher.worker:
            for earlier in self._history:
                again = min(READ_SECONDS if earlier.task == READ else limit, launcher.left)
                launcher.ask(["call", earlier.to_json(), self._given_up], again, size)
            self._has_history = launcher.worker
        before, left = launcher.spent, min(limit - self.spent[name], launcher.left)
        if request.task == READ:
            name, left = "", min(READ_SECONDS, launcher.left)
        if left <= 0:
            raise OutOfTime
        try:
            reply = launcher.ask(["call", request.to_json(), self._given_up], left, size)
        except WorkerLost:
            self.spent[name] += launcher.spent - before
            raise
        began = time.thread_time()
        outcome = read_outcome(
            reply, request.arguments, MAX_VARIABLE if is_variable else MAX_VALUES
        )
        launcher.charge(time.thread_time() - began)  # or huge replies could keep the judge reading
        self.spent[name] += launcher.spent - before
        return outcome

    def search(self, task: str, request: dict[str, Any], seconds: float) -> tuple[Any, float]:
        """A worker's reply to a task that edits code, or None, and its time. Raises `OutOfTime`."""
        launcher, reply = self.launcher, None
        if self.failure:
            return None, 0
        before = launcher.spent
        try:
            self._prepare(request["name"])
            before, self._edited = launcher.spent, launcher.worker
            reply = launcher.ask([task, request], seconds)
        except OutOfTime:
            raise
        except (WorkerLost, NeedsLibraries) as reason:
            log.debug("the search in %s lost its worker: %r", request["name"], reason)
        return reply, launcher.spent - before

    def forget_edits(self) -> None:
        """End a worker in which a search has run edited code, before a check can run there."""
        if self._edited and self._edited is self.launcher.worker:
            log.debug("the worker has run edited code, so it is closed")
            self.launcher.close()

    def _prepare(self, name: str, may_replace: bool = True) -> None:
        """See that there is a worker with this run, which no other function has soiled."""
        launcher = self.launcher
        is_next = may_replace and name != self._last and self._last in self.spec.functions
        self._last = name
        if launcher.worker and launcher.state is self.state:
            if not is_next or launcher.worker.is_clean():
                return
            log.debug("threads, memory or files were left behind, so %s gets a new worker", name)
        launcher.launch(self.state)


def about_a_variable(program: Program, request: Request) -> Outcome:
    """Where it is made, or whether it is started. The program's text says both."""
    name = request.name
    if request.task == WHERE:
        number = program.made_by.get(name, [-1, -1])[request.detail == AT_THE_END]
        return Outcome(program.statements[number].where if number >= 0 else "")
    if name in program.untouched and name not in program.misplaced:
        return Outcome(problem=BLANK, message=f"Not started: {name} is as it was handed out.")
    return Outcome()


def read_outcome(reply: Any, args: Sequence[Any], room: int = MAX_VALUES) -> Outcome:
    """A worker's reply, believed no further than its types. Student code may have written it."""
    try:
        outcome = Outcome(**decode(reply))
        outcome.value = plain(outcome.value, room=room)
        lists = outcome.changed, outcome.received, outcome.uses
        texts = [outcome.message, outcome.error, outcome.printed, *outcome.uses]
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
