"""What the class's files need to know of one result."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from svmkit.classroom.answers import Answer
from svmkit.classroom.decisions.seen import Work
from svmkit.model.outcome import BLANK, NOT_RUN
from svmkit.model.quiz import QuizQuestion
from svmkit.model.result import CheckResult, Line, QuestionResult, Result
from svmkit.model.spec import Spec

MISTAKE, ANSWER, UNNAMED = "mistake", "answer", "unnamed"


@dataclass(frozen=True)
class ErrorGroup:
    """An error. It is equal for students who made the same one."""

    kind: str
    question: int
    title: str
    values: tuple[str, ...] = ()  # what went in and came out
    hint: str = field(default="", compare=False)
    name: str = ""  # the variable of a concept question
    given: str = field(default="", compare=False)  # the wrong answer to it


@dataclass
class Findings:
    """What grading found in one submission, before any decision."""

    scores: dict[int, float] | None = None  # by question; None if the grader failed
    fault: str = ""  # then, why
    cause: str = ""  # and what the student may be told of it
    blank: list[int] = field(default_factory=list)  # questions
    failed: list[str] = field(default_factory=list)  # hidden checks
    errors: list[ErrorGroup] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)
    written: dict[int, Answer] = field(default_factory=dict)  # by question
    work: dict[int, Work] = field(default_factory=dict)  # by question, and WHOLE
    is_late: bool = False  # says the LMS
    handed_in: datetime | None = None
    unused: list[tuple[str, str]] = field(default_factory=list)  # (file, why)
    quiz: list[QuizQuestion] = field(default_factory=list)
    no_quiz: str = ""  # the fault of the grader's that is why there is none
    fingerprint: str = ""
    is_published: bool = False
    digests: list[str] = field(default_factory=list)  # of the saved results that it needs

    @property
    def score(self) -> float | None:
        return None if self.scores is None else round(float(sum(self.scores.values())), 2)


def pointed_lines(questions: list[QuestionResult]) -> list[Line]:
    checks = [check for question in questions for check in question.public + question.hidden]
    return list(dict.fromkeys(line for check in checks for line in check.lines))


def findings_of(result: Result, spec: Spec) -> Findings:
    started = [question for question in result.questions if question.started]
    return Findings(
        scores={question.number: float(question.score) for question in result.questions},
        blank=[question.number for question in result.questions if not question.started],
        failed=[
            check.name for question in started for check in question.hidden if not check.passed
        ],
        errors=[error for question in started for error in _errors(question, spec)],
        looks=_looks(result),
    )


def _errors(question: QuestionResult, spec: Spec) -> list[ErrorGroup]:
    number = question.number
    errors = [
        ErrorGroup(MISTAKE, number, name.replace("_", " "), hint=hint)
        for name, hint in question.mistakes.items()
    ]
    named = {check.function for check in question.public + question.hidden if check.mistake}
    failures = defaultdict(list)
    for check in question.hidden:
        if (
            not check.passed
            and check.problem not in (BLANK, NOT_RUN)
            and check.function not in named
        ):
            failures[check.function].append(check)
    for name, checks in failures.items():
        if name in spec.answers:
            first = checks[0]
            errors.append(
                ErrorGroup(ANSWER, number, first.title, (), first.hint, name, first.output)
            )
        else:
            errors.append(ErrorGroup(UNNAMED, number, name, tuple(map(_returned, checks))))
    return errors


def _returned(check: CheckResult) -> str:
    """The call and what came of it, without the student's own lines and prints."""
    lines = check.output.partition("\nIt printed:")[0].split("\n")
    return "\n".join([lines[0], lines[-1]] if check.problem and len(lines) > 2 else lines)


def _looks(result: Result) -> list[str]:
    if not result.file:
        return [" ".join(["Nothing to grade.", *result.notes[:1]]), *result.looks]
    looks = list(result.looks)
    if limited := [str(q.number) for q in result.questions if q.hit_limit]:
        looks.append(f"Hit a limit or crashed in question {', '.join(limited)}.")
    if not any(question.started for question in result.questions):
        looks.append(f"No question is started in {result.file}.")
    return looks
