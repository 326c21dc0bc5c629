"""What verifying an assignment finds."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class MistakeRow(NamedTuple):
    """How one mistake fared against its own question's checks."""

    name: str
    failed: list[str]  # by Check.id
    is_named: bool


@dataclass
class Findings:
    """What one task of `verify` has found, or all of them."""

    unfair: list[str] = field(default_factory=list)  # these stop a build
    weak: list[str] = field(default_factory=list)  # these fail `verify`, and a build warns
    rows: list[MistakeRow] = field(default_factory=list)
    parroted: list[list[str]] = field(default_factory=list)  # hidden checks, for each way to guess
    mutants: int = 0
    survivors: list[str] = field(default_factory=list)  # mutants that keep full marks
    misnamed: list[str] = field(default_factory=list)  # get a hint, and differ from its mistake

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Findings":
        return cls(**{**data, "rows": [MistakeRow(*row) for row in data["rows"]]})

    def add(self, other: "Findings") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)
