"""The one way to call student code, on a laptop and in the grader."""

import contextlib
import copy
import functools
import inspect
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from svmkit.model.outcome import (
    BLANK,
    LIBRARY,
    LIMIT,
    MISPLACED,
    NOT_RUN,
    RAISED,
    UNUSABLE,
    Outcome,
)
from svmkit.model.plain import SCALARS, NotPlain, StandIn, plain
from svmkit.model.spec import Spec
from svmkit.submission.advice import advice
from svmkit.submission.libraries import is_library
from svmkit.submission.reach import is_still_a_stub, is_students, notebook_variables

MAX_RECORDED_CALLS = 200
MAX_PRINTED = 400


class Unavailable(Exception):
    """Student code needs something that it cannot have. The message explains."""

    problem = RAISED


class NotAllowed(Unavailable, ImportError):
    problem = LIBRARY

    @classmethod
    def library(cls, package: str) -> "NotAllowed":
        if package == "sklearn":
            return cls(
                "This function uses scikit-learn, which is for the experiments only, so it gets "
                "no marks. Write it yourself, with numpy."
            )
        return cls(
            f"This function uses {package}, which the grader does not have. If that is a file of "
            "your own, upload it too. The libraries are numpy, scipy, pandas, matplotlib and tqdm."
        )


class HeldUp(BaseException):
    """A function that has run out of time before is called again. The argument is its name."""


def call(fetch: Callable[[], Any], name: str, args: Sequence[Any], spec: Spec) -> Outcome:
    """Call the function `fetch()` on copies of `args`, or take an answer as it is."""
    outcome, printed = Outcome(), _Beginning()
    given = copy_arguments(args, outcome.received)
    with quiet(printed):
        try:
            value = fetch()
            if name in spec.functions:
                if not callable(value):
                    raise Unavailable(
                        f"{name} is no longer your function: a later cell used the name for a "
                        "variable. Rename that variable, and run the function's cell again."
                    )
                outcome.variables = notebook_variables(value)
                value = value(*given)
            outcome.value = plain(value)
        except NotPlain as error:
            outcome.problem, outcome.message = UNUSABLE, f"It returned {error}."
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            _explain(error, outcome, spec)
    outcome.changed = changed_arguments(args, given)
    outcome.printed = printed.kept.decode(errors="replace")
    return outcome


def copy_arguments(args: Sequence[Any], received: list[dict[str, Any]]) -> list[Any]:
    return [_copy(arg, received) for arg in args]


def changed_arguments(args: Sequence[Any], given: list[Any]) -> list[int]:
    return [at for at, arg in enumerate(args) if not _same(arg, given[at])]


def error_name(error: BaseException) -> str:
    """The name of its nearest built-in class."""
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def _copy(arg: Any, received: list[dict[str, Any]]) -> Any:
    if isinstance(arg, np.ndarray):
        return arg.copy()
    if type(arg) in SCALARS:
        return arg
    if type(arg) in (list, tuple):
        return type(arg)([_copy(part, received) for part in arg])
    if not isinstance(arg, StandIn):
        return copy.deepcopy(arg)
    if not arg.records:
        return functools.wraps(arg.function)(functools.partial(arg.function, **arg.settings))
    signature = inspect.signature(arg.function)

    def recorded(*args: Any, **kwargs: Any) -> Any:
        if len(received) < MAX_RECORDED_CALLS:
            with contextlib.suppress(NotPlain):
                received.append(plain(signature.bind(*args, **kwargs).arguments))
        return arg(*args, **kwargs)

    return recorded


def _same(before: Any, after: Any) -> bool:
    if isinstance(before, StandIn):
        return True
    if type(before) is not type(after):
        return False
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    if isinstance(before, dict):
        return _same(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_same, before, after))
    return before is after or before == after


def _explain(error: BaseException, outcome: Outcome, spec: Spec) -> None:
    outcome.error = error_name(error)
    cause = not_loaded(error)
    if cause and cause.problem == LIBRARY:
        error = cause
    elif isinstance(error, ModuleNotFoundError) and error.name and not is_library(error.name):
        error = NotAllowed.library(error.name.partition(".")[0])
    if isinstance(error, HeldUp):
        outcome.problem, outcome.message = NOT_RUN, Outcome.not_run(str(error)).message
    elif isinstance(error, NotImplementedError) and (left := _placeholder_left(error, spec)):
        outcome.problem, outcome.message = left
    elif isinstance(error, Unavailable):
        outcome.problem, outcome.message = error.problem, str(error)
    else:
        outcome.problem = LIMIT if isinstance(error, MemoryError) else RAISED
        text = describe(error)
        outcome.message = f"{text}\n{cause or advice(outcome.error, text)}".strip()


def _placeholder_left(error: BaseException, spec: Spec) -> tuple[str, str] | None:
    """What it means if a graded function is missing, or itself raises NotImplementedError."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    code = frame.f_code
    blank = BLANK, "Not started: it is missing, or still raises NotImplementedError."
    if not is_students(code.co_filename):
        return blank if frame.f_globals["__name__"].startswith("svmkit.") else None
    if code.co_name not in spec.functions:
        return None
    if is_still_a_stub(code, spec.given):
        return blank
    advice = "Your code is there, but the handout's placeholder is too. Delete that line."
    return MISPLACED, f"{describe(error)}\n{advice}"


def not_loaded(error: BaseException) -> Unavailable | None:
    """If `error` is about a name that the loader could not make, the reason that it left."""
    if not isinstance(error, NameError):
        return None
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    reasons = frame.f_globals.get("__not_loaded__", {})
    return reasons.get(error.name) or reasons.get("*")


def describe(error: BaseException) -> str:
    """An exception, after the student's own last lines that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_students(f.filename)]
    lines = [
        f"{place_of(frame.filename)}, line {frame.lineno}, in {frame.name}\n    {frame.line}"
        for frame in frames[-3:]
    ]
    last = traceback.format_exception_only(error)[-1].strip()
    return "\n".join([*dict.fromkeys(lines), last[:500]])


def place_of(filename: str) -> str:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    cell = getattr(getattr(shell, "compile", None), "format_code_name", lambda _: None)(filename)
    return f"cell {cell[1]}" if cell else filename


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
