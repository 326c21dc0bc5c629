"""What a call of student code comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

# Why a call has no value.
BLANK = "blank"  # not written yet
RAISED = "raised"
UNUSABLE = "unusable"  # it returned something that is not plain data
LIBRARY = "library"  # it uses a library that is not allowed
LIMIT = "limit"  # it ran out of time or memory, or crashed
NOT_RUN = "not run"  # after that
PROBLEMS = ("", BLANK, RAISED, UNUSABLE, LIBRARY, LIMIT)


@dataclass
class Outcome:
    value: Any = None
    problem: str = ""
    message: str = ""
    error: str = ""  # the built-in class of the exception
    changed: list[int] = field(default_factory=list)  # positions of arguments
    received: list[dict[str, Any]] = field(default_factory=list)  # by stand-ins, call by call
    printed: str = ""
    variables: list[str] = field(default_factory=list)  # notebook variables that it reads

    @classmethod
    def not_run(cls, hung: str) -> "Outcome":
        return cls(problem=NOT_RUN, message=f"Not run, because {hung} ran out of time before.")


class Runner(Protocol):
    """Student code, wherever it runs."""

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        """Call a graded function, or read a graded variable."""

    def uses(self, name: str) -> set[str]:
        """The other graded functions that `name` relies on."""
