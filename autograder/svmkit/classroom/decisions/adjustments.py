"""adjustments.csv, which belongs to the staff. svmkit may add a row, and never changes one."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from svmkit.classroom.decisions.dates import read_deadline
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
from svmkit.course.assignment import Assignment
from svmkit.course.policies import RubricItem
from svmkit.model.errors import CourseError
from svmkit.model.show import clean
from svmkit.model.spec import Spec
from svmkit.model.storage import rewrite

NAME = "adjustments.csv"
TYPED = ("student", "question", "set", "add", "reason", "file", "out of", "replaces", "due")
COLUMNS = (*TYPED, "marked at", "answer read", "rubric items")  # written.html fills the last three
EMPTY = csv_text([TYPED]).encode()

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".numbers", ".txt", ".csv.txt", ".csv.csv", ".csv.xlsx")
_MEANT = {
    "question": r"(q|question|problem|exercise|part|task)s?\W*(no\.?|number)?",
    "due": r".*\b(due|deadline|extension|extended)\b.*",
    "out of": r"out_?of|max(imum)?( points)?",
}
_RUBRIC_POINTS = re.compile(r"(?:^|\s)\[([+-]\d{1,9}(?:\.\d+)?)\] ")


@dataclass(frozen=True)
class Adjustment:
    """One row. Two are equal if they decide the same, for whomever and wherever they stand."""

    student: str = field(compare=False)
    question: int | None = None  # None for the total
    set: float | str | None = None  # a text goes into the gradebook in place of a score
    add: float | None = None
    is_percent: bool = False  # `add` is
    reason: str = ""
    file: str = ""
    out_of: float | None = None  # `set` is, if not out of the question's or assignment's points
    replaces: float | str | None = None  # the `set` of an earlier row, which no longer counts
    due: datetime | None = None  # an extension
    marked_at: str = ""  # when written.html saved it, which tells it from a mark like it
    answer_read: str = ""  # a digest of the answer that was marked
    rubric: tuple[RubricItem, ...] = ()  # the items that were ticked, as they were worded then
    source: str = field(default=NAME, compare=False)
    line: int = field(default=0, compare=False)
    private: dict[str, str] = field(default_factory=dict, compare=False)  # the staff's own columns

    @property
    def where(self) -> str:
        return f"{self.source}, line {self.line}"

    @property
    def has_points(self) -> bool:
        return self.set is not None or self.add is not None

    def fits(self, rubric: Sequence[RubricItem]) -> bool:
        """Whether this rubric still has all the items that were ticked."""
        return {*self.rubric} <= {*rubric}

    def fault(self, why: str) -> CourseError:
        return CourseError(clean(f"{self.where}: {why}"))

    def cells(self) -> dict[str, Value]:
        """Its cells that are not empty, by their titles."""

        def bracketed(value: Value) -> Value:
            return f"[{value}]" if isinstance(value, str) and value != "EX" else value

        add = f"{self.add:g}%" if self.is_percent else self.add
        values = [self.student, self.question, bracketed(self.set), add, self.reason, self.file]
        values += [self.out_of, bracketed(self.replaces), self.due.isoformat() if self.due else ""]
        values += [self.marked_at, self.answer_read, " ".join(map(spelled_item, self.rubric))]
        cells = dict(zip(COLUMNS, values, strict=True)) | self.private
        return {title: value for title, value in cells.items() if value not in ("", None)}

    def __str__(self) -> str:
        """What it decides, in a few words."""
        cells = self.cells()
        shown = [title for title in ("question", "set", "add", "file", "due") if title in cells]
        text = ", ".join(f"{title} {spelled(cells[title])}" for title in shown)
        return clean(f"{text} ({self.reason})" if self.reason else text, 300).strip()


def spelled_item(item: RubricItem) -> str:
    """A rubric's item, as it stands under "rubric items"."""
    return f"[{'' if item.points < 0 else '+'}{spelled(float(item.points))}] {item.text}"


def read_adjustments(path: Path, assignment: Assignment, name: str = NAME) -> list[Adjustment]:
    """The rows of a file, which messages call `name`. Raises `CourseError` at an unclear one."""
    table = _table(path, name)
    return [_adjustment(table, row, assignment) for row in table.rows]


def refuse_other_formats(path: Path) -> None:
    """A spreadsheet offers to save in its own format, and then the decisions would not count."""
    saved = path.stat().st_mtime if path.exists() else 0
    for other in (path.with_name(path.stem + suffix) for suffix in _OTHER_FORMATS):
        if other.exists() and other.stat().st_mtime > saved:
            raise CourseError(
                f"{other} is newer than {NAME}, and only that is read. Save it as {NAME}, or "
                "rename it."
            )


def _table(path: Path, name: str) -> SheetTable:
    data = load(path) if path.exists() else b""
    is_empty = not data.strip(b" \t\r\n\xef\xbb\xbf")
    tabs = readings(name, EMPTY if is_empty else data, is_typed=True)
    for table in tables((sheet for sheets in tabs for sheet in sheets), COLUMNS)[:1]:
        if "student" in table.titles:
            if twice := [title for title in COLUMNS if table.titles.count(title) > 1]:
                raise CourseError(f"{table.where(table.top)}: two columns are called {twice[0]}.")
            table.refuse_broken_rows()
            _refuse_rows_above(table)
            _refuse_other_titles(table)
            return table
    raise CourseError(f"{path} needs a header row, such as {','.join(COLUMNS[:5])}.")


def _refuse_other_titles(table: SheetTable) -> None:
    """A column of the staff's own changes nothing, so no other may pass for one."""
    for title in (title for title in table.titles if title not in COLUMNS):
        for ours, pattern in _MEANT.items():
            if ours not in table.titles and re.fullmatch(pattern, title):
                raise CourseError(
                    clean(f"{table.where(table.top)}: if {title!r} is the column {ours}, call it ")
                    + "that. If it is your own, give it another title."
                )


def _refuse_rows_above(table: SheetTable) -> None:
    """Sorting can put the header among the rows. Those above it are not titles."""
    for row in range(table.top):
        cells = [table.cell(row, table.find(title)) for title in ("set", "add", "due")]
        if table.cell(row, table.find("student")) and any(re.match(r"\W*\d", c) for c in cells):
            raise CourseError(f"{table.where(row)} is above the header. Move the header up.")


def _adjustment(table: SheetTable, row: int, assignment: Assignment) -> Adjustment:
    cells = {title: table.cell(row, table.find(title)) for title in COLUMNS}
    others = (at for at, title in enumerate(table.titles) if title not in COLUMNS)
    try:
        adjustment = Adjustment(
            student=cells["student"],
            question=_question(cells["question"], assignment.spec),
            set=_score(cells["set"], "set"),
            add=_amount(cells["add"].strip("%"), "add"),
            is_percent="%" in cells["add"],
            reason=clean(cells["reason"].replace("\r\n", "\n")),
            file=cells["file"],
            out_of=_amount(cells["out of"], "out of"),
            replaces=_score(cells["replaces"], "replaces"),
            due=read_deadline(cells["due"], assignment.settings.late) if cells["due"] else None,
            marked_at=cells["marked at"],
            answer_read=cells["answer read"].lower(),
            rubric=_rubric(cells["rubric items"]),
            source=table.sheet.name,
            line=table.sheet.lines[row],
            private={table.header[at].strip(): table.cell(row, at) for at in others},
        )
        _check(adjustment)
        _check_against_the_points(adjustment, assignment.spec)
    except ValueError as error:
        raise CourseError(clean(f"{table.where(row)}: {error}")) from None
    return adjustment


def _check(row: Adjustment) -> None:
    if not row.student:
        raise ValueError("it names no student.")
    if row.set is not None and row.add is not None:
        raise ValueError("it has both set and add. Use two rows, or write 7.5 for 7,5.")
    if row.question and row.due:
        raise ValueError("due is for the whole assignment. Leave its question empty.")
    if row.question and isinstance(row.set, str):
        raise ValueError("only a total can be set to a text.")
    if row.out_of is not None and (row.out_of <= 0 or row.set is None):
        raise ValueError("out of needs a number above 0, and goes with set.")
    if row.has_points:
        return
    if row.question or not (row.reason or row.file or row.due):
        raise ValueError("it has no points under set or add.")
    if number(row.reason.strip("%")) is not None:
        raise ValueError(f"its reason is the number {row.reason}. Is there a comma too many?")
    for title, cell in row.private.items():
        if number(cell.strip("%")) is not None and not (row.file or row.due):
            raise ValueError(f"its number is under {title!r}. Only set and add change a grade.")


def _check_against_the_points(row: Adjustment, spec: Spec) -> None:
    if row.question and isinstance(row.set, float):
        [points] = [question.points for question in spec.scored if question.number == row.question]
        if row.set > (most := row.out_of or points):
            raise ValueError(
                f"it sets question {row.question} to {row.set:g}, out of {most:g}. Correct it or, "
                "for extra credit, put the rest in a row of its own, under add."
            )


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


def _rubric(text: str) -> tuple[RubricItem, ...]:
    before, *parts = _RUBRIC_POINTS.split(clean(text, 20_000))
    if before:
        raise ValueError("each of its rubric items needs its points first, as in [+2] Correct.")
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return tuple(RubricItem(float(points), words.strip()) for points, words in pairs)


def append_rows(path: Path, rows: Sequence[Adjustment]) -> None:
    """Append to the file in the form that it was saved in, with the columns that it lacks."""
    table = _table(path, NAME)
    pairs = zip(table.titles, table.header, strict=True)
    titles = [title if title in COLUMNS else typed.strip() for title, typed in pairs]
    used = dict.fromkeys(title for row in rows for title in row.cells())
    lacking = [
        title for title in {**dict.fromkeys(COLUMNS), **used} if title in used.keys() - titles
    ]
    new = [list(map(row.cells().get, titles + lacking)) for row in rows]
    sheet = table.sheet
    if isinstance(sheet, ExcelSheet):
        changes: dict[tuple[int, int], Value] = {
            (table.top, at): title for at, title in enumerate(lacking, len(titles))
        }
        for at, cells in enumerate(new, len(sheet.rows)):
            changes |= {(at, column): cell for column, cell in enumerate(cells)}
        rewrite(path, changed_workbook(sheet, changes))
        return
    assert isinstance(sheet, TextSheet)
    lines = io.StringIO(sheet.data.decode(sheet.encoding), newline="").readlines()
    last = sheet.lines[table.top + 1] - 2  # the header's
    lines[-1] += "" if lines[-1].endswith(("\r", "\n")) else "\r\n"
    header = lines[last].rstrip("\r\n")
    if lacking:
        more = csv_text([["", *lacking]], sheet.delimiter).rstrip("\r\n")
        lines[last] = header + more + lines[last][len(header) :]
    if sheet.delimiter == ";":  # where a spreadsheet would take 7.5 for a date
        new = [
            [spelled(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in new
        ]
    rewrite(path, encoded("".join(lines) + csv_text(new, sheet.delimiter), sheet.encoding))
