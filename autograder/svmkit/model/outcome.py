"""What a call of student code comes to."""

import functools
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from svmkit.model.request import Request

# Why a call has no value.
BLANK = "blank"  # not written yet
RAISED = "raised"
UNUSABLE = "unusable"  # it returned something that is not plain data
LIBRARY = "library"  # it uses a library that is not allowed
LIMIT = "limit"  # it ran out of time or memory, or crashed
NOT_RUN = "not run"  # after that
MISPLACED = "misplaced"  # the work is there, but not where it runs
PROBLEMS = ("", BLANK, RAISED, UNUSABLE, LIBRARY, LIMIT, NOT_RUN, MISPLACED)


@dataclass
class Outcome:
    """The value of one call or, if `problem` is set, the reason that it has none."""

    value: Any = None
    problem: str = ""
    message: str = ""
    error: str = ""  # the built-in class of the exception
    changed: list[int] = field(default_factory=list)  # positions of arguments
    received: list[dict[str, Any]] = field(default_factory=list)  # by stand-ins, call by call
    printed: str = ""
    uses: list[str] = field(default_factory=list)  # other graded functions that it called
    is_iterator: bool = False  # the value was one, before it was made a list
    is_inexact: bool = False  # a substitute could not do all that the student's function does


def not_run(name: str, reason: str = "ran out of time") -> str:
    """The message for a call that is not made, because an earlier call of `name` was ended."""
    return f"Not run, because {name} {reason} before."


def out_of_time(name: str, seconds: float) -> str:
    """The message for a call that was ended at its time limit."""
    return (
        f"{name} ran out of time: it has {seconds:g} s for all its checks. "
        "Look for a loop that never ends, a wait, or a great deal of printing or plotting, "
        "also in the functions that it calls."
    )


class Runner:
    """Student code that can be called, wherever it runs."""

    def call(self, request: Request) -> Outcome:
        raise NotImplementedError

    @functools.cached_property
    def used(self) -> dict[str, set[str]]:
        """The graded functions that each has been seen to call."""
        return defaultdict(set)

    def uses(self, name: str) -> set[str]:
        """The other graded functions that `name` has relied on, also through one another."""
        found = [name]
        for user in found:
            found += self.used[user].difference(found)
        return set(found) - {name}
