"""The scores in a sheet that svmkit wrote, after a spreadsheet or a person may have changed it."""

import contextlib
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from svmkit.classroom.lms import layouts
from svmkit.classroom.people.identity import called, in_order, plain_id
from svmkit.classroom.people.roster import Roster, RosterEntry
from svmkit.classroom.run_state import ClassState, StudentState, same_score
from svmkit.classroom.sheets.files import Value, number, readings
from svmkit.classroom.sheets.gradebook import Gradebook, names, stated_maximum
from svmkit.classroom.sheets.table import tables
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec


@dataclass
class Cell:
    row: object  # the same for the same row in any version of the file
    where: str
    student: RosterEntry | None
    question: int | None
    value: Value  # "" if it is empty, and None if the LMS's "needs grading" is in it
    out_of: float | None = None
    before: Value = None  # what svmkit had written there

    def is_like(self, other: "Cell") -> bool:
        return same_score(self.value, self.out_of, other.value, other.out_of)


@dataclass
class CellReader:
    spec: Spec
    roster: Roster
    state: ClassState
    records: Mapping[RosterEntry, StudentState]

    def read(self, name: str, data: bytes) -> list[Cell]:
        return self._of_grades(data) if name == "grades.csv" else self._of_gradebook(name, data)

    def was_given(self, cell: Cell) -> bool:
        record = self.records.get(cell.student) if cell.student else None
        return record is not None and record.was_given(cell.value, cell.out_of)

    def _of_grades(self, data: bytes) -> list[Cell]:
        sheets = [sheet for sheets in readings("grades.csv", data) for sheet in sheets]
        table = next(iter(tables(sheets, ["student", "score"])), None)
        if table is None or not {"student", "score"} <= set(table.titles):
            raise CourseError("grades.csv has lost its columns student and score.")
        table.refuse_broken_rows()
        columns: dict[int | None, int | None] = {None: table.find("score")}
        columns |= {q.number: table.find(f"q{q.number}") for q in self.spec.scored}
        by_label = {plain_id(record.label): student for student, record in self.records.items()}
        times = Counter(map(plain_id, table.values(table.find("student"))))
        cells = []
        for row in table.rows:
            label, id, email = (table.cell(row, table.find(t)) for t in ("student", "id", "email"))
            plain = plain_id(label)
            student = by_label.get(plain) or self.roster.same(called(label), id or email or label)
            if times[plain] > 1:  # a row that was copied, or 007 and 7
                student = None
            for question, at in columns.items():
                text = table.cell(row, at)
                value = text if number(text) is None else number(text)
                if at is not None:
                    cells.append(Cell(plain, table.where(row), student, question, value))
        return cells

    def _of_gradebook(self, name: str, data: bytes) -> list[Cell]:
        """The cells of svmkit's column, which the staff may have moved or renamed."""
        ranked = []
        for table, layout in layouts(name, data):
            students = {row: self.roster.same(person) for row, person in layout.people.items()}
            books = [Gradebook(table, layout, column) for column in layout.columns]
            for book in [book for book in books if book.header == self.state.column] or books:
                book.out_of = self.state.out_of if name != "import.csv" else None
                with contextlib.suppress(CourseError):
                    book.out_of = book.out_of or stated_maximum(book)
                cells = [_cell(book, row, student) for row, student in students.items()]
                is_named = names(book.column.title, self.spec.name) or book.column.is_the_one
                rank = book.header == self.state.column, sum(map(self.was_given, cells)), is_named
                ranked += [(rank, cells)] if any(rank) else []
        if not ranked:
            raise CourseError(f"{name} has no column with the scores of {self.spec.name}.")
        return max(ranked, key=lambda pair: pair[0])[1]


def _cell(book: Gradebook, row: int, student: RosterEntry | None) -> Cell:
    person = book.layout.people[row]
    identity = plain_id(person.id or person.email) or in_order(person.name)
    is_empty = re.fullmatch("-*", book.table.cell(row, book.column.at))
    value = "" if is_empty else book.value(row)
    return Cell(identity, book.table.where(row), student, None, value, book.out_of)
