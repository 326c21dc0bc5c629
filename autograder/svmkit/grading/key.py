"""An assignment, with all that is worked out once for its version: answers and hints."""

import ast
import functools
import hashlib
import json
import tempfile
from contextlib import AbstractContextManager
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
from svmkit.model.spec import Question, Spec, top
from svmkit.sandbox.launcher import Start, write_files
from svmkit.sandbox.session import Session, open_session
from svmkit.upload.cells import Cell
from svmkit.upload.choose import program_in
from svmkit.upload.files import Upload
from svmkit.upload.program import Program
from svmkit.worker.run import ProgramRun


@dataclass(frozen=True, repr=False)
class AnswerKey:
    """All that grading needs. `prepare.open_key` makes it."""

    assignment: Assignment
    spec: Spec  # the assignment's, with its parameters, hints and responses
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
    def handout_files(self) -> dict[str, bytes]:
        """The modules and the data beside which a program runs."""
        source = self.assignment.files.handed_out
        modules = {name: text.encode() for name, text in self.provided.items()}
        return modules | {name: source(name).read_bytes() for name in self.spec.data_files}

    @functools.cached_property
    def reference(self) -> Program:
        return self.program(*self.solution)

    def program(self, *blocks: str) -> Program:
        """A program of the instructor's own. Each block is remembered as a notebook's cell is."""
        cells = [Cell(f"submission.py, block {n}", text) for n, text in enumerate(blocks, 1)]
        return program_in(Upload({"submission.py": cells}), self.spec, self.provided)

    def session(self, program: Program, start: Start) -> AbstractContextManager[Session]:
        """Run a program beside the handout's files, in workers from `start`."""
        return open_session(program, self.spec, start, self.handout_files)

    def run_reference(self) -> ProgramRun:
        """The reference, run in this process with no limit."""
        return ProgramRun(self.reference, self.spec, self._folder.name)

    @functools.cached_property
    def _folder(self) -> tempfile.TemporaryDirectory:
        folder = tempfile.TemporaryDirectory(prefix="svmkit-", ignore_cleanup_errors=True)
        write_files(folder.name, self.handout_files)
        return folder

    def functions_used(self, question: Question) -> set[str]:
        """A question's own names, and the graded functions that the reference uses for them."""
        behind = (self.reference.functions_behind(n, self.spec.functions) for n in question.names)
        return set(question.names).union(*behind)

    def substitutes(self, names: set[str]) -> Program:
        """The reference's versions of these functions, and of none that comes later."""
        spec, known = self.spec, frozenset(names)
        if known not in self._substitutes:
            allowed = names.union(*(spec.earlier(name, spec.question_of) for name in names))
            others = spec.question_of.keys() - allowed
            program = self.program(*(_without_methods(block, others) for block in self.solution))
            later = others - set(map(top, allowed))
            behind = program.behind_all(names)
            kept = [
                number for number in behind if not later & program.statements[number].names.binds
            ]
            homes = {name: program.homes[name] for name in sorted(names)}
            self._substitutes[known] = replace(program.only(kept), homes=homes)
        return self._substitutes[known]

    @functools.cached_property
    def _substitutes(self) -> dict[frozenset[str], Program]:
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
    def _run(self) -> ProgramRun:
        return self.key.run_reference()

    def call(self, request: Request) -> Outcome:
        if request.serial == 0:
            self._history, self._done = [], 0
        self._history.append(request)
        # What an object does depends on all that was done before.
        asked = self._history if self._has_objects else [replace(request, serial=0)]
        return Outcome(recall(request.name, json.dumps([r.to_json() for r in asked]), self._value))

    def _value(self) -> Any:
        for request in self._history[self._done if self._has_objects else -1 :]:
            outcome = self._run.call(request)
        self._done = len(self._history)
        if outcome.problem:
            raise RuntimeError(f"the reference's {request.name} failed: {outcome.message}")
        return outcome.value
