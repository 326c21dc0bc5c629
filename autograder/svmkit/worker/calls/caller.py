"""The one way to call student code, on a laptop and in the grader."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any

from svmkit.model.outcome import LIBRARY, UNUSABLE, Outcome
from svmkit.model.plain import A_METHOD, Handle, NotPlain, plain
from svmkit.model.request import APPLY, DRAW, GET, IS_STARTED, METHOD, NEW, SET, VARIABLES, Request
from svmkit.model.spec import Spec, top
from svmkit.worker.calls.arguments import copied, is_unchanged
from svmkit.worker.calls.forbidden import forbidding
from svmkit.worker.calls.plots import nothing_drawn, plots_made
from svmkit.worker.calls.quiet import Printed, Strictness, quiet
from svmkit.worker.errors import MISSING_NAMES, TimeUp, Unavailable, explain
from svmkit.worker.functions import is_still_a_stub, notebook_variables
from svmkit.worker.proxies import Absent

_PLAIN_VALUE = "It is worked out with a library that the grader does not have. Type in its value."


class Caller:
    """Carries out requests, and keeps the objects that they make."""

    def __init__(self, scope_of: Callable[[str], dict[str, Any]], spec: Spec) -> None:
        """`scope_of` gives the global variables among which a graded name is."""
        self._scope_of, self._spec = scope_of, spec
        self.strictness = Strictness()
        self.objects: dict[str, Any] = {}

    def call(self, request: Request) -> Outcome:
        """Carry out a request, and explain whatever goes wrong."""
        outcome, printed = Outcome(), Printed()
        with quiet(printed, self.strictness), nothing_drawn(), one_job_at_a_time():
            try:
                with forbidding(request.name, self._scope_of(request.name), self._spec):
                    self.carry_out(request, outcome)
            except NotPlain as error:
                outcome.problem, outcome.message = UNUSABLE, f"It returned {error}."
            except (KeyboardInterrupt, TimeUp):
                raise
            except BaseException as error:
                explain(error, outcome, self._spec)
        if outcome.problem == LIBRARY and request.name in self._spec.answers:
            outcome.message = _PLAIN_VALUE
        outcome.printed = printed.kept.decode(errors="replace")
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
        if value is ... and top(name) in scope.get(MISSING_NAMES, ()):
            raise scope[MISSING_NAMES][top(name)]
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
            return A_METHOD if callable(value) else value
        if task == SET:
            return setattr(args[0], detail, args[1])
        if task == APPLY:
            return args[1](args[0], *args[2:], **kwargs)
        value = self.fetch(detail if task == NEW else request.name)
        if task == IS_STARTED and _is_a_stub(value, self._spec):
            raise NotImplementedError
        if task == VARIABLES:
            return notebook_variables(value)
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


def one_job_at_a_time() -> contextlib.AbstractContextManager:
    """Graded code cannot start processes, so a library's `n_jobs` must not either."""
    joblib = sys.modules.get("joblib")
    return joblib.parallel_config("sequential") if joblib else contextlib.nullcontext()


def _is_a_stub(function: Any, spec: Spec) -> bool:
    if getattr(function, "is_stub", False):
        return True
    return hasattr(function, "__code__") and is_still_a_stub(function.__code__, spec.given)
