"""The staff's own gradebook: which column is the assignment's, on what scale, and filling it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from svmkit.classroom.people.identity import words
from svmkit.classroom.sheets.files import (
    Changes,
    ExcelSheet,
    TextSheet,
    Value,
    changed_workbook,
    csv_text,
    encoded,
    number,
    spelled,
)
from svmkit.classroom.sheets.layout import Column, Layout
from svmkit.classroom.sheets.table import SheetTable
from svmkit.model.errors import CourseError
from svmkit.model.show import clean


@dataclass
class Gradebook:
    table: SheetTable
    layout: Layout
    column: Column
    out_of: float | None = None  # None if nothing says, and then scores go in as they are

    @property
    def header(self) -> str:
        is_new = self.column.at >= len(self.table.header)
        return self.column.title if is_new else self.table.header[self.column.at].strip()

    @property
    def file_name(self) -> str:
        return "gradebook.xlsx" if isinstance(self.table.sheet, ExcelSheet) else "gradebook.csv"

    def value(self, row: int) -> Value:
        """The grade that a row has: a number, a text such as EX, or None."""
        text = self.table.cell(row, self.column.at)
        if re.fullmatch(self.layout.waiting, text):
            return None
        return text if (value := number(text)) is None else value

    def filled(self, grades: Mapping[int, Value], comments: Mapping[int, str]) -> bytes:
        """The file with these grades and comments, by row."""
        changes: dict[tuple[int, int], Value] = {}
        if self.column.at >= len(self.table.header):
            changes[self.table.top, self.column.at] = self.header
        changes |= {(row, self.column.at): grade for row, grade in grades.items()}
        if self.column.comment is not None:
            changes |= {(row, self.column.comment): text for row, text in comments.items()}
        if self.column.comment_format is not None:
            changes |= {(row, self.column.comment_format): "HTML" for row in comments}
        sheet = self.table.sheet
        if isinstance(sheet, ExcelSheet):
            return changed_workbook(sheet, changes)
        assert isinstance(sheet, TextSheet)
        return self._changed_text(sheet, changes)

    def _changed_text(self, sheet: TextSheet, changes: Changes) -> bytes:
        """Without title rows and empty rows, which no LMS takes."""
        width, mark = max(len(self.table.header), self.column.at + 1), self._decimal_mark(sheet)
        rows = {
            at: sheet.rows[at] + [""] * (width - len(sheet.rows[at]))
            for at in [self.table.top, *self.table.rows]
        }
        for (row, column), value in changes.items():
            text = spelled(value)
            rows[row][column] = text.replace(".", mark) if isinstance(value, float) else text
        return encoded(csv_text(rows.values(), sheet.delimiter), sheet.encoding)

    def _decimal_mark(self, sheet: TextSheet) -> str:
        """The one that the column's own numbers have."""
        for text in self.column.out_of + self.table.values(self.column.at):
            if match := re.fullmatch(r"[\d.,]*\d([.,])\d+", text):
                return match[1]
        return "," if sheet.delimiter == ";" else "."


def open_gradebook(
    tabs: list[tuple[SheetTable, Layout]],
    assignment: str,
    asked: str,
    out_of: float | None,
    last: str = "",
) -> Gradebook:
    """`asked` and `out_of` are the staff's options, and `last` is the last run's column."""
    name = tabs[0][0].sheet.name
    books = [Gradebook(table, layout, c) for table, layout in tabs for c in layout.columns]
    if not books and len(tabs) == 1:  # a list of people
        table, layout = tabs[0]
        return Gradebook(table, layout, Column(len(table.header), asked or assignment), out_of)
    if asked:
        found = [book for book in books if words(book.header) == words(asked)]
        found = found or [book for book in books if words(book.column.title) == words(asked)]
        found = found or [book for book in books if names(book.column.title, asked)]
    else:
        found = [book for book in books if book.header == last]
        found = found or [book for book in books if names(book.column.title, assignment)]
        found = found or [book for book in books if book.column.is_the_one]
    if len(found) != 1:
        raise CourseError(_which_column(name, assignment, found or books))
    book = found[0]
    if book.column.objection:
        raise CourseError(
            f"{name}: {clean(book.header)!r} {book.column.objection}, and export it again."
        )
    book.out_of = out_of or stated_maximum(book)
    return book


def names(title: str, assignment: str) -> bool:
    """Whether a title names an assignment: "Homework #01" names hw1, but "HW 1.2" does not."""
    parts = re.findall(r"\d+|\D+", "".join(f"{word} " for word in words(assignment)))
    parts = [word for part in parts for word in part.split()]
    spellings = [
        f"0*{int(part)}" if part.isdecimal() else "(hw|home ?work)" if part == "hw" else part
        for part in parts
    ]
    text = " ".join(words(re.sub(r"(?<=\d)[.-](?=\d)", "to", title)))
    return bool(parts and re.search(rf"\b{' ?'.join(spellings)}\b", text))


def _which_column(name: str, assignment: str, books: list[Gradebook]) -> str:
    headers = [clean(book.header, 100) for book in books]
    if len(set(headers)) <= 1 and len(headers) != 1:
        return (
            f"{name} has several tabs or columns that could be {assignment}'s, and their titles "
            "do not tell them apart. Save the one that you mean by itself, or rename it."
        )
    choices = ", ".join(map(repr, headers[:30]))
    return (
        f"{name}: which column is {assignment}'s? Name one of {choices} with --column, or add a "
        f"column {assignment} to the file."
    )


def stated_maximum(book: Gradebook) -> float | None:
    stated = list(dict.fromkeys(filter(None, book.column.out_of)))
    values = {number(text) for text in stated}
    if not stated and not book.column.needs_out_of:
        return None
    if len(values) == 1 and (value := values.pop()) and value > 0:
        return value
    says = f"is out of {' or '.join(map(repr, stated[:3]))}" if stated else "has no maximum"
    raise CourseError(
        clean(f"{book.table.sheet.name}: the column {book.header!r} {says}. ")
        + "Export the file again, or say with --out-of how many points it has."
    )
