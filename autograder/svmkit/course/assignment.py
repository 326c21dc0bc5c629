"""One assignment, as its folder describes it."""

import functools
import hashlib
from pathlib import Path

from svmkit.checks.check import Check, checks_of
from svmkit.checks.collect import checks_in, public_checks
from svmkit.checks.defaults import hidden_default
from svmkit.course.entries import Entry, read_entries
from svmkit.course.files import ALTERNATIVES, HIDDEN, MISTAKES, PUBLIC, Files
from svmkit.course.settings import read_settings
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec


class Assignment:
    """What the files say. What takes time to work out is in its `AnswerKey`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name, self.files = folder, folder.name, Files(folder)
        self.files.refuse_half_an_upgrade()
        self.settings = settings = read_settings(folder / "assignment.toml")
        self.files.size_of(self.files.data_files(settings.data)[::-1])
        self.digests = {  # of every file but the settings, which count by what they say
            name: hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
            for name, path in self.files.everything(settings.data).items()
            if path.name != "assignment.toml"
        }
        version = hashlib.sha256(repr([settings, self.digests]).encode()).hexdigest()[:8]
        self.spec = Spec(self.name, settings.title, version, settings.questions, settings.libraries)
        public, hidden = self.files.run(PUBLIC, HIDDEN)
        self._public_modules = public
        self.own_checks = checks_in(public), checks_in(hidden)
        self.use_defaults(self.spec)
        self._validate(self.public, PUBLIC, {"student"})
        self._validate(self.hidden, HIDDEN, {"student", "reference", "rng"})
        defaults = [hidden_default(name, self.spec) for name in self.spec.variables]
        if unknown := set(settings.waive) - {check.name for check in defaults + self.hidden}:
            raise CourseError(
                f"{folder / 'assignment.toml'}: waive names {min(unknown)}, not a hidden check. "
                f"They are: {', '.join(check.name for check in defaults + self.hidden)}."
            )

    def use_defaults(self, spec: Spec) -> None:
        """Set `public` and `hidden`. Only a key's spec says which variables get default checks."""
        compared = [
            name for name in spec.variables if spec.secrets.get(name, {}).get("is_compared")
        ]
        self.public = public_checks(self._public_modules, spec)
        self.hidden = [*(hidden_default(name, spec) for name in compared), *self.own_checks[1]]

    def _validate(self, checks: list[Check], group: str, arguments: set[str]) -> None:
        numbers = {question.number for question in self.spec.questions if not question.written}
        seen = set()
        for check in checks:
            where = f"{check.function.__code__.co_filename}: check {check.name}"
            if check.question not in numbers:
                raise CourseError(
                    f"{where} is for question {check.question}, not in assignment.toml."
                )
            if not check.title or not check.weight > 0:
                raise CourseError(f"{where} needs a docstring, and a weight above 0.")
            if check.wants[:1] != ["student"] or not set(check.wants) <= arguments:
                others = "".join(f", may take {name}" for name in sorted(arguments - {"student"}))
                raise CourseError(f"{where} must take student first{others}, and nothing else.")
            if check.name in seen and check.name not in self.spec.answers:
                raise CourseError(f"{where} is defined twice.")
            seen.add(check.name)
        for question in self.spec.graded:
            if not (checks_of(question.number, checks) or question.variables):
                for file in self.files.group(group):
                    self.files.refuse_repeats(file)
                raise CourseError(
                    f"{self.place(group)}: question {question.number} has no check. Write one "
                    f"there, under @check(question={question.number})."
                )

    def place(self, group: str) -> Path:
        """The file or the folder that holds the public checks, say."""
        return self.files.paths.get(
            f"{group}.py", self.folder / (group if self.files.group(group) else f"{group}.py")
        )

    @functools.cached_property
    def entries(self) -> list[Entry]:
        """The mistakes and the alternatives."""
        return [
            e
            for group in (MISTAKES, ALTERNATIVES)
            for e in read_entries(self.files, group, self.spec)
        ]

    @property
    def live_entries(self) -> list[Entry]:
        """The entries of the questions that are not dropped."""
        graded = {name for question in self.spec.graded for name in question.names}
        return [entry for entry in self.entries if entry.function in graded]

    def waived(self, question: int) -> list[str]:
        """The names of a question's waived checks."""
        return [c.name for c in checks_of(question, self.hidden) if c.name in self.settings.waive]
