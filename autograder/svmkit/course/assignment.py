"""One assignment, as its folder describes it."""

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
        digest = hashlib.sha256(repr(self.settings).encode())
        for name, path in self.files.everything(self.settings.data).items():
            if path.name != "assignment.toml":
                content = path.read_bytes().replace(b"\r\n", b"\n")
                digest.update(f"{name} {len(content)} ".encode() + content)
        return digest.hexdigest()[:8]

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
    def entries(self) -> list[Entry]:
        return read_entries(self.files, "mistakes.py") + read_entries(self.files, "alternatives.py")

    @property
    def live_entries(self) -> list[Entry]:
        graded = {name for question in self.spec.graded for name in question.functions}
        return [entry for entry in self.entries if entry.function in graded]

    def has_waiver(self, question: int) -> bool:
        return any(c.question == question and c.name in self.settings.waive for c in self.hidden)
