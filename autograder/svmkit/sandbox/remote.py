"""Student code as a `Runner`, and the loader as a function, both in children of the nursery."""

import dataclasses
import time
from collections.abc import Mapping, Sequence
from typing import Any

from svmkit.model.errors import GraderFault
from svmkit.model.outcome import BLANK, LIMIT, PROBLEMS, Outcome
from svmkit.model.plain import NotPlain, decode, encode, plain
from svmkit.model.spec import Spec
from svmkit.sandbox import wire
from svmkit.sandbox.client import Sandbox
from svmkit.sandbox.limits import LOADER_SECONDS, MB
from svmkit.sandbox.watch import GARBLED, Child, OutOfTime, Stopped
from svmkit.submission.choose import refuse
from svmkit.submission.program import Program

Reply = bytes | Outcome  # what a worker sent, or why it sent nothing


def load_apart(
    sandbox: Sandbox, paths: Sequence[tuple[str, str]], spec: Spec, provided: Mapping[str, str]
) -> Program:
    """`loader.load`, in a process that an upload can exhaust without harm."""
    outline = dataclasses.asdict(Spec(spec.name, spec.title, spec.version, spec.questions))
    request = {"paths": paths, "spec": outline, "provided": provided}
    try:
        reply = sandbox.loader().ask(request, LOADER_SECONDS, limit=32 * MB)
    except Stopped:
        reply = {}
    if "fault" in reply:
        raise GraderFault(f"the loader failed: {reply['fault']}")
    if not reply:
        return refuse(spec, "The upload is too large or too deeply nested to read.")
    return Program.from_json(reply)


class Budget:
    """The time that each graded name has left, and those that have none."""

    def __init__(self, spec: Spec, share: float = 1) -> None:
        self.left = {name: share * spec.seconds(name) for name in spec.question_of}
        self.stopped: set[str] = set()


class Worker:
    """Runs a program in a child, and starts another whenever that one is lost or soiled."""

    def __init__(
        self,
        sandbox: Sandbox,
        program: Program,
        spec: Spec,
        budget: Budget,
        reference: Program | None = None,
    ) -> None:
        self.sandbox, self.program, self.spec, self.budget = sandbox, program, spec, budget
        self.reference, self.uses = reference, program.uses
        self._child: Child | None = None
        self._name = ""

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *details: object) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        return self.read(name, args, self.exchange(name, request(name, args)))

    def exchange(self, name: str, request: bytes) -> Reply:
        """The first half of a call. `read` the reply, unless it is known to be sound."""
        if name not in self.program.plans:
            return Outcome(problem=BLANK, message="Not started: nothing could be graded.")
        stopped = self.budget.stopped
        if stopped and (hung := self.spec.held_up_by(name, self.uses(name), stopped)):
            return Outcome.not_run(hung)
        if (
            self._child
            and self._name in self.spec.functions
            and name != self._name
            and not self._child.is_clean()
        ):
            self.__exit__()
        child = self._child = self._child or self._start()
        self._name, before = name, child.spent
        try:
            return child.exchange(request, self.budget.left[name])
        except OutOfTime:
            stopped.add(name)
            message = (
                f"{name} ran out of time: it has {self.spec.seconds(name):g} s for all its checks. "
                "Look for a loop that never ends, a wait, or a great deal of printing or plotting."
            )
            return Outcome(problem=LIMIT, message=message)
        except Stopped as stop:
            return Outcome(problem=LIMIT, message=str(stop))
        finally:
            self.budget.left[name] -= child.spent - before

    def read(self, name: str, args: Sequence[Any], reply: Reply) -> Outcome:
        before = time.thread_time()
        outcome = reply if isinstance(reply, Outcome) else read_outcome(reply, args)
        # The judge's own time counts too, or huge replies could keep it reading for ever.
        self.budget.left[name] -= time.thread_time() - before
        if outcome.problem == LIMIT:
            self.__exit__()
        return outcome

    def _start(self) -> Child:
        imports = self.program.imports + (self.reference.imports if self.reference else [])
        child = self.sandbox.child("work", imports)
        child.await_ready(
            {
                "program": self.program.to_json(),
                "functions": self.spec.functions,
                "reference": self.reference and self.reference.to_json(),
            }
        )
        return child


def request(name: str, args: Sequence[Any]) -> bytes:
    return wire.pack([name, encode(args)])


def read_outcome(reply: bytes, args: Sequence[Any]) -> Outcome:
    """A worker's reply, believed no further than its types. Student code may have written it."""
    try:
        outcome = Outcome(**decode(wire.unpack(reply)))
        outcome.value = plain(outcome.value)
        texts = [outcome.message, outcome.error, outcome.printed, *outcome.variables]
        is_sound = (
            outcome.problem in PROBLEMS
            and all(isinstance(text, str) for text in texts)
            and all(
                isinstance(v, list) for v in (outcome.changed, outcome.received, outcome.variables)
            )
            and all(isinstance(received, dict) for received in outcome.received)
            and all(type(at) is int and 0 <= at < len(args) for at in outcome.changed)
        )
    except (TypeError, ValueError, LookupError, ArithmeticError, NotPlain):
        is_sound = False
    if not is_sound:
        return Outcome(problem=LIMIT, message=GARBLED)
    outcome.changed = sorted(set(outcome.changed))
    return outcome
