"""What an exception in student code means, in words for the student."""

import linecache
import sys
import traceback

from svmkit.model.outcome import BLANK, LIBRARY, LIMIT, MISPLACED, NOT_RUN, RAISED, Outcome
from svmkit.model.spec import Spec, top
from svmkit.upload.libraries import is_library
from svmkit.upload.program import ANYTHING
from svmkit.worker.advice import advice
from svmkit.worker.functions import is_still_a_stub, is_students

MISSING_NAMES = "__missing_names__"  # in each module of the student's: why a name was not made

_USUAL = ["numpy", "scipy", "pandas", "matplotlib", "tqdm"]


class TimeUp(BaseException):
    """Ends code that is out of time. No `except` of the student's catches it; see translate.py."""


class Unavailable(Exception):
    """Student code needs something that it cannot have. The message explains."""

    problem = RAISED

    def __init__(self, message: str, is_graders_doing: bool = False) -> None:
        super().__init__(message)
        self.is_graders_doing = is_graders_doing  # it would not have happened in a kernel


class Blank(Unavailable):
    """A variable has no value."""

    problem = BLANK


class NotAllowed(Unavailable, ImportError):
    """Student code uses a library, or a function, that the assignment does not allow."""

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


class GivenUp(BaseException):
    """A function is called that has run out of time before, or has crashed too often."""


def error_name(error: BaseException) -> str:
    """The name of its nearest built-in class."""
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def explain(error: BaseException, outcome: Outcome, spec: Spec) -> None:
    """Fill in the problem and the message of a call that raised `error`."""
    outcome.error = error_name(error)
    raised, cause = error, why_missing(error)
    if cause and cause.problem == LIBRARY:
        error = cause
    elif isinstance(error, ModuleNotFoundError) and error.name and not is_library(error.name, spec):
        error = NotAllowed.library(top(error.name), spec)
    if isinstance(error, GivenUp):
        outcome.problem, outcome.message = NOT_RUN, str(error)
    elif isinstance(error, NotImplementedError) and (left := _placeholder_left(error, spec)):
        outcome.problem, outcome.message = left
    elif isinstance(error, Unavailable):
        used_at = _places(raised)[-1:] if error.problem == LIBRARY else []
        outcome.problem, outcome.message = error.problem, "\n".join([*used_at, str(error)])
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
    advice = (
        "Your code is there, but the handout's placeholder is too. Replace or delete that line."
    )
    return MISPLACED, f"{describe(error)}\n{advice}"


def why_missing(error: BaseException) -> Unavailable | None:
    """If `error` is about a name that the run could not make, the reason."""
    if not isinstance(error, NameError):
        return None
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    reasons = frame.f_globals.get(MISSING_NAMES, {})
    return reasons.get(error.name) or reasons.get(ANYTHING)


def describe(error: BaseException) -> str:
    """An exception, after the student's own last lines that led to it."""
    last = traceback.format_exception_only(error)[-1].strip()
    return "\n".join([*dict.fromkeys(_places(error)[-3:]), last[:500]])


def _places(error: BaseException) -> list[str]:
    return [
        quoted_line(frame.filename, frame.lineno or 0, frame.name)
        for frame in traceback.extract_tb(error.__traceback__)
        if is_students(frame.filename)
    ]


def quoted_line(filename: str, line: int, function: str) -> str:
    """A line of the student's, below its place, as a traceback has it."""
    text = linecache.getline(filename, line).strip()
    return f"{place_of(filename)}, line {line}, in {function}\n    {text}"


def place_of(filename: str) -> str:
    """The name of a file or, in a notebook's kernel, of a cell."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    cell = getattr(getattr(shell, "compile", None), "format_code_name", lambda _: None)(filename)
    return f"cell {cell[1]}" if cell else filename
