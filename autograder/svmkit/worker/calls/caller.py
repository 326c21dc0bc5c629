"""The one way to call student code, on a laptop and in the grader."""

import contextlib
import itertools
import sys
from collections.abc import Callable
from typing import Any

from svmkit.model.outcome import LIBRARY, UNUSABLE, Outcome
from svmkit.model.plain import A_METHOD, MAX_VALUES, MAX_VARIABLE, Handle, NotPlain, is_data, plain
from svmkit.model.request import (
    APPLY,
    DRAW,
    GET,
    IS_STARTED,
    METHOD,
    NEW,
    READ,
    SET,
    VARIABLES,
    Request,
)
from svmkit.model.spec import Spec, top
from svmkit.worker.calls.arguments import copied, is_unchanged
from svmkit.worker.calls.forbidden import forbidding
from svmkit.worker.calls.loops import refuse_loops
from svmkit.worker.calls.plots import nothing_drawn, plots_made
from svmkit.worker.calls.quiet import Printed, Strictness, quiet
from svmkit.worker.errors import MISSING_NAMES, Blank, TimeUp, Unavailable, explain
from svmkit.worker.functions import is_still_a_stub, is_untouched, notebook_variables
from svmkit.worker.proxies import Absent, Graded
from svmkit.worker.variables import own_copy

_PLAIN_VALUE = "It is worked out with a library that the grader does not have. Type in its value."


class Caller:
    """Carries out requests, and keeps the objects that they make."""

    def __init__(
        self,
        scope_of: Callable[[str], dict[str, Any]],
        spec: Spec,
        variable: Callable[[str, str], Any],
    ) -> None:
        """`scope_of` gives the globals beside a graded name. `variable` is `Variables.value`."""
        self._scope_of, self._spec, self._variable = scope_of, spec, variable
        self._given = frozenset(spec.given)
        self.strictness = Strictness()
        self.objects: dict[str, Any] = {}

    def call(self, request: Request) -> Outcome:
        """Carry out a request, and explain whatever goes wrong."""
        outcome, printed = Outcome(), Printed()
        with quiet(printed, self.strictness), nothing_drawn(), one_job_at_a_time():
            try:
                self._refuse_loops(request.name)
                with forbidding(request.name, self._scope_of(request.name), self._spec):
                    self.carry_out(request, outcome)
            except NotPlain as error:
                said = f"{request.name} holds" if request.task == READ else "It returned"
                outcome.problem, outcome.message = UNUSABLE, f"{said} {error}."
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
        self._numbers = itertools.count()  # of the objects that this request makes
        given = [copied(argument, self.objects, outcome.received) for argument in request.arguments]
        args = given[: len(request.args)]
        kwargs = dict(zip(request.kwargs, given[len(args) :], strict=True))
        try:
            value = self._result(request, args, kwargs)
            outcome.is_iterator = hasattr(type(value), "__next__")
            room = MAX_VARIABLE if request.name in self._spec.variables else MAX_VALUES
            outcome.value = plain(value, lambda item: self._keep(item, request), room)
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
        if task == READ:
            return self._read(request.name, detail)
        if task == METHOD:
            if f"{type(args[0]).__name__}.{detail}" == request.name:
                self._started(request.name)
            return getattr(args[0], detail)(*args[1:], **kwargs)
        if task == GET:
            value = getattr(args[0], detail)
            if isinstance(value, type):
                return value.__name__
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
        return (value if task == NEW else self._started(request.name))(*args, **kwargs)

    def _started(self, name: str) -> Any:
        """A graded function, unless it is as it was handed out: a scaffold may well return."""
        function = self.fetch(name)
        is_substituted = type(function) is Graded and function._run is not function.__wrapped__
        if not is_substituted and is_untouched(getattr(function, "__code__", None), self._given):
            raise NotImplementedError
        return function

    def _read(self, name: str, moment: str) -> Any:
        value = self._variable(name, moment)
        if value is ...:
            raise Blank(f"Not started: {name} has no value yet.")
        if type(value) is Absent:
            value.refuse()
        return value

    def _refuse_loops(self, name: str) -> None:
        if name in self._spec.functions and not self._spec.question_of[name].loops:
            owner = self._scope_of(name).get(top(name))
            refuse_loops(name, self.fetch(name), owner if "." in name else None, self._spec)

    def _keep(self, item: Any, request: Request) -> Handle | None:
        """Objects of a graded class stay here, and so do models from the assignment's libraries."""
        if request.name in self._spec.variables:
            if is_data(item):
                return None
            # A check may fit it, which must not change the student's own.
            item = own_copy(item) if request.task == READ else item
            return self._handle(item, item.__class__.__name__, request)
        if not (self._spec.classes or self._spec.libraries) or isinstance(item, type):
            return None
        kinds = [name for name in self._spec.classes if self._is_a(item, name)]
        packages = {top(kind.__module__) for kind in type(item).__mro__}
        if not kinds and (is_data(item) or not packages & set(self._spec.libraries)):
            return None
        return self._handle(item, kinds[0] if kinds else type(item).__name__, request)

    def _handle(self, item: Any, kind: str, request: Request) -> Handle:
        own = (key for key, kept in self.objects.items() if kept is item)
        key = next(own, f"{request.serial}.{next(self._numbers)}")
        self.objects[key] = item
        return Handle(key, kind)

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
