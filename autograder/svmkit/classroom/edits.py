"""Scores that the staff changed in a file of svmkit's or in the LMS, as new adjustments."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from svmkit.classroom.cells import Cell, CellReader
from svmkit.classroom.decisions.adjustments import REASON, Adjustment
from svmkit.classroom.decisions.grades import set_row, set_value
from svmkit.classroom.people.roster import RosterEntry
from svmkit.classroom.run_state import StudentState, same_score
from svmkit.classroom.sheets.files import spelled
from svmkit.classroom.sheets.gradebook import Gradebook
from svmkit.model.errors import CourseError
from svmkit.model.show import clean


@dataclass
class Found:
    rows: list[Adjustment] = field(default_factory=list)
    doubtful: list[Cell] = field(default_factory=list)  # edits, or signs of an older file
    nobodys: list[Cell] = field(default_factory=list)


class Finder:
    def __init__(self, cells: CellReader, gradebook: Gradebook | None) -> None:
        self.cells, self.spec, self.records = cells, cells.spec, cells.records
        self.gradebook = gradebook  # this run's export

    def in_file(
        self,
        name: str,
        data: bytes,
        copies: list[bytes],
        rows: Mapping[RosterEntry, list[Adjustment]],
    ) -> Found:
        """Compare a file with the `copies` of what svmkit wrote, or else with the last scores."""
        written = defaultdict(list)
        for copy in copies:
            with contextlib.suppress(CourseError):
                for cell in self.cells.read(name, copy):
                    written[cell.row, cell.question].append(cell)
        found, edits = Found(), []
        for cell in self.cells.read(name, data):
            earlier = written[cell.row, cell.question]
            cell.before = earlier[-1].value if earlier else None
            is_same = any(map(cell.is_like, earlier)) if earlier else self._is_accounted_for(cell)
            if is_same:
                continue
            if cell.student is None:
                found.nobodys.append(cell)
            elif not self._is_decided(cell, rows[cell.student]):
                edits.append(cell)
        older = [cell for cell in edits if self._is_older(cell)]
        if len(older) > 1:
            found.doubtful = older
            doubted = {cell.student for cell in older}
            edits = [cell for cell in edits if cell.student not in doubted]
        by_student = defaultdict(list)
        for cell in edits:
            by_student[cell.student].append(cell)
        for student, cells in by_student.items():
            assert student
            found.rows += [self._row(c, student, rows[student]) for c in _without_sum(cells)]
        return found

    def in_lms(self, rows: Mapping[RosterEntry, list[Adjustment]]) -> list[Adjustment]:
        """Grades that stand in the export where svmkit's were entered."""
        book = self.gradebook
        if book is None:
            return []
        cells = [
            (Cell(student.row, "", student, None, book.value(student.row), book.out_of), record)
            for student, record in self.records.items()
            if student.row is not None and student.submission and record.given
        ]
        cells = [
            (c, record) for c, record in cells if isinstance(c.value, float) or c.value == "EX"
        ]
        others = [(c, record) for c, record in cells if not record.was_given(c.value, c.out_of)]
        # After import.csv, or scores entered by hand, it is svmkit's column if most are svmkit's.
        is_ours = self.cells.state.column in ("", book.header) and 2 * len(others) <= len(cells)
        found = []
        for cell, record in others:
            assert cell.student
            theirs = rows[cell.student]
            is_overruled = set_row(theirs, None) and cell.value == record.kept
            is_news = not (is_overruled or self._is_decided(cell, theirs))
            if is_news and (is_ours or record.column == book.header):
                found.append(self._row(cell, cell.student, theirs))
        return found

    def _is_accounted_for(self, cell: Cell) -> bool:
        """For a cell of which there is no copy: it holds svmkit's score, or the export's."""
        record = self.records.get(cell.student) if cell.student else None
        if cell.question or cell.value is None:
            return True
        if self.gradebook and cell.student and cell.student.row is not None:
            exported = self.gradebook.value(cell.student.row)
            is_passed_on = same_score(cell.value, cell.out_of, exported, self.gradebook.out_of)
            if is_passed_on and exported is not None:
                return True
        if record is None:
            return cell.value == ""
        is_last = same_score(cell.value, None, record.total, None)
        return is_last or record.was_given(cell.value, cell.out_of)

    def _points(self, question: int | None) -> float:
        return next((q.points for q in self.spec.scored if q.number == question), self.spec.points)

    def _is_decided(self, cell: Cell, rows: list[Adjustment]) -> bool:
        row, points = set_row(rows, cell.question), self._points(cell.question)
        return row is not None and same_score(
            cell.value, cell.out_of, set_value(row, points), points
        )

    def _is_older(self, cell: Cell) -> bool:
        return not cell.question and (cell.value in ("", None) or self.cells.was_given(cell))

    def _was_exported(self, rows: list[Adjustment], record: StudentState | None) -> bool:
        """Whether the total that is set was in the last run's files."""
        row = set_row(rows, None)
        if row is None or record is None:
            return False
        return same_score(record.total, None, set_value(row, self.spec.points), None)

    def _row(self, cell: Cell, student: RosterEntry, rows: list[Adjustment]) -> Adjustment:
        handle, value = self.cells.roster.handle(student), "" if cell.value is None else cell.value
        is_a_mark = any(question.number == cell.question for question in self.spec.written)
        is_possible = value >= 0 if isinstance(value, float) else not cell.question
        if not is_possible:
            raise CourseError(
                clean(f"{cell.where}: {spelled(value)!r} is not a number of points from 0 up.")
            )
        if cell.question and any(r.question == cell.question and r.add is not None for r in rows):
            raise CourseError(
                f"{cell.where}: adjustments.csv adds to this score of question {cell.question}, "
                "so change it there."
            )
        old = set_row(rows, cell.question)
        is_later = cell.question or self._was_exported(rows, self.records.get(student))
        if student in self.records and not cell.question:
            self.records[student].note(value, cell.out_of or self.spec.points)
        return Adjustment(
            handle,
            cell.question,
            value,
            reason="" if is_a_mark else REASON,
            out_of=cell.out_of if isinstance(value, float) else None,
            replaces=old.set if old and is_later else None,
        )


def _without_sum(cells: list[Cell]) -> list[Cell]:
    """One student's edits, without that of the total if it only follows those of the questions."""

    def step(cell: Cell) -> float | None:
        if isinstance(cell.value, float) and isinstance(cell.before, float):
            return cell.value - cell.before
        return None

    questions = [cell for cell in cells if cell.question]
    moved = sum((step(cell) or 0.0 for cell in questions), 0.0)
    return [
        cell
        for cell in cells
        if cell.question or not (questions and same_score(step(cell), None, moved, None))
    ]
