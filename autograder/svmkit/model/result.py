"""The one result type. The terminal, JSON, HTML and CSV are all views of it."""

import re
from dataclasses import dataclass, field
from typing import Any

from svmkit.model.outcome import BLANK, LIMIT

PICTURE = re.compile(r"(data:image/[\w.+-]+;base64,[\w+/=]+)")  # as it is pasted into Markdown


@dataclass(frozen=True)
class Line:
    """A place in the student's code that is worth a look."""

    place: str  # the file, and in a notebook the cell
    line: int
    text: str
    start: int = 0  # the columns to underline
    end: int = 0
    function: str = ""  # that holds it


@dataclass(frozen=True)
class Value:
    """What one of the student's expressions came to on a failing input."""

    line: int
    name: str
    value: str


@dataclass(frozen=True)
class Excerpt:
    """One top-level statement of the graded code."""

    place: str
    line: int  # its first
    text: str


@dataclass
class CheckResult:
    """The verdict of one check."""

    name: str
    title: str
    passed: bool = True
    output: str = ""
    hint: str = ""
    mistake: str = ""
    problem: str = ""  # one of outcome.PROBLEMS
    function: str = ""  # the graded name that the check used last
    points: float = 0
    lines: list[Line] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)  # where there is neither a hint nor a line

    @property
    def score(self) -> float:
        return self.points if self.passed else 0


@dataclass
class QuestionResult:
    """The verdicts of one question's checks."""

    number: int
    title: str
    public: list[CheckResult] = field(default_factory=list)
    hidden: list[CheckResult] = field(default_factory=list)

    @property
    def points(self) -> float:
        return round(sum(check.points for check in self.hidden), 2)

    @property
    def score(self) -> float:
        return round(sum(check.score for check in self.hidden), 2)

    @property
    def passed(self) -> bool:
        """Whether it passes all its public checks."""
        return all(check.passed for check in self.public)

    def lines(self, function: str) -> list[Line]:
        return next((c.lines for c in self.public if c.function == function and c.lines), [])

    @property
    def started(self) -> bool:
        return any(check.problem != BLANK for check in self.public)

    @property
    def mistakes(self) -> dict[str, str]:
        """The hint of each mistake that was recognised, by its id."""
        return {c.mistake: c.hint for c in self.public + self.hidden if c.mistake}

    @property
    def hit_limit(self) -> bool:
        return any(check.problem == LIMIT for check in self.public + self.hidden)


@dataclass
class Written:
    """An answer in words, which the staff mark."""

    number: int
    title: str
    points: float
    text: str  # empty if none was found
    max_words: int = 0  # or no limit

    @property
    def prose(self) -> str:
        """The text, without the data of its pictures."""
        return PICTURE.sub("picture", self.text)

    @property
    def words(self) -> int:
        """How many there are. A picture, a dash or a bullet is none."""
        text = re.sub(r"!\[[^\]\n]{0,200}\]\([^)\s]{0,200}\)", " ", self.prose)
        return sum(any(map(str.isalnum, word)) for word in text.split())

    @property
    def is_too_long(self) -> bool:
        return 0 < self.max_words < self.words


@dataclass
class Result:
    """All that grading finds in one upload."""

    assignment: str
    version: str
    questions: list[QuestionResult]
    file: str = ""  # empty when nothing could be graded
    notes: list[str] = field(default_factory=list)
    ambiguous: bool = False  # another file could have been meant
    code: str = ""  # the graded code as one file
    excerpts: list[Excerpt] = field(default_factory=list)  # the same, by cell and line
    looks: list[str] = field(default_factory=list)  # why the staff should look at this program
    written: list[Written] = field(default_factory=list)
    waived: list[str] = field(default_factory=list)  # the hidden checks that were not run
    work: dict[str, str] = field(default_factory=dict)  # a digest of the code of each question
    other_files: list[str] = field(default_factory=list)  # in the upload, and not code

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        def check(c: dict[str, Any]) -> CheckResult:
            lines, values = (
                (Line(**at) for at in c["lines"]),
                (Value(**v) for v in c.get("values", ())),
            )
            return CheckResult(**{**c, "lines": list(lines), "values": list(values)})

        def question(q: dict[str, Any]) -> QuestionResult:
            public, hidden = ([check(c) for c in q[kind]] for kind in ("public", "hidden"))
            return QuestionResult(q["number"], q["title"], public, hidden)

        questions = [question(q) for q in data["questions"]]
        written = [Written(**answer) for answer in data["written"]]
        excerpts = [Excerpt(**excerpt) for excerpt in data["excerpts"]]
        return cls(**{**data, "questions": questions, "excerpts": excerpts, "written": written})

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 2)

    @property
    def score(self) -> float:
        return round(sum(question.score for question in self.questions), 2)
