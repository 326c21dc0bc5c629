"""One assignment, as its folder describes it."""

import ast
import functools
import hashlib
from pathlib import Path

from svmkit.checks.check import Check
from svmkit.checks.public import checks_in, public_checks
from svmkit.course.entries import Entry, read_entries
from svmkit.course.files import Files
from svmkit.course.settings import read_settings
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec
from svmkit.submission.choose import load_text
from svmkit.submission.program import Program
from svmkit.submission.statements import IMPORTS, statements
from svmkit.submission.upload import Cell


class Assignment:
    """What the files say. What takes time to work out is in its `AnswerKey`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name, self.files = folder, folder.name, Files(folder)
        self.settings = read_settings(folder / "assignment.toml")
        self.spec = Spec(self.name, self.settings.title, self._version(), self.settings.questions)
        public, hidden = self.files.run("public_checks", "hidden_checks")
        self.public, self.hidden = public_checks(public, self.spec), checks_in(hidden)
        self._validate(self.public, "public_checks.py", {"student"})
        self._validate(self.hidden, "hidden_checks.py", {"student", "reference", "rng"})
        if unknown := set(self.settings.waive) - {check.name for check in self.hidden}:
            raise CourseError(
                f"{folder / 'assignment.toml'}: waive names {min(unknown)}, not a hidden check. "
                f"They are: {', '.join(check.name for check in self.hidden)}."
            )

    def _version(self) -> str:
        texts = [(name, self.files.text(name)) for name in sorted(self.files.paths)]
        return hashlib.sha256(repr([self.settings, texts]).encode()).hexdigest()[:8]

    def _validate(self, checks: list[Check], file: str, arguments: set[str]) -> None:
        numbers = {question.number for question in self.spec.questions}
        for check in checks:
            where = f"{self.folder / file}: check {check.name}"
            if check.question not in numbers:
                raise CourseError(
                    f"{where} is for question {check.question}, not in assignment.toml."
                )
            if not check.title or not check.weight > 0:
                raise CourseError(f"{where} needs a docstring, and a weight above 0.")
            if check.wants[:1] != ["student"] or not set(check.wants) <= arguments:
                others = "".join(f", may take {name}" for name in sorted(arguments - {"student"}))
                raise CourseError(f"{where} must take student first{others}, and nothing else.")
        for question in self.spec.graded:
            if not any(check.question == question.number for check in checks):
                self.files.refuse_repeats(file)
                raise CourseError(f"{self.folder / file}: question {question.number} has no check.")

    @functools.cached_property
    def reference(self) -> Program:
        master = self.files.master
        handout = {name: self.files.text(name) for name in self.files.for_students(master)}
        program = load_text(master, self.files.text(master), self.spec, handout)
        for name in self.spec.question_of:
            if not any(name in step.binds for step in program.steps):
                self.files.tree(master)  # a syntax error is the likelier cause
                raise CourseError(
                    f"{self.folder / master}: {name}, in assignment.toml, is missing."
                )
        return program

    @functools.cached_property
    def provided(self) -> dict[str, str]:
        """The handout's modules that graded functions may use."""
        files = {step.file for step in self.reference.steps} - {self.files.master}
        return {name: self.files.text(name) for name in sorted(files)}

    @functools.cached_property
    def reference_text(self) -> str:
        """The reference solution as a plain module, without the handout."""
        return "\n\n\n".join(self.without_handout(self.files.text(self.files.master))) + "\n"

    def without_handout(self, text: str) -> list[str]:
        """The imports, then each other statement, that the reference needs of a master's `text`."""
        master = self.files.master
        given = statements([Cell(master, text)])
        wanted = {name for s in self.reference.steps if s.file == master for name in s.binds}
        code = [
            s.piece.text
            for s in given
            if (s.binds | s.modifies) & wanted and not isinstance(s.node, IMPORTS)
        ]
        wanted |= {n.id for n in ast.walk(ast.parse("\n".join(code))) if isinstance(n, ast.Name)}
        imports = [s.piece.text for s in given if s.binds & wanted and isinstance(s.node, IMPORTS)]
        return ["\n".join(imports), *code]

    @functools.cached_property
    def entries(self) -> list[Entry]:
        return read_entries(self.files, "mistakes.py") + read_entries(self.files, "alternatives.py")

    @property
    def live_entries(self) -> list[Entry]:
        graded = {name for question in self.spec.graded for name in question.functions}
        return [entry for entry in self.entries if entry.function in graded]

    def has_waiver(self, question: int) -> bool:
        return any(c.question == question and c.name in self.settings.waive for c in self.hidden)

    def parameters(self) -> dict[str, list[str]]:
        return {
            node.name: [argument.arg for argument in node.args.args]
            for node in self.files.tree(self.files.master).body
            if isinstance(node, ast.FunctionDef) and node.name in self.spec.functions
        }

    def load(self, text: str, name: str = "submission.py", spec: Spec | None = None) -> Program:
        return load_text(name, text, spec or self.spec, self.provided)

    def load_entry(self, entry: Entry, spec: Spec | None = None) -> Program:
        return self.load(entry.put_into(self.reference_text, self.reference), spec=spec)
