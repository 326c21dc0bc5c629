"""adjustments.csv, which belongs to the staff. svmkit may add a row, and never changes one."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svmkit.classroom.sheets.files import (
    ExcelSheet,
    TextSheet,
    Value,
    changed_workbook,
    csv_text,
    encoded,
    load,
    number,
    readings,
    spelled,
)
from svmkit.classroom.sheets.table import SheetTable, tables
from svmkit.model.errors import CourseError
from svmkit.model.show import clean
from svmkit.model.spec import Spec
from svmkit.model.storage import write_whole

NAME = "adjustments.csv"
COLUMNS = ("student", "question", "set", "add", "reason", "file", "out of", "replaces")
REASON = "Changed by the staff"  # of a row that svmkit adds
EMPTY = csv_text([COLUMNS]).encode()

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".numbers", ".txt", ".csv.txt", ".csv.csv", ".csv.xlsx")


@dataclass(frozen=True)
class Adjustment:
    student: str
    question: int | None = None  # None for the total
    set: float | str | None = None  # a text goes into the gradebook in place of a score
    add: float | None = None
    is_percent: bool = False  # `add` is
    reason: str = ""
    file: str = ""
    out_of: float | None = None  # `set` is, if not out of the assignment's points
    replaces: float | str | None = None  # the `set` of an earlier row, which no longer counts
    line: int = 0

    def fault(self, why: str) -> CourseError:
        return CourseError(clean(f"{NAME}, line {self.line}: {why}"))

    def cells(self) -> dict[str, Value]:
        def bracketed(value: Value) -> Value:
            return f"[{value}]" if isinstance(value, str) and value != "EX" else value

        add = f"{self.add:g}%" if self.is_percent else self.add
        values = [self.student, self.question, bracketed(self.set), add, self.reason]
        values += [self.file, self.out_of, bracketed(self.replaces)]
        return {c: v for c, v in zip(COLUMNS, values, strict=True) if v not in ("", None)}


def read_adjustments(folder: Path, spec: Spec) -> list[Adjustment]:
    _refuse_other_formats(folder / NAME)
    table = _table(folder / NAME)
    return [_adjustment(table, row, spec) for row in table.rows]


def _refuse_other_formats(path: Path) -> None:
    """A spreadsheet offers to save in its own format, and then the decisions would not count."""
    saved = path.stat().st_mtime if path.exists() else 0
    for other in (path.with_name(path.stem + suffix) for suffix in _OTHER_FORMATS):
        if other.exists() and other.stat().st_mtime > saved:
            raise CourseError(
                f"{other} is newer than {NAME}, and only that is read. Save it as {NAME}, or "
                "rename it."
            )


def _table(path: Path) -> SheetTable:
    data = load(path) if path.exists() else b""
    is_empty = not data.strip(b" \t\r\n\xef\xbb\xbf")
    tabs = readings(NAME, EMPTY if is_empty else data, is_typed=True)
    for table in tables((sheet for sheets in tabs for sheet in sheets), COLUMNS)[:1]:
        if "student" in table.titles:
            if twice := [title for title in COLUMNS if table.titles.count(title) > 1]:
                raise CourseError(f"{table.where(table.top)}: two columns are called {twice[0]}.")
            table.refuse_broken_rows()
            _refuse_rows_above(table)
            return table
    raise CourseError(f"{path} needs a header row, such as {','.join(COLUMNS[:5])}.")


def _refuse_rows_above(table: SheetTable) -> None:
    """Sorting can put the header among the rows. Those above it are not titles."""
    for row in range(table.top):
        numbers = [table.cell(row, table.find(title)).rstrip("%") for title in ("set", "add")]
        if table.cell(row, table.find("student")) and any(number(n) is not None for n in numbers):
            raise CourseError(f"{table.where(row)} is above the header. Move the header up.")


def _adjustment(table: SheetTable, row: int, spec: Spec) -> Adjustment:
    cells = {title: table.cell(row, table.find(title)) for title in COLUMNS}
    try:
        adjustment = Adjustment(
            cells["student"],
            _question(cells["question"], spec),
            _score(cells["set"], "set"),
            _amount(cells["add"].strip("%"), "add"),
            "%" in cells["add"],
            clean(cells["reason"].replace("\r\n", "\n")),
            cells["file"],
            _amount(cells["out of"], "out of"),
            _score(cells["replaces"], "replaces"),
            table.sheet.lines[row],
        )
        _check(adjustment)
    except ValueError as error:
        raise CourseError(clean(f"{table.where(row)}: {error}")) from None
    if adjustment.set is None and adjustment.add is None and not adjustment.file:
        for at, title in enumerate(table.titles):
            is_number = number(table.cell(row, at).strip("%")) is not None
            if is_number and title not in COLUMNS:
                raise adjustment.fault(
                    f"its number is under {table.header[at]!r}. Only set and add change a grade."
                )
    return adjustment


def _check(row: Adjustment) -> None:
    if not row.student:
        raise ValueError("it names no student.")
    if row.set is not None and row.add is not None:
        raise ValueError("it has both set and add. Use two rows, or write 7.5 for 7,5.")
    if row.set is None and row.add is None and (row.question or not (row.reason or row.file)):
        raise ValueError("it has no points under set or add.")
    if row.set is None and row.add is None and number(row.reason.strip("%")) is not None:
        raise ValueError(f"its reason is the number {row.reason}. Is there a comma too many?")
    if row.question and isinstance(row.set, str):
        raise ValueError("only a total can be set to a text.")
    if row.out_of is not None and (row.out_of <= 0 or row.set is None):
        raise ValueError("out of needs a number above 0, and goes with set.")


def _question(text: str, spec: Spec) -> int | None:
    if text.casefold() in ("", "total"):
        return None
    numbers = [question.number for question in spec.scored]
    value = number(re.sub(r"(?i)^q(uestion)?", "", text))
    if value is None or value not in numbers:
        known = ", ".join(map(str, numbers))
        raise ValueError(f"{text!r} is not a graded question. Give one of {known}, or nothing.")
    return int(value)


def _amount(text: str, column: str) -> float | None:
    value = number(re.sub(r"(?i)(points?|pts?)$", "", text))
    if text and value is None:
        raise ValueError(f"{text!r} under {column} is not a number such as 7.5.")
    return value


def _score(text: str, column: str) -> float | str | None:
    if text.casefold() in ("ex", "excused"):
        return "EX"
    if text.startswith("[") and text.endswith("]"):
        return clean(text[1:-1])
    value = _amount(text, column)
    if value is not None and (value < 0 or text.startswith("+")):
        raise ValueError(f"{text} under {column} has a sign. To add or take away, use add.")
    return value


def add_rows(folder: Path, rows: Sequence[Adjustment]) -> None:
    """Append to the file in the form that it was saved in, with the columns that it lacks."""
    table = _table(folder / NAME)
    sheet, used = table.sheet, {title for row in rows for title in row.cells()}
    lacking = [title for title in COLUMNS if title in used and title not in table.titles]
    titles = table.titles + lacking
    new = [[row.cells().get(title) for title in titles] for row in rows]
    if isinstance(sheet, ExcelSheet):
        changes: dict[tuple[int, int], Value] = {
            (table.top, titles.index(title)): title for title in lacking
        }
        for at, cells in enumerate(new, len(sheet.rows)):
            changes |= {(at, column): cell for column, cell in enumerate(cells)}
        write_whole(folder / NAME, changed_workbook(sheet, changes))
        return
    assert isinstance(sheet, TextSheet)
    lines = io.StringIO(sheet.data.decode(sheet.encoding), newline="").readlines()
    last = sheet.lines[table.top + 1] - 2  # the header's
    lines[-1] += "" if lines[-1].endswith(("\r", "\n")) else "\r\n"
    header = lines[last].rstrip("\r\n")
    lines[last] = sheet.delimiter.join([header, *lacking]) + lines[last][len(header) :]
    if sheet.delimiter == ";":  # where a spreadsheet would take 7.5 for a date
        new = [
            [spelled(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in new
        ]
    write_whole(
        folder / NAME, encoded("".join(lines) + csv_text(new, sheet.delimiter), sheet.encoding)
    )
