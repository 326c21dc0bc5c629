"""What the rows of adjustments.csv mean: whom they name, and what becomes of a score."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from svmkit.classroom.decisions.adjustments import REASON, Adjustment
from svmkit.classroom.people.identity import plain_id
from svmkit.classroom.people.roster import Roster, RosterEntry
from svmkit.classroom.people.submissions import Submission, SubmittedFile
from svmkit.classroom.sheets.files import Value, spelled
from svmkit.model.spec import Question, Spec


@dataclass
class ScoreChange:
    question: int | None
    what: str
    reason: str
    is_a_mark: bool = False  # of a written answer

    def __str__(self) -> str:
        return (
            f"{self.what}: {self.reason}" if self.what and self.reason else self.what or self.reason
        )


@dataclass
class Grade:
    total: Value = None  # None while there is no grade to give
    questions: dict[int, float] = field(default_factory=dict)
    changes: list[ScoreChange] = field(default_factory=list)  # those that count
    is_set: bool = False  # the staff set the total
    unmarked: list[int] = field(default_factory=list)  # written questions that hold up the total

    @property
    def adjustments(self) -> list[ScoreChange]:
        return [change for change in self.changes if not change.is_a_mark]

    @property
    def score(self) -> Value:
        """The total as it is shown. It has more digits if it was set on another scale."""
        return round(self.total, 2) if isinstance(self.total, float) else self.total


def _whom(row: Adjustment, roster: Roster) -> list[RosterEntry]:
    meant = roster.meant_by(row.student)
    if not meant:
        raise row.fault(
            f"{row.student!r} is nobody in this class. Give an ID, email or name from grades.csv."
        )
    if len(meant) > 1:
        handles = " or ".join(repr(roster.handle(students[0])) for students in meant[:5])
        raise row.fault(f"{row.student!r} could be {handles}. Write one of those.")
    return meant[0]


def hand_over_files(rows: Sequence[Adjustment], roster: Roster) -> None:
    """Carry out the `file` column: whose work a file is, and which of their files counts."""
    owners = {student.submission: student for student in roster.students if student.submission}
    wishes = []
    for row in (row for row in rows if row.file):
        for student in _whom(row, roster):
            submission, files = _work(row, student, owners, roster)
            wishes.append((student, submission, row.file))
            for file in files:
                file.is_chosen = True
    roster.hand_over(wishes)


def _work(
    row: Adjustment, student: RosterEntry, owners: Mapping[Submission, RosterEntry], roster: Roster
) -> tuple[Submission, list[SubmittedFile]]:
    """The submission that a row's `file` names, and the files in it if it names only some."""
    wanted = plain_id(row.file.replace("\\", "/")).strip("/")

    def named(submission: Submission) -> list[SubmittedFile]:
        paths = [(file, plain_id(file.item.name)) for file in submission.files]
        found = [f for f, path in paths if path == wanted or path.startswith(f"{wanted}/")]
        if submission is student.submission:
            found += [file for file in submission.files if plain_id(file.name) == wanted]
        return found

    found = [(submission, files) for submission in owners if (files := named(submission))]
    if not found:
        meant = [s.submission for students in roster.meant_by(row.file) for s in students]
        found = [(submission, []) for submission in dict.fromkeys(meant) if submission]
    found = [pair for pair in found if pair[0] is student.submission and pair[1]] or found
    if len(found) != 1:
        raise row.fault(
            f"{row.file!r}, under file, is {'in several submissions' if found else 'no file'} in "
            "the download. If it is the end of a reason, put that in quotation marks."
        )
    submission, files = found[0]
    return submission, files if len(files) < len(submission.files) else []


def assign(rows: Sequence[Adjustment], roster: Roster) -> dict[RosterEntry, list[Adjustment]]:
    """Each student's rows, without those that a later decision replaces."""
    theirs: dict[RosterEntry, list[Adjustment]] = {student: [] for student in roster.students}
    for row in rows:
        for student in _whom(row, roster):
            theirs[student].append(row)
    return {student: _current(student, rows) for student, rows in theirs.items()}


def _current(student: RosterEntry, rows: list[Adjustment]) -> list[Adjustment]:
    sets = defaultdict(list)
    for row in (row for row in rows if row.set is not None):
        sets[row.question].append(row)
    current = list(rows)
    for question, rivals in sets.items():
        left = list(rivals)
        for row in (row for row in rivals if row.replaces is not None):
            if old := next((r for r in left if r.set == row.replaces and r is not row), None):
                left.remove(old)
                current.remove(old)
        if len(left) != 1:
            first, second, *_ = left or rivals
            what = f"question {question}" if question else "the total"
            raise second.fault(
                f"it sets {what} of {student.title} to {spelled(second.set)!r}, and line "
                f"{first.line} sets it to {spelled(first.set)!r}. Delete one of the two."
                + (
                    " svmkit added this one for a score that was changed elsewhere."
                    if second.reason == REASON
                    else ""
                )
            )
    return current


def set_row(rows: Sequence[Adjustment], question: int | None) -> Adjustment | None:
    return next((row for row in rows if row.question == question and row.set is not None), None)


def set_value(row: Adjustment, points: float) -> Value:
    if isinstance(row.set, float) and row.out_of:
        return row.set * points / row.out_of
    return row.set


def settles(row: Adjustment) -> bool:
    """Whether a row shows that someone has looked at the work. A late penalty does not."""
    return bool(row.file) or row.question is None and row.add is None


def decide(rows: Sequence[Adjustment], scores: Mapping[int, float] | None, spec: Spec) -> Grade:
    """The grade, from the score of each question. Without those, only a total that is set."""
    grade = Grade()
    if scores is not None:
        for question in spec.scored:
            own = [row for row in rows if row.question == question.number]
            score = scores.get(question.number, 0.0)
            if row := set_row(own, question.number):
                score = _set(row, question, score, grade)
            elif question.written and question.points:
                grade.unmarked.append(question.number)
                continue
            grade.questions[question.number] = _add(own, score, grade)
        grade.total = None if grade.unmarked else round(float(sum(grade.questions.values())), 2)
    totals = [row for row in rows if row.question is None]
    if final := set_row(totals, None):
        grade.is_set, grade.total, grade.unmarked = True, set_value(final, spec.points), []
        what = f"Total set to {spelled(grade.score)}" if grade.score != "" else "Total withheld"
        grade.changes.append(ScoreChange(None, what, final.reason))
    elif isinstance(grade.total, float):
        grade.total = _add(totals, grade.total, grade)
    remarks = [row for row in totals if row.set is None and row.add is None and row.reason]
    grade.changes += [ScoreChange(None, "", row.reason) for row in remarks]
    return grade


def _set(row: Adjustment, question: Question, old: float, grade: Grade) -> float:
    value = set_value(row, question.points)
    assert isinstance(value, float)
    what = f"Question {row.question} set to {value:g}, from {old:g}"
    if question.written:
        what = f"Question {row.question} is marked {value:g} of {question.points:g}"
    grade.changes.append(ScoreChange(row.question, what, row.reason, question.written))
    return value


def _add(rows: Sequence[Adjustment], earned: float, grade: Grade) -> float:
    """Every percentage is of the same points, so the order of the rows does not matter."""
    total = earned
    for row in rows:
        if row.add is not None:
            points = round(earned * row.add / 100, 2) + 0.0 if row.is_percent else row.add
            amount = f"{row.add:+g}% ({points:+g})" if row.is_percent else f"{points:+g}"
            what = f"Question {row.question}" if row.question else "Total"
            grade.changes.append(ScoreChange(row.question, f"{what} {amount}", row.reason))
            total += points
    return round(max(float(total), 0.0), 2)
