"""The one way to call student code, on a laptop and in the grader."""

import contextlib
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from svmkit.model.outcome import LIBRARY, UNUSABLE, Outcome
from svmkit.model.plain import Handle, NotPlain, plain
from svmkit.model.request import APPLY, DRAW, GET, IS_STARTED, METHOD, NEW, SET, Request
from svmkit.model.spec import Spec, top
from svmkit.upload.python.bytecode import is_still_a_stub, notebook_variables
from svmkit.worker.calls.arguments import copied, is_unchanged
from svmkit.worker.calls.forbidden import forbidding
from svmkit.worker.calls.plots import nothing_drawn, plots_made
from svmkit.worker.errors import Unavailable, explain
from svmkit.worker.proxies import Absent

MAX_PRINTED = 400

_PLAIN_VALUE = "It is worked out with a library that the grader does not have. Type in its value."


class Caller:
    """Carries out requests, and keeps the objects that they make."""

    def __init__(self, scope_of: Callable[[str], dict[str, Any]], spec: Spec) -> None:
        """`scope_of` gives the global variables among which a graded name is."""
        self._scope_of, self._spec = scope_of, spec
        self.objects: dict[str, Any] = {}

    def call(self, request: Request) -> Outcome:
        outcome, printed = Outcome(), _Beginning()
        with quiet(printed), nothing_drawn(), _one_job_at_a_time():
            try:
                with forbidding(request.name, self._scope_of(request.name), self._spec):
                    self.carry_out(request, outcome)
            except NotPlain as error:
                outcome.problem, outcome.message = UNUSABLE, f"It returned {error}."
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                explain(error, outcome, self._spec)
        if outcome.problem == LIBRARY and request.name in self._spec.answers:
            outcome.message = _PLAIN_VALUE
        outcome.printed = printed.kept.decode(errors="replace")
        with contextlib.suppress(Exception):
            outcome.variables = notebook_variables(self.fetch(request.name))
        return outcome

    def carry_out(self, request: Request, outcome: Outcome) -> None:
        """Fill in the value, and what became of the arguments. Raises what student code does."""
        if request.serial == 0:  # another check has begun
            self.objects.clear()
        given = [copied(argument, self.objects, outcome.received) for argument in request.arguments]
        args = given[: len(request.args)]
        kwargs = dict(zip(request.kwargs, given[len(args) :], strict=True))
        try:
            value = self._result(request, args, kwargs)
            outcome.value = plain(value, lambda item: self._keep(item, request))
        finally:
            pairs = zip(request.arguments, given, strict=True)
            outcome.changed = [at for at, pair in enumerate(pairs) if not is_unchanged(*pair)]

    def fetch(self, name: str) -> Any:
        """A graded function, method or class, or an answer."""
        scope = self._scope_of(name)
        value = scope.get(top(name), ...)
        if value is ... and top(name) in scope.get("__not_loaded__", ()):
            raise scope["__not_loaded__"][top(name)]
        if type(value) is Absent:
            value.refuse()
        if name in self._spec.answers:
            return value
        if callable(value) and "." in name:
            value = getattr(value, name.partition(".")[2], ...)
        if value is ...:
            raise NotImplementedError
        if not callable(value):
            raise Unavailable(
                f"{name} is no longer your function: a later cell used the name for a variable. "
                "Rename that variable, and run the function's cell again."
            )
        return value

    def _result(self, request: Request, args: list[Any], kwargs: dict[str, Any]) -> Any:
        task, detail = request.task, request.detail
        if task == METHOD:
            if f"{type(args[0]).__name__}.{detail}" == request.name:
                self.fetch(request.name)  # which says if it is missing
            return getattr(args[0], detail)(*args[1:], **kwargs)
        if task == GET:
            value = getattr(args[0], detail)
            return Handle("", "method") if callable(value) else value
        if task == SET:
            return setattr(args[0], detail, args[1])
        if task == APPLY:
            return args[1](args[0], *args[2:], **kwargs)
        value = self.fetch(detail if task == NEW else request.name)
        if task == IS_STARTED and _is_a_stub(value, self._spec):
            raise NotImplementedError
        if task == DRAW:
            return plots_made(lambda: value(*args, **kwargs))
        if task == IS_STARTED or request.name in self._spec.answers:
            return None if task == IS_STARTED else value
        return value(*args, **kwargs)

    def _keep(self, item: Any, request: Request) -> Handle | None:
        """Objects of a graded class stay here, and so do models from the assignment's libraries."""
        if not (self._spec.classes or self._spec.libraries) or isinstance(item, type):
            return None
        kinds = [name for name in self._spec.classes if self._is_a(item, name)]
        packages = {top(kind.__module__) for kind in type(item).__mro__}
        is_data = isinstance(item, dict) or hasattr(item, "__array__")
        if not kinds and (is_data or not packages & set(self._spec.libraries)):
            return None
        own = (key for key, kept in self.objects.items() if kept is item)
        key = next(own, f"{request.serial}.{len(self.objects)}")
        self.objects[key] = item
        return Handle(key, kinds[0] if kinds else type(item).__name__)

    def _is_a(self, item: Any, name: str) -> bool:
        kind = self._scope_of(self._spec.classes[name][0]).get(name)
        return isinstance(kind, type) and isinstance(item, kind)


def _one_job_at_a_time() -> contextlib.AbstractContextManager:
    """Graded code cannot start processes, so a library's `n_jobs` must not either."""
    joblib = sys.modules.get("joblib")
    return joblib.parallel_config("sequential") if joblib else contextlib.nullcontext()


def _is_a_stub(function: Any, spec: Spec) -> bool:
    if getattr(function, "is_stub", False):
        return True
    return hasattr(function, "__code__") and is_still_a_stub(function.__code__, spec.given)


class _Beginning(io.RawIOBase):
    """A stream that keeps the beginning of what is written to it."""

    kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += bytes(data[: MAX_PRINTED - len(self.kept)])
        return len(data)

    def close(self) -> None:
        """Stay open: a logging handler made in one call still writes here in the next."""


@contextlib.contextmanager
def quiet(printed: Any = None) -> Iterator[None]:
    sink: Any = printed or _Beginning()
    streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin = io.StringIO()
    sys.stdout = sys.stderr = out = io.TextIOWrapper(sink, "utf-8", errors="replace")
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
        with contextlib.suppress(ValueError):  # the student detached it
            out.flush()
