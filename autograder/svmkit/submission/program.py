"""What the loader hands on: compiled statements, and which of them each graded name needs."""

from dataclasses import dataclass, field, replace
from typing import Any


@dataclass
class Step:
    """One top-level statement."""

    file: str
    place: str  # the file, and in a notebook the cell
    line: int
    text: str
    binds: list[str]
    defines: bool  # it is an import, a function or a class
    code: str = ""  # marshalled, in base64; empty if the statement must not or cannot run
    reason: str = ""  # then, why


@dataclass
class Plan:
    """How to make one graded name."""

    file: str
    steps: list[int]
    uses: list[str]  # other graded functions


@dataclass
class Program:
    file: str = ""  # empty when nothing can be graded
    notes: list[str] = field(default_factory=list)
    ambiguous: bool = False
    steps: list[Step] = field(default_factory=list)
    plans: dict[str, Plan] = field(default_factory=dict)
    modules: dict[str, str] = field(default_factory=dict)  # import name -> file, "" for a folder
    imports: list[str] = field(default_factory=list)  # libraries

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Program":
        steps = [Step(**step) for step in data["steps"]]
        plans = {name: Plan(**plan) for name, plan in data["plans"].items()}
        return cls(**{**data, "steps": steps, "plans": plans})

    def to_json(self) -> dict[str, Any]:
        plans = {name: vars(plan) for name, plan in self.plans.items()}
        return {**vars(self), "steps": [vars(step) for step in self.steps], "plans": plans}

    def uses(self, name: str) -> set[str]:
        return set(self.plans[name].uses) if name in self.plans else set()

    def only(self, names: set[str]) -> "Program":
        """This program, without a trace of what these names do not need."""
        kept = sorted({number for name in names for number in self.plans[name].steps})
        plans = {
            name: replace(self.plans[name], steps=[kept.index(n) for n in self.plans[name].steps])
            for name in names
        }
        return replace(self, steps=[self.steps[number] for number in kept], plans=plans)

    def source(self, leave_out: frozenset[str] = frozenset()) -> str:
        """The graded code as one text, without the files in `leave_out`."""
        blocks, file = [], None
        for step in self.steps:
            if step.file in leave_out:
                continue
            if step.file != file:
                file = step.file
                blocks.append(f"# {file!r}")
            lines = step.text.split("\n")
            blocks.append("\n".join(lines if step.code else [f"# {line}" for line in lines]))
        return "\n\n".join(blocks) + "\n"
