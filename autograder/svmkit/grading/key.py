"""An assignment, with all that is worked out once for its version: answers and hints."""

import functools
import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmkit.checks.check import Check
from svmkit.checks.stored import recall
from svmkit.checks.student import Student
from svmkit.course.assignment import Assignment
from svmkit.model.outcome import Outcome, Runner
from svmkit.model.spec import Spec
from svmkit.submission.choose import load_cells
from svmkit.submission.loaded import Loaded
from svmkit.submission.plan import Plan
from svmkit.submission.program import Program
from svmkit.submission.upload import Cell


@dataclass(frozen=True, repr=False)
class AnswerKey:
    assignment: Assignment
    spec: Spec  # the assignment's, with its parameters, hints and probes
    provided: dict[str, str]  # the handout's own modules
    solution: list[str]  # the reference, without the handout: its imports, then each statement
    public_files: list[str]
    known: dict[str, str]  # see checks/stored.py
    seed: str

    @property
    def reference_text(self) -> str:
        return "\n\n\n".join(self.solution) + "\n"

    @functools.cached_property
    def public_sources(self) -> dict[str, str]:
        """The public checks and their modules, by the names under which they are imported."""
        return {
            file.removesuffix(".py"): self.assignment.files.text(file) for file in self.public_files
        }

    @functools.cached_property
    def reference(self) -> Program:
        return self.load(*self.solution)

    def load(self, *blocks: str) -> Program:
        """A program of the instructor's own. Each block is remembered as a notebook's cell is."""
        cells = [Cell(f"submission.py, block {n}", text) for n, text in enumerate(blocks, 1)]
        return load_cells("submission.py", cells, self.spec, self.provided)

    def stand_ins(self, names: set[str]) -> Program:
        """The reference's versions of these functions, and of none that comes later."""
        spec, reference = self.spec, self.reference
        last = max(spec.question_of[name].number for name in names)
        later = {name for name, question in spec.question_of.items() if question.number > last}
        kept = {
            n for n in reference.influencing(names) if not later & {*reference.statements[n].binds}
        }
        homes = {name: reference.homes[name] for name in names}
        return replace(reference.only(kept), homes=homes)

    def extras(self, check: Check) -> dict[str, Any]:
        """A hidden check's arguments. Its inputs depend on the seed and its own name alone."""
        extras: dict[str, Any] = {}
        if "rng" in check.wants:
            digest = hashlib.sha256(f"{self.seed}/{check.name}".encode()).digest()
            extras["rng"] = np.random.default_rng(int.from_bytes(digest, "big"))
        if "reference" in check.wants:
            extras["reference"] = Student(self._reference, self.spec)
        return extras

    @functools.cached_property
    def _reference(self) -> "_Reference":
        return _Reference(self)


class _Reference(Runner):
    """The reference solution, which remembers what it returned."""

    def __init__(self, key: AnswerKey) -> None:
        self.key = key

    @functools.cached_property
    def _loaded(self) -> Loaded:
        return Loaded(self.key.reference, self.key.spec, Plan(is_fixed=True))

    def call(self, name: str, args: Any) -> Outcome:
        return Outcome(recall(name, args, lambda: self._value(name, args)))

    def _value(self, name: str, args: Any) -> Any:
        outcome = self._loaded.call(name, args)
        if outcome.problem:
            raise RuntimeError(f"the reference's {name} failed: {outcome.message}")
        return outcome.value
