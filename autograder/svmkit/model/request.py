"""What a check asks of student code."""

from dataclasses import dataclass, field
from typing import Any

from svmkit.model.encoding import decode, encode
from svmkit.model.plain import Handle

# What is done. From METHOD on, the first argument is the object that it is done to.
CALL = "call"  # of a graded function; or an answer is read
READ = "read"  # a variable, as it was at its last `grader.check`, or when `detail` says
WHERE = "where"  # the place of the statement that made it, likewise
DRAW = "draw"  # the same, for the plot that it makes
IS_STARTED = "is started"
VARIABLES = "variables"  # the top-level variables that the function reads are listed
NEW = "new"  # an object of the class `detail`
METHOD = "method"  # the one named `detail` is called
GET, SET = "get", "set"  # the attribute `detail`
APPLY = "apply"  # the second argument, a stand-in, is called on the object and the others

AT_FIRST, AT_THE_END = "at its first check", "at the end"


@dataclass
class Request:
    """One call, or one use of an object that an earlier call of the same check made."""

    name: str  # the graded name whose time it takes, and which answers for the outcome
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    task: str = CALL
    detail: str = ""
    serial: int = 0  # within its check. The objects that it makes are named after it

    @property
    def arguments(self) -> list[Any]:
        return [*self.args, *self.kwargs.values()]

    @property
    def is_graded(self) -> bool:
        """Whether it calls `name` itself."""
        return self.task in (CALL, READ, DRAW) or (self.task, self.detail) == (
            METHOD,
            self.name.partition(".")[2],
        )

    @property
    def has_objects(self) -> bool:
        return self.task == NEW or any(type(argument) is Handle for argument in self.arguments)

    def to_json(self) -> list[Any]:
        arguments = encode(list(self.args)), encode(list(map(list, self.kwargs.items())))
        return [self.name, *arguments, self.task, self.detail, self.serial]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Request":
        name, args, kwargs, *others = data
        return cls(name, tuple(decode(args, True)), dict(decode(kwargs, True)), *others)
