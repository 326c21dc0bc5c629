"""What the judge and a worker tell each other about the run of the top-level statements."""

from dataclasses import dataclass
from typing import Any

# Why a worker has stopped a statement. The judge has a sentence for each.
TOO_LONG, TOO_LATE, TOO_LARGE = "too long", "too late", "too large"


@dataclass
class Plan:
    """How a worker is to run a program."""

    skipped: dict[int, str]  # the statements that were stopped before, with the reason
    finished: list[int]  # those that came to an end in an earlier worker
    statement_seconds: float
    run_seconds: float
    kept_memory: int

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Plan":
        return cls(**{**data, "skipped": dict(data["skipped"])})

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "skipped": list(self.skipped.items())}
