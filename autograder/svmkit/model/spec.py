"""The public facts about an assignment: what is asked, and what the hints are."""

from dataclasses import dataclass, field
from typing import Any

ANSWER_SECONDS = 0.3
MOST_SECONDS = 38  # all the time limits together
NUMERIC_FORMS = {
    "number": "a number",
    "fraction": "a number from 0 to 1",
    "count": "a whole number",
}


@dataclass(frozen=True)
class Question:
    number: int
    title: str
    points: float
    seconds: float  # for each function, over all its calls
    functions: list[str]
    answers: dict[str, str]  # variable -> its choices ("abcd"), or one of NUMERIC_FORMS
    supplied: bool

    @property
    def names(self) -> list[str]:
        return [*self.functions, *self.answers]


@dataclass
class Spec:
    name: str
    title: str
    version: str
    questions: list[Question]
    parameters: dict[str, list[str]] = field(default_factory=dict)  # by function
    given: list[str] = field(default_factory=list)  # lines of code that the stubs come with
    folders: list[str] = field(default_factory=list)  # beside the handout's notebook
    hints: dict[str, str] = field(default_factory=dict)  # by mistake
    workload: dict[str, float] = field(default_factory=dict)  # by function; see workload.py
    probes: dict[str, Any] = field(default_factory=dict)  # by function; see diagnosis.py

    def __post_init__(self) -> None:
        self.question_of = {name: q for q in self.questions for name in q.names}
        self.functions = [name for q in self.questions for name in q.functions]
        self.answers = {name: form for q in self.questions for name, form in q.answers.items()}
        self.graded = [q for q in self.questions if not q.supplied]
        self.points = sum(q.points for q in self.graded)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Spec":
        return cls(**{**data, "questions": [Question(**q) for q in data["questions"]]})

    def outline(self) -> dict[str, Any]:
        """What a loader or a worker needs of this, in JSON's types."""
        questions = [vars(question) for question in self.questions]
        kept = {key: getattr(self, key) for key in ("name", "title", "version", "given", "folders")}
        return {**kept, "questions": questions}

    def seconds(self, name: str) -> float:
        return ANSWER_SECONDS if name in self.answers else self.question_of[name].seconds

    def earlier(self, name: str, others: set[str]) -> set[str]:
        """Those of `others` that belong to a question before `name`'s."""
        number = self.question_of[name].number
        return {other for other in others if self.question_of[other].number < number}
