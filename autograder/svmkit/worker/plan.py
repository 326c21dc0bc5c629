"""How one load of a program goes."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Setback(NamedTuple):
    """Why a statement did not run to its end."""

    reason: str
    is_library: bool = False  # it needs one that is not allowed
    ends_cell: bool = False  # a kernel would not have run the rest of its cell


@dataclass
class Plan:
    skipped: dict[int, Setback] = field(default_factory=dict)  # stopped in an earlier worker
    free: list[int] = field(default_factory=list)  # these run as in a kernel, whatever they do
    rescues: bool = True
    is_fixed: bool = False  # what is stopped has been settled, so nothing more is

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Plan":
        skipped = {number: Setback(*setback) for number, setback in data["skipped"]}
        return cls(**{**data, "skipped": skipped})

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "skipped": list(self.skipped.items())}
