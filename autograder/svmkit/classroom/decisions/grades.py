"""What a student's rows of adjustments.csv, and their lateness, make of their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.late import Lateness, extension, shown
from svmkit.classroom.sheets.files import Value, spelled
from svmkit.model.spec import Question, Spec


@dataclass
class ScoreChange:
    """One step from the checks' score to the grade, as the student reads it."""

    question: int | None
    what: str
    reason: str = ""
    is_a_mark: bool = False  # of a written answer

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.what, self.reason]))


@dataclass
class Grade:
    """What goes on a student's record, and how it came about."""

    total: Value = None  # None while there is no grade to give
    questions: dict[int, float] = field(default_factory=dict)
    changes: list[ScoreChange] = field(default_factory=list)  # those that count
    set_by: dict[int | None, Adjustment] = field(default_factory=dict)  # by question
    unmarked: list[int] = field(default_factory=list)  # written questions that hold up the total
    lateness: Lateness | None = None  # None without a policy or a time
    late_change: ScoreChange | None = None  # if it is late

    @property
    def is_set(self) -> bool:
        """Whether the staff set the total."""
        return None in self.set_by

    @property
    def adjustments(self) -> list[ScoreChange]:
        return [change for change in self.changes if not change.is_a_mark]

    @property
    def score(self) -> Value:
        """The total as it is shown. It has more digits if it was set on another scale."""
        return round(self.total, 2) if isinstance(self.total, float) else self.total


def decide(
    rows: Sequence[Adjustment],
    scores: Mapping[int, float] | None,
    spec: Spec,
    lateness: Lateness | None = None,
) -> Grade:
    """The grade, from the score of each question. Without those, only a total that is set."""
    grade = Grade(lateness=lateness)
    if scores is not None:
        for question in spec.scored:
            own = [row for row in rows if row.question == question.number]
            _decide_question(own, question, scores.get(question.number, 0.0), grade)
    totals = [row for row in rows if row.question is None]
    earned = round(float(sum(grade.questions.values())), 2)
    if final := _set_row(totals):
        grade.set_by[None], grade.total, grade.unmarked = final, _scaled(final, spec.points), []
        what = f"Total set to {spelled(grade.score)}" if grade.score != "" else "Total withheld"
        grade.changes.append(ScoreChange(None, what, final.reason))
    elif scores is not None and not grade.unmarked:
        total = earned + _added(totals, earned, grade) - _late_cost(earned, grade)
        grade.total = round(max(total, 0.0), 2)
    else:
        _late_cost(None, grade)
    grade.changes += _remarks(totals, lateness)
    return grade


def _set_row(rows: Sequence[Adjustment]) -> Adjustment | None:
    return next((row for row in rows if row.set is not None), None)


def _scaled(row: Adjustment, points: float) -> Value:
    if isinstance(row.set, float) and row.out_of:
        return row.set * points / row.out_of
    return row.set


def _decide_question(
    rows: Sequence[Adjustment], question: Question, score: float, grade: Grade
) -> None:
    number = question.number
    if row := _set_row(rows):
        value = _scaled(row, question.points)
        assert isinstance(value, float)
        what = f"Question {number} set to {value:g}, from {score:g}"
        if question.written:
            what = f"Question {number} is marked {value:g} of {question.points:g}"
        grade.changes.append(ScoreChange(number, what, row.reason, question.written))
        grade.set_by[number], score = row, value
    elif question.written and question.points:
        grade.unmarked.append(number)
        return
    grade.questions[number] = round(max(score + _added(rows, score, grade), 0.0), 2)


def _added(rows: Sequence[Adjustment], earned: float, grade: Grade) -> float:
    """Every percentage is of the same points, so the order of the rows does not matter."""
    total = 0.0
    for row in rows:
        if row.add is not None:
            points = round(earned * row.add / 100, 2) + 0.0 if row.is_percent else row.add
            amount = f"{row.add:+g}% ({points:+g})" if row.is_percent else f"{points:+g}"
            what = f"Question {row.question}" if row.question else "Total"
            grade.changes.append(ScoreChange(row.question, f"{what} {amount}", row.reason))
            total += points
    return total


def _late_cost(earned: float | None, grade: Grade) -> float:
    """The deduction, which is noted in `grade`. `earned` is None while there is no total."""
    late = grade.lateness
    if not (late and late.days):
        return 0.0
    cost, rate = late.deduction(earned or 0.0), late.policy.per_day * late.days
    amount = f"-{min(rate, 100):g}%" if late.policy.is_percent else f"-{rate:g}"
    if earned is not None:
        amount = f"{amount} (-{cost:g})" if late.policy.is_percent else f"-{cost:g}"
    grade.late_change = ScoreChange(None, f"{late}: {amount}")
    grade.changes.append(grade.late_change)
    return cost


def _remarks(rows: Sequence[Adjustment], lateness: Lateness | None) -> list[ScoreChange]:
    """What the student is told of their extension, and of the rows that have no points."""
    remarks, extended = [], extension(rows)
    if lateness and extended and extended.due != lateness.due:  # everyone's deadline is later
        extended = None
    for row in rows:
        what = f"Deadline moved to {shown(row.due)}" if row is extended and row.due else ""
        reason = "" if row.has_points else row.reason
        if what or reason:
            remarks.append(ScoreChange(None, what, reason))
    return remarks
