"""What a call of student code comes to."""

import functools
from collections import defaultdict
from collections.abc import Iterator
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
    value: Any = None
    problem: str = ""
    message: str = ""
    error: str = ""  # the built-in class of the exception
    changed: list[int] = field(default_factory=list)  # positions of arguments
    received: list[dict[str, Any]] = field(default_factory=list)  # by stand-ins, call by call
    printed: str = ""
    variables: list[str] = field(default_factory=list)  # notebook variables that it reads
    uses: list[str] = field(default_factory=list)  # other graded functions that it called

    @classmethod
    def not_run(cls, hung: str) -> "Outcome":
        return cls(problem=NOT_RUN, message=f"Not run, because {hung} ran out of time before.")


class Runner:
    """Student code, wherever it runs."""

    def call(self, request: Request) -> Outcome:
        raise NotImplementedError

    @functools.cached_property
    def used(self) -> dict[str, set[str]]:
        """The graded functions that each has been seen to rely on."""
        return defaultdict(set)

    def uses(self, name: str) -> set[str]:
        """The other graded functions that `name` has relied on so far."""
        return self.used[name] - {name}

    def other_loads(self, name: str) -> Iterator[Any]:
        """Other ways to load the program, in which `name` could mean something else."""
        return iter(())

    def take(self, name: str, load: Any) -> Any:
        """Call `name` in this load from now on. Returns the load that it had."""

    def also_as_good(self, name: str, load: Any) -> None:
        """Note that `name` passes as many public checks in this load as in the one it has."""
