"""The public facts about an assignment: what is asked, and what the hints are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from svmkit.model.limits import ANSWER_SECONDS

PYTHON = (3, 13)  # that students may write, and that Gradescope's image and the container have
NUMERIC_FORMS = {
    "number": "a number",
    "fraction": "a number from 0 to 1",
    "count": "a whole number",
}

# The fields that the parser and a worker are not sent. `subjects` names hidden checks.
_FOR_THE_JUDGE = {"parameters", "hints", "subjects", "workload", "responses", "forms", "secrets"}


@dataclass(frozen=True)
class Question:
    """One table of assignment.toml."""

    number: int
    title: str
    points: float
    seconds: float  # for each function, over all its calls; for variables, see upload/variables.py
    functions: list[str]  # "Model.fit" is a method
    answers: dict[str, str]  # variable -> its choices ("abcd"), or one of NUMERIC_FORMS
    supplied: bool  # it is dropped, and the handout gives its solution
    may_change_arguments: bool = False
    forbidden: list[str] = field(default_factory=list)
    written: bool = False  # it is answered in words, and marked by the staff
    max_words: int = 0  # of that answer; 0 for no limit
    variables: list[str] = field(default_factory=list)  # top-level names, of any type
    loops: bool = True  # whether its functions may have any

    @property
    def names(self) -> list[str]:
        return [*self.functions, *self.variables, *self.answers]


@dataclass
class Spec:
    """An assignment, without its checks, solution or seed. Students and workers get a copy."""

    name: str
    title: str
    version: str
    questions: list[Question]
    libraries: list[str] = field(default_factory=list)  # beyond the usual ones
    parameters: dict[str, list[str]] = field(default_factory=dict)  # by function
    given: list[str] = field(default_factory=list)  # see master.given
    asked: dict[str, list[str]] = field(default_factory=dict)  # see markers.around_answers
    provided: list[str] = field(default_factory=list)  # the handout's own modules
    data_files: list[str] = field(default_factory=list)  # its other files that code may read
    data_size: int = 0  # of those, in bytes
    imports: list[str] = field(default_factory=list)  # the reference's, which a worker starts with
    hints: dict[str, str] = field(default_factory=dict)  # by mistake
    subjects: dict[str, str] = field(default_factory=dict)  # by check, if it calls several names
    workload: dict[str, float] = field(default_factory=dict)  # by function; see grading/answers.py
    responses: dict[str, Any] = field(
        default_factory=dict
    )  # by function; see feedback/diagnosis.py
    forms: dict[str, Any] = field(default_factory=dict)  # by variable; see checks/defaults.py
    secrets: dict[str, Any] = field(default_factory=dict)  # by variable; see grading/variables.py

    def __post_init__(self) -> None:
        self.question_of = {name: q for q in self.questions for name in q.names}
        self.functions = [name for q in self.questions for name in q.functions]
        self.variables = [name for q in self.questions for name in q.variables]
        self.answers = {name: form for q in self.questions for name, form in q.answers.items()}
        self.classes: dict[str, list[str]] = {}  # each one's graded methods
        for name in (name for name in self.functions if "." in name):
            self.classes.setdefault(top(name), []).append(name)
        self.has_objects = bool(self.classes or self.libraries or self.variables)
        self.scored = [q for q in self.questions if not q.supplied]
        self.graded = [q for q in self.scored if not q.written]  # by the checks
        self.written = [q for q in self.scored if q.written]
        self.points = sum(q.points for q in self.scored)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Spec":
        return cls(**{**data, "questions": [Question(**q) for q in data["questions"]]})

    def outline(self) -> dict[str, Any]:
        """What the parser or a worker needs of this, in JSON's types."""
        questions = [vars(question) for question in self.questions]
        sent = (its.name for its in fields(self) if its.name not in _FOR_THE_JUDGE)
        return {**{key: getattr(self, key) for key in sent}, "questions": questions}

    def seconds(self, name: str) -> float:
        """The time limit of a graded name, over all its calls, or those of its object."""
        return ANSWER_SECONDS if name in self.answers else self.question_of[name].seconds

    @property
    def asked_seconds(self) -> float:
        """The time limits, added up. A question's variables count once."""
        own = [self.seconds(name) for q in self.graded for name in [*q.functions, *q.answers]]
        return sum(own) + sum(q.seconds for q in self.graded if q.variables)

    def question_meant(self, text: str) -> Question | None:
        """The question that `grader.check` takes this for: "q3", "3", or one of its names."""
        number = re.fullmatch(r"(?i)\s*(?:q|question)?[ _]*(\d{1,9})[a-z]?\s*", text)
        for question in self.questions:
            if number and question.number == int(number[1]):
                return question
            if text in [*question.names, *map(top, question.names)]:
                return question
        return None

    def earlier(self, name: str, others: Iterable[str]) -> set[str]:
        """Those of `others` from an earlier question, or listed before it in the same class."""
        question = self.question_of[name]
        before = question.names[: question.names.index(name)]
        return {
            other
            for other in others
            if self.question_of[other].number < question.number
            or (other in before and top(other) == top(name))
        }


def top(name: str) -> str:
    """What stands before the first dot: the class of a method, or the package of a module."""
    return name.partition(".")[0]
