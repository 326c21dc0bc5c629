"""The files that carry the grades: grades.csv, and the gradebook or a new file to import."""

import html
import re
from collections import Counter
from dataclasses import dataclass, field

from svmkit.classroom.graded import GradedClass, GradedStudent, Items, Notice
from svmkit.classroom.lms.system import ImportRow, System
from svmkit.classroom.out_folder import digest
from svmkit.classroom.people.identity import words
from svmkit.classroom.run_state import same_score
from svmkit.classroom.sheets.files import Value, csv_text, encoded, spelled
from svmkit.classroom.sheets.gradebook import Gradebook
from svmkit.model.show import clean


@dataclass
class Export:
    name: str
    data: bytes
    notes: list[str]
    notices: list[Notice] = field(default_factory=list)


def grades_csv(graded: GradedClass) -> bytes:
    numbers = [question.number for question in graded.assignment.spec.scored]
    details = ["name", "id", "email", "late", "status", "unadjusted"]
    table: list[list[Value]] = [["student", "score", *(f"q{n}" for n in numbers), *details]]
    for row in graded.rows:
        person = row.student.person
        table.append(
            [row.student.label, row.grade.score, *map(row.grade.questions.get, numbers)]
            + [person.name or row.student.called, person.id, person.email]
            + ["late" if row.findings.is_late else "", row.status, row.findings.score]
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
        self.replaced: Items = []
        self.texts: Items = []
        self.capped: Items = []
        self.their_comments: Items = []

    def enter(self, row: GradedStudent, at: int) -> None:
        book, record, new = self.book, row.record, self._scaled(row)
        old = book.value(at)
        if isinstance(new, str) and new and not book.layout.takes_text:
            self.texts.append(([row.student], new))
            new = ""  # Moodle would read it as a zero
        if old is not None and not same_score(old, None, new, None) and not self._is_ours(old, row):
            if not row.grade.is_set:
                record.kept = old
                self.kept.append(([row.student], clean(f"kept {spelled(old)}, not {spelled(new)}")))
                return
            change = f"replaced {spelled(old)} with {spelled(new) or 'nothing'}"
            self.replaced.append(([row.student], clean(change)))
            record.note(old, book.out_of or self.points)  # or the next run takes it for an edit
        self.grades[at], record.column = new, book.header
        record.note(new, book.out_of or self.points)
        if book.column.comment is not None and row.comment:
            self._comment(row, at)

    def _scaled(self, row: GradedStudent) -> Value:
        total, out_of = row.grade.total, self.book.out_of or self.points
        if not isinstance(total, float):
            return total
        scaled = round(total * out_of / self.points, 2)
        if self.book.layout.has_ceiling and scaled > out_of:
            self.capped.append(([row.student], f"{out_of:g}, not {scaled:g}"))
            return out_of
        return scaled

    def _is_ours(self, old: Value, row: GradedStudent) -> bool:
        return row.record.was_given(old, self.book.out_of)

    def _comment(self, row: GradedStudent, at: int) -> None:
        old = self.book.table.cell(at, self.book.column.comment)
        _remember_comment(row)
        if old and _comment_digest(old) not in row.record.comments:
            self.their_comments.append(([row.student], ""))
        else:
            self.comments[at] = row.comment


def fill(graded: GradedClass, book: Gradebook, system: System) -> Export:
    points = graded.assignment.spec.points
    filling = _Filling(book, points)
    for row in graded.rows:
        if row.student.row is not None and row.grade.total is not None:
            filling.enter(row, row.student.row)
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
            "To replace one, clear its cell in the export, or set the total in adjustments.csv.",
            is_urgent=True,
        ),
        Notice(
            "Left empty, as the LMS imports only numbers",
            filling.texts,
            "Enter these in the LMS itself.",
            is_urgent=True,
        ),
        Notice("Replaced in the gradebook, as adjustments.csv says", filling.replaced),
        Notice("Above the column's maximum, which the LMS would skip", filling.capped),
        Notice(
            "Already had a comment in the gradebook, which stays",
            filling.their_comments,
            "To replace one with the feedback, clear its cell in the export.",
        ),
    ]
    return Export(book.file_name, book.filled(filling.grades, filling.comments), notes, notices)
