"""An assignment, with all that is worked out once for its version: answers and hints."""

import functools
import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmkit.checks.check import Check
from svmkit.checks.stored import recall
from svmkit.checks.student import Student
from svmkit.course.assignment import Assignment
from svmkit.model.outcome import Outcome
from svmkit.model.spec import Spec
from svmkit.submission.runtime import Loaded


@dataclass(frozen=True)
class AnswerKey:
    assignment: Assignment
    spec: Spec  # the assignment's, with its parameters, hints and probes
    provided: dict[str, str]  # the handout's modules that graded functions may use
    known: dict[str, str]  # see checks/stored.py
    seed: str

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
        return _Reference(self.assignment)


class _Reference:
    """A `Runner` for the reference solution, which remembers what it returned."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment

    @functools.cached_property
    def _loaded(self) -> Loaded:
        return Loaded(self.assignment.reference, self.assignment.spec.functions)

    def call(self, name: str, args: Any) -> Outcome:
        return Outcome(recall(name, args, lambda: self._value(name, args)))

    def _value(self, name: str, args: Any) -> Any:
        outcome = self._loaded.call(name, args)
        if outcome.problem:
            raise RuntimeError(f"the reference's {name} failed: {outcome.message}")
        return outcome.value

    def uses(self, name: str) -> set[str]:
        return set()
