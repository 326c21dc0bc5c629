"""Stop if someone has changed a sheet that a run would write again. No decision is read from it."""

from collections.abc import Mapping

from svmkit.classroom.lms import layouts
from svmkit.classroom.out_folder import OutFolder
from svmkit.classroom.people.identity import plain_id
from svmkit.classroom.people.roster import Roster, RosterEntry
from svmkit.classroom.run_state import StudentState, question_scores
from svmkit.classroom.sheets.differences import differences
from svmkit.classroom.sheets.files import Value, number, readings, same_score, spelled
from svmkit.classroom.sheets.gradebook import Gradebook, stated_maximum
from svmkit.classroom.sheets.table import tables
from svmkit.model.errors import CourseError
from svmkit.model.show import clean

MAX_SHOWN = 400  # lines


def refuse_edited_sheets(
    sheets: Mapping[str, bytes | None], out: OutFolder, saved: "SavedScores"
) -> None:
    """Raises `CourseError` with the lines that differ. Saving a file again is no change."""
    edited, lines = [], []
    for name, data in sheets.items():
        if data is None or out.is_ours(name, data):
            continue
        copy = out.last_copy(name)
        if found := differences(name, copy, data) if copy else saved.differences(name, data):
            edited.append(str(out.path / name))
            lines += found
    if len(lines) > MAX_SHOWN:
        lines[MAX_SHOWN:] = [f"and {len(lines) - MAX_SHOWN} more"]
    if edited:
        raise CourseError(
            f"{' and '.join(edited)} changed after svmkit wrote it, so this run stops and changes "
            f"nothing. Record what you decided in {out.path / 'adjustments.csv'}, move the "
            "changed file out of that folder, and run this again.",
            *lines,
        )


class SavedScores:
    """What a sheet is compared with where there is no copy of it, as in a folder of format 1."""

    def __init__(
        self,
        out: OutFolder,
        roster: Roster,
        records: Mapping[RosterEntry, StudentState],
        all_records: list[StudentState],
        export: Gradebook | None,
    ) -> None:
        self.out, self.roster, self.records, self.export = out, roster, records, export
        self.by_key = {plain_id(record.key): record for record in all_records}

    def differences(self, name: str, data: bytes) -> list[str]:
        """A sentence for each score in the sheet that svmkit did not give."""
        try:
            found = self._in_grades(data) if name == "grades.csv" else self._in_book(name, data)
        except CourseError as error:
            found = [str(error)]
        return [clean(line, 400) for line in found]

    def _in_grades(self, data: bytes) -> list[str]:
        sheets = [sheet for sheets in readings("grades.csv", data) for sheet in sheets]
        table = next(iter(tables(sheets, ["student", "score"])), None)
        if table is None or not {"student", "score"} <= set(table.titles):
            return ["grades.csv has no columns student and score."]
        found = []
        for row in table.rows:
            label, *ids = (table.cell(row, table.find(t)) for t in ("student", "id", "email"))
            records = [self.by_key.get(plain_id(text)) for text in [*ids, label]]
            saved: dict[str, Value] = {"score": next((r.total for r in records if r), None)}
            saved |= {f"q{n}": s for n, s in question_scores(self.out.path, label).items()}
            for title, score in saved.items():
                text = table.cell(row, table.find(title))
                if not same_score(
                    text if number(text) is None else number(text), None, score, None
                ):
                    found.append(f"{table.where(row)}: {label}: {_not(title, text, score)}")
        return found

    def _in_book(self, name: str, data: bytes) -> list[str]:
        """svmkit's column is the one that has most of its scores."""
        columns = [
            self._in_column(Gradebook(table, layout, column))
            for table, layout in layouts(name, data)
            for column in layout.columns
        ]
        return max(columns, key=lambda pair: (pair[0], -len(pair[1])), default=(0, []))[1]

    def _in_column(self, book: Gradebook) -> tuple[int, list[str]]:
        """How many cells have a score of svmkit's, and a sentence for each that should."""
        try:
            out_of = stated_maximum(book)
        except CourseError:
            out_of = None
        ours, found = 0, []
        for row, person in book.layout.people.items():
            student, value = self.roster.same(person), book.value(row)
            record = self.records.get(student) if student else None
            if record and record.was_given(value, out_of):
                ours += 1
            elif value != self._exported(student) or value is None and record and record.given:
                sentence = _not(book.header, spelled(value), record.total if record else None)
                found.append(f"{book.table.where(row)}: {person.name or person.id}: {sentence}")
        return ours, found

    def _exported(self, student: RosterEntry | None) -> Value:
        """What the LMS has, which the sheet may only have passed on."""
        if self.export and student and student.row is not None:
            return self.export.value(student.row)
        return None


def _not(title: str, text: str, saved: Value) -> str:
    return f"{title} is {text!r}, and the saved result is {spelled(saved)!r}"
