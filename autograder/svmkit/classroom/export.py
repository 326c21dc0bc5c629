"""The files that carry the grades: grades.csv, and the gradebook or a new file to import."""

import html
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from svmkit.classroom.decisions.adjustments import NAME
from svmkit.classroom.graded import GradedClass, GradedStudent, Items, Notice
from svmkit.classroom.lms.system import ImportRow, System
from svmkit.classroom.out_folder import digest
from svmkit.classroom.people.identity import words
from svmkit.classroom.people.roster import RosterEntry
from svmkit.classroom.run_state import StudentState
from svmkit.classroom.sheets.files import Value, csv_text, encoded, same_score, spelled
from svmkit.classroom.sheets.gradebook import Gradebook
from svmkit.model.show import clean


@dataclass
class Export:
    """The file to import into the LMS, and what the staff should know of it."""

    name: str
    data: bytes
    notes: list[str]
    notices: list[Notice] = field(default_factory=list)


def grades_csv(graded: GradedClass) -> bytes:
    """The contents of grades.csv."""
    numbers = [question.number for question in graded.assignment.spec.scored]
    details = ["name", "id", "email", "late", "status", "unadjusted"]
    table: list[list[Value]] = [["student", "score", *(f"q{n}" for n in numbers), *details]]
    for row in graded.rows:
        person = row.student.person
        table.append(
            [row.student.label, row.grade.score, *map(row.grade.questions.get, numbers)]
            + [person.name or row.student.called, person.id, person.email]
            + ["late" if row.is_late else "", row.status, row.findings.score]
        )
    return encoded(csv_text(table))


def new_file(graded: GradedClass, system: System) -> Export | None:
    """What an LMS imports as a new column, when the staff gave no gradebook."""
    spec = graded.assignment.spec
    rows = [row for row in graded.rows if row.student.submission or row.grade.total is not None]
    times = Counter(row.student.key for row in rows)
    twice = [row for row in rows if times[row.student.key] > 1]
    entries = [
        ImportRow(
            row.student.person, row.grade.score, row.comment if row.grade.total is not None else ""
        )
        for row in rows
        if times[row.student.key] == 1
    ]
    table = system.import_rows(entries, spec.name, spec.points)
    if not table:
        return None
    for row in rows:
        _remember_comment(row)
    note = f"It makes a new column. To fill one, pass {system.gradebook} with --gradebook."
    left_out = Notice(
        "Left out of import.csv, with two submissions",
        [([row.student], "") for row in twice],
        "Take one of the two out of the download.",
        is_urgent=True,
    )
    return Export("import.csv", encoded(csv_text(table)), [note], [left_out])


def _comment_digest(comment: str) -> str:
    """The same after an LMS has tidied its HTML."""
    return digest(" ".join(words(html.unescape(re.sub("<[^<>]*>", " ", comment)))).encode())


def _remember_comment(row: GradedStudent) -> None:
    if row.comment and (its := _comment_digest(row.comment)) not in row.record.comments:
        row.record.comments.append(its)


class _Filling:
    """The grades and comments to enter, and what the staff should know about them."""

    def __init__(self, book: Gradebook, points: float) -> None:
        self.book, self.points = book, points
        self.grades: dict[int, Value] = {}
        self.comments: dict[int, str] = {}
        self.kept: Items = []
        self.changed: Items = []
        self.cleared: Items = []
        self.texts: Items = []
        self.capped: Items = []
        self.their_comments: Items = []

    def enter(self, row: GradedStudent, at: int) -> None:
        """Fill in a student's cell, unless it has a score that is not svmkit's."""
        book, new, old = self.book, self._scaled(row), self.book.value(at)
        if isinstance(new, str) and new and not book.layout.takes_text:
            self.texts.append(([row.student], new))
            new = ""  # Moodle would read it as a zero
        row.kept = None
        if old is not None and not same_score(old, None, new, None):
            if not (row.record.was_given(old, book.out_of) or row.review.overrules(old)):
                row.kept = old
                text = f"kept {spelled(old)}" + ("" if new is None else f", not {spelled(new)}")
                self.kept.append(([row.student], clean(text + _causes(row))))
                return
            text = f"{spelled(old)} -> {spelled(new) or 'nothing'}"
            changes = self.changed if spelled(new) else self.cleared
            changes.append(([row.student], clean(text + _causes(row))))
            new = "" if new is None else new
        if new is not None:
            self.grades[at] = new
        row.record.note(new, book.out_of or self.points)
        if book.column.comment is not None and row.comment and new is not None:
            self._comment(row, at)

    def clear(self, student: RosterEntry, record: StudentState) -> None:
        """Take away svmkit's score of a student who now has neither work nor a decision."""
        old = None if student.row is None else self.book.value(student.row)
        if student.row is not None and old is not None and record.was_given(old, self.book.out_of):
            self.grades[student.row] = ""
            self.cleared.append(([], clean(f"{student.title}: {spelled(old)} -> nothing")))

    def _scaled(self, row: GradedStudent) -> Value:
        total, out_of = row.grade.total, self.book.out_of or self.points
        if not isinstance(total, float):
            return total
        scaled = round(total * out_of / self.points, 2)
        if self.book.layout.has_ceiling and scaled > out_of:
            self.capped.append(([row.student], f"{out_of:g}, not {scaled:g}"))
            return out_of
        return scaled

    def _comment(self, row: GradedStudent, at: int) -> None:
        old = self.book.table.cell(at, self.book.column.comment)
        _remember_comment(row)
        if old and _comment_digest(old) not in row.record.comments:
            self.their_comments.append(([row.student], ""))
        else:
            self.comments[at] = row.comment


def _causes(row: GradedStudent) -> str:
    """What to take away if the gradebook's score is the one that is meant."""
    grade = row.grade
    marks = [grade.set_by.get(change.question) for change in grade.changes if change.is_a_mark]
    rows = [its for its in row.adjustments if its.has_points and its not in marks]
    causes = [f"{its.where}: {its}" for its in rows]
    causes += [f"late, which a due in {NAME} forgives"] if grade.late_change else []
    causes += [f"question {number} has no mark" for number in grade.unmarked]
    return f" ({'; '.join(causes)})" if causes else ""


def fill(
    graded: GradedClass,
    book: Gradebook,
    system: System,
    records: Mapping[RosterEntry, StudentState],
) -> Export:
    """The staff's gradebook, with the scores in it."""
    points = graded.assignment.spec.points
    filling = _Filling(book, points)
    for row in graded.rows:
        if row.student.row is not None:
            filling.enter(row, row.student.row)
    with_a_row = {row.student for row in graded.rows}
    for student, record in records.items():
        if student not in with_a_row:
            filling.clear(student, record)
    notes = [clean(f"The grades are in its column {book.header!r}.")]
    if book.out_of is None:
        notes.append(f"It does not say what that is out of, so they are out of {points:g}.")
    elif book.out_of != points:
        notes.append(f"That is out of {book.out_of:g}, so the scores are scaled to it.")
    if system.takes_comments and book.column.comment is None:
        notes.append(f"It has no column for feedback. For that, pass {system.gradebook}.")
    notices = [
        Notice(
            "Already had a grade in the gradebook, which stays",
            filling.kept,
            "svmkit never gave these. To replace one, clear its cell in the export. Or set the "
            "total in adjustments.csv, which also puts it into the student's feedback.",
            is_urgent=True,
        ),
        Notice(
            "Changed in the gradebook",
            filling.changed,
            "Where the gradebook's was meant, set the total in adjustments.csv or, if a row is "
            "named, remove that, and run this again before you import.",
            is_urgent=True,
        ),
        Notice(
            "Cleared in the gradebook, as there is now no total",
            filling.cleared,
            "An LMS may skip an empty cell, so see that these are gone after the import.",
            is_urgent=True,
        ),
        Notice(
            "Left empty, as the LMS imports only numbers",
            filling.texts,
            "Enter these in the LMS itself.",
            is_urgent=True,
        ),
        Notice("Above the column's maximum, which the LMS would skip", filling.capped),
        Notice(
            "Already had a comment in the gradebook, which stays",
            filling.their_comments,
            "To replace one with the feedback, clear its cell in the export.",
        ),
    ]
    return Export(book.file_name, book.filled(filling.grades, filling.comments), notes, notices)
