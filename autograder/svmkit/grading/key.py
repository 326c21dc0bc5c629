"""An assignment, with all that is worked out once for its version: answers and hints."""

import ast
import functools
import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmkit.checks.check import Check
from svmkit.checks.stored import recall
from svmkit.checks.student import Student
from svmkit.course.assignment import Assignment
from svmkit.course.files import module_of
from svmkit.model.outcome import Outcome, Runner
from svmkit.model.request import Request
from svmkit.model.spec import Spec, top
from svmkit.upload.choose import load_cells
from svmkit.upload.files import Cell
from svmkit.upload.program import Program
from svmkit.worker.plan import Plan
from svmkit.worker.run import Loaded


@dataclass(frozen=True, repr=False)
class AnswerKey:
    assignment: Assignment
    spec: Spec  # the assignment's, with its parameters, hints and probes
    provided: dict[str, str]  # the handout's own modules
    solution: list[str]  # the reference, without the handout: its imports, then each statement
    public_files: list[str]
    known: dict[str, str]  # see checks/stored.py
    seed: str
    fingerprints: dict[str, str]  # by question; see course/fingerprints.py

    @property
    def reference_text(self) -> str:
        return "\n\n\n".join(self.solution) + "\n"

    @functools.cached_property
    def public_sources(self) -> dict[str, str]:
        """The public checks and their modules, by the names under which they are imported."""
        return {module_of(file): self.assignment.files.text(file) for file in self.public_files}

    @functools.cached_property
    def reference(self) -> Program:
        return self.load(*self.solution)

    def load(self, *blocks: str) -> Program:
        """A program of the instructor's own. Each block is remembered as a notebook's cell is."""
        cells = [Cell(f"submission.py, block {n}", text) for n, text in enumerate(blocks, 1)]
        return load_cells("submission.py", cells, self.spec, self.provided)

    def stand_ins(self, names: set[str]) -> Program:
        """The reference's versions of these functions, and of none that comes later."""
        spec, known = self.spec, frozenset(names)
        if known not in self._stand_ins:
            allowed = names.union(*(spec.earlier(name, spec.question_of) for name in names))
            others = spec.question_of.keys() - allowed
            blocks = [_without_methods(block, others) for block in self.solution]
            program = self.load(*blocks)
            later = others - set(map(top, allowed))
            needed = program.influencing(names)
            kept = {number for number in needed if not later & {*program.statements[number].binds}}
            homes = {name: program.homes[name] for name in names}
            self._stand_ins[known] = replace(program.only(kept), homes=homes)
        return self._stand_ins[known]

    @functools.cached_property
    def _stand_ins(self) -> dict[frozenset[str], Program]:
        return {}

    def extras(self, check: Check) -> dict[str, Any]:
        """A hidden check's arguments. Its inputs depend on the seed and its own name alone."""
        extras: dict[str, Any] = {}
        if "rng" in check.wants:
            digest = hashlib.sha256(f"{self.seed}/{check.name}".encode()).digest()
            extras["rng"] = np.random.default_rng(int.from_bytes(digest, "big"))
        if "reference" in check.wants:
            extras["reference"] = Student(self._reference, self.spec, check.question)
        return extras

    @functools.cached_property
    def _reference(self) -> "_Reference":
        return _Reference(self)


def _without_methods(block: str, names: set[str]) -> str:
    if not any(f"class {top(name)}" in block for name in names if "." in name):
        return block
    tree = ast.parse(block)
    for node in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        kept = [
            part for part in node.body if f"{node.name}.{getattr(part, 'name', '')}" not in names
        ]
        node.body = kept or [ast.Pass()]
    return ast.unparse(tree)


class _Reference(Runner):
    """The reference solution, which remembers what it returned."""

    def __init__(self, key: AnswerKey) -> None:
        self.key = key
        self._history: list[Request] = []  # of this check
        self._done = 0  # of those
        self._has_objects = bool(key.spec.classes or key.spec.libraries)

    @functools.cached_property
    def _loaded(self) -> Loaded:
        return Loaded(self.key.reference, self.key.spec, Plan(is_fixed=True))

    def call(self, request: Request) -> Outcome:
        if request.serial == 0:
            self._history, self._done = [], 0
        self._history.append(request)
        # What an object does depends on all that was done before.
        asked = self._history if self._has_objects else [replace(request, serial=0)]
        return Outcome(recall(request.name, json.dumps([r.to_json() for r in asked]), self._value))

    def _value(self) -> Any:
        for request in self._history[self._done if self._has_objects else -1 :]:
            outcome = self._loaded.call(request)
        self._done = len(self._history)
        if outcome.problem:
            raise RuntimeError(f"the reference's {request.name} failed: {outcome.message}")
        return outcome.value
