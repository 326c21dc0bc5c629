"""What an exception in student code means, in words for the student."""

import sys
import traceback

from svmkit.model.outcome import BLANK, LIBRARY, LIMIT, MISPLACED, NOT_RUN, RAISED, Outcome
from svmkit.model.spec import Spec
from svmkit.upload.libraries import is_library
from svmkit.upload.python.bytecode import is_still_a_stub, is_students
from svmkit.worker.advice import advice

_USUAL = ["numpy", "scipy", "pandas", "matplotlib", "tqdm"]


class Unavailable(Exception):
    """Student code needs something that it cannot have. The message explains."""

    problem = RAISED


class NotAllowed(Unavailable, ImportError):
    problem = LIBRARY

    @classmethod
    def library(cls, package: str, spec: Spec) -> "NotAllowed":
        if package == "sklearn":
            return cls(
                "This function uses scikit-learn, which is for the experiments only, so it gets "
                "no marks. Write it yourself, with numpy."
            )
        return cls(
            f"This function uses {package}, which the grader does not have. If that is a file of "
            f"your own, upload it too. The libraries are {', '.join(spec.libraries + _USUAL)}."
        )


class HeldUp(BaseException):
    """A function that has run out of time before is called again. The argument is its name."""


def error_name(error: BaseException) -> str:
    """The name of its nearest built-in class."""
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def explain(error: BaseException, outcome: Outcome, spec: Spec) -> None:
    outcome.error = error_name(error)
    cause = not_loaded(error)
    if cause and cause.problem == LIBRARY:
        error = cause
    elif isinstance(error, ModuleNotFoundError) and error.name and not is_library(error.name, spec):
        error = NotAllowed.library(error.name.partition(".")[0], spec)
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
    if code.co_name not in (name.rpartition(".")[2] for name in spec.functions):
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
