"""The lines in which two versions of a sheet differ, however a spreadsheet saved them."""

import itertools
from collections import Counter

from svmkit.classroom.sheets.files import Sheet, Value, number, readings, spelled
from svmkit.model.errors import CourseError
from svmkit.model.show import clean

Cells = tuple[Value, ...]


def differences(name: str, written: bytes, found: bytes) -> list[str]:
    """A sentence for each line of `found` that is not as it was `written`, or is gone."""
    try:
        before, after = _lines(name, written), _lines(name, found)
    except CourseError as error:
        return [str(error)]
    gone, added = _only_in(before, after), _only_in(after, before)
    header = before[0][1] if before else ()
    sentences = []
    for line, cells in added:
        old = next((pair for pair in gone if pair[1][:1] == cells[:1]), None)
        if old:
            gone.remove(old)
        change = _changed_cells(header, old[1], cells) if old else f"{_joined(cells)} is new"
        sentences.append(f"line {line}: {change}")
    sentences += [f"{_joined(cells)} is gone" for _, cells in gone]
    return [clean(f"{name}, {sentence}", 400) for sentence in sentences]


def _lines(name: str, data: bytes) -> list[tuple[int, Cells]]:
    """The number and the cells of each line that is not empty."""
    lines = []
    for sheets in filter(None, readings(name, data)):
        sheet = max(sheets, key=_width)
        for line, row in zip(sheet.lines, sheet.rows, strict=False):
            cells = list(map(_value, row))
            while cells and cells[-1] == "":
                cells.pop()
            if cells:
                lines.append((line, tuple(cells)))
    return lines


def _width(sheet: Sheet) -> int:
    """That of the header, which only the right separator splits."""
    return len(next((row for row in sheet.rows if "".join(row).strip()), []))


def _value(cell: str) -> Value:
    text = cell.strip().removeprefix("'")
    return text if (value := number(text)) is None else value


def _only_in(
    lines: list[tuple[int, Cells]], others: list[tuple[int, Cells]]
) -> list[tuple[int, Cells]]:
    left, found = Counter(cells for _, cells in others), []
    for line, cells in lines:
        left[cells] -= 1
        if left[cells] < 0:
            found.append((line, cells))
    return found


def _joined(cells: Cells) -> str:
    return repr(",".join(map(spelled, cells))[:200])


def _changed_cells(header: Cells, old: Cells, new: Cells) -> str:
    columns = itertools.zip_longest(header, old, new, fillvalue="")
    changes = [
        f"{spelled(title) or 'a cell'} is {spelled(now)!r}, and was {spelled(then)!r}"
        for title, then, now in columns
        if now != then
    ]
    return f"{spelled(new[0])}: {'; '.join(changes)}"
