"""What a notebook has defined at this moment, as a `Runner`."""

import contextlib
import functools
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from svmkit.local import files, protection
from svmkit.model.outcome import LIBRARY, LIMIT, NOT_RUN, Outcome, Runner, not_run, out_of_time
from svmkit.model.request import AT_THE_END, IS_STARTED, READ, WHERE, Request
from svmkit.model.spec import Spec, top
from svmkit.sandbox.session import about_a_variable
from svmkit.upload.program import Program
from svmkit.worker.alarm import Alarm
from svmkit.worker.calls.caller import Caller
from svmkit.worker.errors import NotAllowed
from svmkit.worker.fence import Fence
from svmkit.worker.functions import packages_used
from svmkit.worker.proxies import Graded, GradedCalls

PATIENCE = 2  # seconds of silence


class Live(Runner):
    """Calls the functions in `scope`. None can change a file; `fence.was_hit` says if one tried."""

    def __init__(self, scope: dict[str, Any], spec: Spec) -> None:
        self.scope, self.spec, self.fence = scope, spec, Fence(writable=[])
        self._spent: dict[str, float] = defaultdict(float)
        self._caller = Caller(lambda name: scope, spec, lambda name, _: scope.get(name, ...))
        self._given_up: dict[str, str] = {}
        self._announced: set[str] = set()
        self._out = sys.stdout
        self._packages = {name: packages_used(self._theirs(name)) for name in spec.functions}

    @property
    def could_write_unseen(self) -> bool:
        """Whether a call could change a file without the fence's knowing."""
        used = set().union(*self._packages.values())
        return bool(used & protection.UNSEEN_WRITERS) or protection.has_open_files()

    @functools.cached_property
    def _cells(self) -> Program:
        return files.kernel_program()

    def call(self, request: Request) -> Outcome:
        name, spec = request.name, self.spec
        if name in spec.variables and request.task in (WHERE, IS_STARTED):
            return about_a_variable(self._cells, replace(request, detail=AT_THE_END))
        if name in spec.answers or request.task == READ:
            return self._caller.call(request)
        if name in self._given_up:
            return Outcome(problem=NOT_RUN, message=self._given_up[name])
        if "sklearn" not in spec.libraries and "sklearn" in self._packages.get(name, ()):
            return Outcome(problem=LIBRARY, message=str(NotAllowed.library("sklearn", spec)))
        left = spec.seconds(name) - self._spent[name]
        alarm: Alarm = Alarm(left, on_tick=lambda: self._say_if_slow(name, alarm.spent))
        with _nothing_displayed(), self._watched(name), protection.fenced(self.fence), alarm:
            outcome = self._caller.call(request)
        self._spent[name] += alarm.spent
        if alarm.has_rung:
            self._given_up[name] = not_run(name)
            return Outcome(problem=LIMIT, message=out_of_time(name, spec.seconds(name)))
        return outcome

    def _theirs(self, name: str) -> Any:
        holder = self.scope.get(top(name))
        if "." in name:
            return getattr(holder, "__dict__", {}).get(name.partition(".")[2])
        return holder

    def _put(self, name: str, function: Any) -> None:
        if "." in name:
            setattr(self.scope[top(name)], name.partition(".")[2], function)
        else:
            self.scope[name] = function

    @contextlib.contextmanager
    def _watched(self, name: str) -> Iterator[None]:
        """Within this, the graded functions note that `name` calls them."""
        defined = {other: self._theirs(other) for other in self.spec.functions}
        defined = {other: theirs for other, theirs in defined.items() if inspect.isfunction(theirs)}
        calls = GradedCalls(self.used[name], self._given_up)
        try:
            for other, theirs in defined.items():
                self._put(other, Graded(other, theirs, calls, theirs))
            yield
        finally:
            for other, theirs in defined.items():
                self._put(other, theirs)

    def _say_if_slow(self, name: str, seconds: float) -> None:
        limit = self.spec.seconds(name)
        is_long = self._spent[name] + seconds > PATIENCE and limit > 2 * PATIENCE
        if is_long and name not in self._announced:
            self._announced.add(name)
            message = (
                f"{name} is still running. Does a loop never end? It has {limit:g} s of CPU time."
            )
            print(message, file=self._out, flush=True)


def _nothing_displayed() -> contextlib.AbstractContextManager:
    if "IPython" not in sys.modules:
        return contextlib.nullcontext()
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)
