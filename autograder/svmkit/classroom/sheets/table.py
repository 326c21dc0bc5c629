"""A sheet's header row, and the rows below it."""

import functools
import itertools
from collections.abc import Collection, Iterable

from svmkit.classroom.people.identity import MAX_LENGTH, words
from svmkit.classroom.sheets.files import Sheet, TextSheet
from svmkit.model.errors import CourseError

MAX_TITLE_ROWS = 20


class SheetTable:
    def __init__(self, sheet: Sheet, top: int) -> None:
        self.sheet, self.top, self.header = sheet, top, sheet.rows[top]
        self.titles = [" ".join(words(title[:MAX_LENGTH])) for title in self.header]

    @functools.cached_property
    def rows(self) -> list[int]:
        """The rows below the header that hold something other than the header again."""
        below = enumerate(self.sheet.rows[self.top + 1 :], self.top + 1)
        return [at for at, row in below if "".join(row).strip() and row != self.header]

    def find(self, *titles: str) -> int | None:
        """The column with the first of these titles that there is."""
        return next((self.titles.index(title) for title in titles if title in self.titles), None)

    def cell(self, row: int, column: int | None) -> str:
        cells = self.sheet.rows[row]
        if column is None or column >= len(cells):
            return ""
        return cells[column].strip().removeprefix("'")

    def values(self, column: int | None) -> list[str]:
        """A column's cells that are not empty."""
        return [cell for row in self.rows if (cell := self.cell(row, column))]

    def where(self, row: int) -> str:
        return f"{self.sheet.name}, line {self.sheet.lines[row]}"

    def refuse_broken_rows(self) -> None:
        """A stray quotation mark hides rows, and a stray separator shifts cells."""
        if isinstance(self.sheet, TextSheet) and self.sheet.fault:
            raise CourseError(f"{self.sheet.name}, {self.sheet.fault}")
        for row in self.rows:
            if "".join(self.sheet.rows[row][len(self.header) :]).strip():
                raise CourseError(
                    f"{self.where(row)} has more cells than the header. Give each column a title, "
                    "and put a cell that holds a comma in quotation marks."
                )


def tables(sheets: Iterable[Sheet], expected: Collection[str]) -> list[SheetTable]:
    """Each of the first rows as the header, starting with the one with most `expected` titles."""
    found = []
    for sheet in sheets:
        tops = (at for at, row in enumerate(sheet.rows) if sum(bool(c.strip()) for c in row) > 1)
        found += [SheetTable(sheet, top) for top in itertools.islice(tops, MAX_TITLE_ROWS)]
    return sorted(found, key=lambda table: -len(set(table.titles).intersection(expected)))
