"""What verifying an assignment finds."""

from dataclasses import dataclass, field


@dataclass
class Row:
    """How one mistake fared against its own question's checks."""

    name: str
    question: int
    failed: list[bool]  # public checks, then hidden ones
    score: float
    is_named: bool


@dataclass
class Findings:
    unfair: list[str] = field(default_factory=list)  # these stop a build
    weak: list[str] = field(default_factory=list)  # these fail `verify`, and a build warns
    rows: list[Row] = field(default_factory=list)

    def add(self, other: "Findings") -> None:
        self.unfair += other.unfair
        self.weak += other.weak
        self.rows += other.rows
