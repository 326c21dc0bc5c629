"""An assignment, with all that is worked out once for its version: answers and hints."""

import ast
import functools
import hashlib
import json
import re
import tempfile
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from svmkit.checks.check import Check
from svmkit.checks.stored import recall
from svmkit.checks.student import Student
from svmkit.course.assignment import Assignment
from svmkit.course.entries import Entry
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
    cache: Path  # the folder of its large values

    def __post_init__(self) -> None:
        self.assignment.use_defaults(self.spec)

    def with_spec(self, spec: Spec) -> "AnswerKey":
        """The same key with more in its spec. What it has worked out so far is kept."""
        other = replace(self, spec=spec)
        vars(other).update({k: v for k, v in vars(self).items() if k not in vars(other)})
        return other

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

    def in_the_master(self, message: str) -> str:
        """A message about the reference, with the master's own lines for its places."""
        files = self.assignment.files
        lines = [line.strip() for line in files.text(files.master).split("\n")]

        def place(match: re.Match[str]) -> str:
            text = self.solution[int(match[1]) - 1].split("\n")[int(match[2]) - 1].strip()
            number = next((n for n, line in enumerate(lines, 1) if line.startswith(text)), 0)
            return files.where(files.master, number) if number else files.master

        return re.sub(r"submission.py, block (\d+), line (\d+)", place, message)

    def program(self, *blocks: str) -> Program:
        """A program of the instructor's own. Each block is remembered as a notebook's cell is."""
        cells = [Cell(f"submission.py, block {n}", text) for n, text in enumerate(blocks, 1)]
        return program_in(Upload({"submission.py": cells}), self.spec, self.provided)

    def session(self, program: Program, start: Start) -> AbstractContextManager[Session]:
        """Run a program beside the handout's files, in workers from `start`."""
        return open_session(program, self.spec, start, self.handout_files)

    def up_to(self, number: int, program: Program | None = None) -> Program:
        """The reference, or a program like it, without what only the later variables need."""
        program = program or self.reference
        if not self.spec.variables:
            return program
        ends = [
            at for n, at in program.read_at.items() if self.spec.question_of[n].number <= number
        ]
        others = program.behind_all([*self.spec.functions, *self.spec.answers])
        return program.only([*range(max(ends, default=-1) + 1), *others])

    def with_entry(self, entry: Entry, number: int) -> Program:
        """The reference as far as this question, with a mistake or an alternative in it."""
        return self.up_to(number, self.program(*entry.put_into(self.solution)))

    def run_reference(self, number: int) -> ProgramRun:
        """The reference as far as this question, run in this process with no limit."""
        return self.run(self.up_to(number))

    def run(self, program: Program) -> ProgramRun:
        """A program of the instructor's own, likewise."""
        return ProgramRun(program, self.spec, self._folder.name)

    @functools.cached_property
    def _folder(self) -> tempfile.TemporaryDirectory:
        folder = tempfile.TemporaryDirectory(prefix="svmkit-", ignore_cleanup_errors=True)
        write_files(folder.name, self.handout_files)
        return folder

    def names_used(self, question: Question) -> set[str]:
        """A question's own names, and the graded ones that the reference uses for them."""
        graded = [*self.spec.functions, *self.spec.earlier(question.names[0], self.spec.variables)]
        behind = (self.reference.names_behind(name, graded) for name in question.names)
        return set(question.names).union(*behind)

    def substitutes(self, names: set[str]) -> Program:
        """The reference's versions of these functions, and of none that comes later."""
        spec, names = self.spec, names.intersection(self.spec.functions)
        known = frozenset(names)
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

    def copies(self, names: set[str]) -> dict[str, Path]:
        """The files that hold the reference's values of those variables among `names`."""
        files = {name: self.spec.secrets.get(name, {}).get("copy") for name in sorted(names)}
        return {name: self.cache / file for name, file in files.items() if file}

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
            extras["reference"] = Student(
                self._reference(check.question), self.spec, check.question
            )
        return extras

    def _reference(self, number: int) -> "_Reference":
        last = max(
            (q.number for q in self.spec.questions if q.variables and q.number <= number),
            default=-1,
        )
        return self._references.setdefault(last, _Reference(self, last))

    @functools.cached_property
    def _references(self) -> dict[int, "_Reference"]:
        return {}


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

    def __init__(self, key: AnswerKey, number: int) -> None:
        self.key, self._number = key, number
        self._history: list[Request] = []  # of this check
        self._done = 0  # of those
        self._has_objects = key.spec.has_objects

    @functools.cached_property
    def _run(self) -> ProgramRun:
        return self.key.run_reference(self._number)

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
