"""What a notebook has defined at this moment, as a `Runner`."""

import contextlib
import functools
import inspect
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from svmkit.model.errors import OutOfTime
from svmkit.model.outcome import LIBRARY, LIMIT, Outcome, Runner
from svmkit.model.request import Request
from svmkit.model.spec import Spec, top
from svmkit.sandbox.session import out_of_time
from svmkit.upload.python.bytecode import is_students, reach
from svmkit.worker.alarm import time_limit
from svmkit.worker.calls.caller import Caller
from svmkit.worker.errors import HeldUp, NotAllowed
from svmkit.worker.fence import Fence
from svmkit.worker.proxies import Graded

PATIENCE = 2  # seconds of silence


class Live(Runner):
    """Use it in a `with`. No file is changed meanwhile; `wanted_to_write` says if one would be."""

    def __init__(self, scope: dict[str, Any], spec: Spec) -> None:
        self.scope, self.spec = scope, spec
        self.running = ""  # the function that is being called
        self._spent: dict[str, float] = defaultdict(float)
        self._caller = Caller(lambda name: scope, spec)
        self._hung: set[str] = set()
        self._announced: set[str] = set()
        self._out = sys.stdout

    def __enter__(self) -> "Live":
        _fence().was_hit = False
        self._undisplayed = _nothing_displayed()
        self._undisplayed.__enter__()
        return self

    def __exit__(self, *details: Any) -> None:
        self._undisplayed.__exit__(*details)

    @property
    def wanted_to_write(self) -> bool:
        return _fence().was_hit

    def call(self, request: Request) -> Outcome:
        name, spec = request.name, self.spec
        if name in spec.answers:
            return self._caller.call(request)
        if name in self._hung:
            return Outcome.not_run(name)
        if "sklearn" not in spec.libraries and "sklearn" in reach(self._theirs(name))[1]:
            return Outcome(problem=LIBRARY, message=str(NotAllowed.library("sklearn", spec)))
        self.running, began = name, time.monotonic()
        left = spec.seconds(name) - self._spent[name]
        try:
            with time_limit(left, functools.partial(self._on_tick, began)), self._watched(name):
                return self._caller.call(request)
        except OutOfTime:
            self._hung.add(name)
            return Outcome(problem=LIMIT, message=out_of_time(name, spec))
        finally:
            self._spent[name] += min(time.monotonic() - began, left / 2)  # it may have imported

    def _theirs(self, name: str) -> Any:
        holder = self.scope.get(top(name))
        return (
            getattr(holder, "__dict__", {}).get(name.partition(".")[2]) if "." in name else holder
        )

    def _put(self, name: str, function: Any) -> None:
        if "." in name:
            setattr(self.scope[top(name)], name.partition(".")[2], function)
        else:
            self.scope[name] = function

    @contextlib.contextmanager
    def _watched(self, name: str) -> Iterator[None]:
        """The graded functions note that they are called, and the fence is up."""
        defined = {other: self._theirs(other) for other in self.spec.functions}
        defined = {other: theirs for other, theirs in defined.items() if inspect.isfunction(theirs)}
        for other, theirs in defined.items():
            run = functools.partial(_held_up, other) if other in self._hung else theirs
            self._put(other, Graded(other, theirs, self.used[name], run))
        _fence().is_up = True
        try:
            yield
        finally:
            _fence().is_up = False
            for other, theirs in defined.items():
                self._put(other, theirs)

    def _on_tick(self, began: float) -> None:
        name = self.running
        is_long = self._spent[name] + time.monotonic() - began > PATIENCE
        if is_long and name not in self._announced and self.spec.seconds(name) > 2 * PATIENCE:
            self._announced.add(name)
            seconds = f"{self.spec.seconds(name):g}"
            message = f"{name} is still running. Does a loop never end? It has {seconds} s."
            print(message, file=self._out, flush=True)


def _held_up(name: str, *args: Any, **kwargs: Any) -> None:
    raise HeldUp(name)


@functools.cache
def _fence() -> Fence:
    """A kernel's own threads go on writing, so this one stops only what the student's code does."""
    fence = Fence(writable=[])
    fence.is_up = False

    def hook(event: str, details: tuple) -> None:
        if fence.is_up and fence.concerns(event) and _is_called_by_student():
            fence(event, details)

    sys.addaudithook(hook)
    return fence


def _is_called_by_student() -> bool:
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_name != "_find_and_load":  # a library may keep a cache
        if is_students(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


def _nothing_displayed() -> contextlib.AbstractContextManager:
    if "IPython" not in sys.modules:
        return contextlib.nullcontext()
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)
