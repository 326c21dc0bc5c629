"""CSV and Excel files, as spreadsheets and LMSs read and write them."""

import csv
import io
import math
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import charset_normalizer

from svmkit.model.errors import CourseError

MAX_SIZE = 50 * 2**20  # also of a workbook, unpacked
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000

Value = str | float | None
Changes = Mapping[tuple[int, int], Value]  # by row and column

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the first that fits is taken


@dataclass
class Sheet:
    name: str  # the file's, for messages
    data: bytes
    rows: list[list[str]]
    lines: list[int]  # on which each row starts


@dataclass
class TextSheet(Sheet):
    encoding: str
    delimiter: str
    fault: str  # why the rows end early, if they do


@dataclass
class ExcelSheet(Sheet):
    tab: str


def number(text: str) -> float | None:
    """A cell's number, with a decimal point or comma. None for 1,234, which could be either."""
    text = "".join(unicodedata.normalize("NFKC", text).split()).lstrip("'")
    text = re.sub("^[−–]", "-", text)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        return None
    if "," in text and "." in text:
        text = text.replace(min(",", ".", key=text.index), "")  # the first one marks thousands
    is_number = re.fullmatch(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", text)
    return float(text.replace(",", ".")) if is_number else None


def spelled(value: Value) -> str:
    """A value as it stands in a cell."""
    if isinstance(value, float):
        return f"{value + 0.0:.12g}"
    return "" if value is None else str(value)


def same_score(one: Value, one_of: float | None, other: Value, other_of: float | None) -> bool:
    """Whether `other`, on the scale of `one` and rounded as gradebooks do, is `one`."""
    if isinstance(one, float) and isinstance(other, float):
        scaled = other * one_of / other_of if one_of and other_of else other
        return abs(one - scaled) < 0.00501
    return spelled(one) == spelled(other)


def as_text(value: Value) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    text = spelled(value)
    is_risky = re.match(r"\s*[=+\-@]", text) and not re.fullmatch(r"[+-]?[\d.,% ]*", text.strip())
    return f"'{text}" if is_risky else text


def csv_text(rows: Iterable[Iterable[Value]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def encoded(text: str, encoding: str = "utf_8") -> bytes:
    if encoding == "utf_8" and not text.isascii():
        encoding = "utf_8_sig"  # or Excel garbles the names
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return text.encode("utf_8_sig", "replace")


def load(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_SIZE + 1)


def readings(name: str, data: bytes, is_typed: bool = False) -> list[list[Sheet]]:
    """Each tab of a workbook, or a text file's one, in every way that it can be split into cells.

    In a file that `is_typed` by hand, a space may follow the separator.
    """
    if len(data) > MAX_SIZE:
        raise CourseError(f"{name} is larger than {MAX_SIZE // 2**20} MB.")
    if data.startswith(b"PK\x03\x04"):
        return [[tab] for tab in _tabs(name, data)]
    fitting = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise _not_a_sheet(name)
    encoding = "utf_8_sig" if best.encoding == "utf_8" and best.bom else best.encoding
    text = str(best)
    sheets = [TextSheet(name, data, [], [1], encoding, d, "") for d in ",;\t|" if d in text]
    return [[_split(sheet, text, is_typed) for sheet in sheets]]


def _split(sheet: TextSheet, text: str, is_typed: bool) -> Sheet:
    stream = io.StringIO(text, newline="")
    csv.field_size_limit(MAX_SIZE)  # Moodle's worksheet has each student's online text
    reader = csv.reader(stream, delimiter=sheet.delimiter, skipinitialspace=is_typed, strict=True)
    try:
        for row in reader:
            sheet.rows.append(row)
            sheet.lines.append(reader.line_num + 1)
            _check_length(sheet.name, sheet.rows)
    except csv.Error as error:
        sheet.fault = f"line {sheet.lines[-1]}: {error}. Is a quotation mark left open?"
    return sheet


def _check_length(name: str, rows: list[list[str]]) -> None:
    if len(rows) > MAX_ROWS or len(rows) * len(rows[-1]) > MAX_CELLS:
        raise CourseError(f"{name} has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")


def _not_a_sheet(name: str) -> CourseError:
    return CourseError(f"{name} is neither CSV nor .xlsx. Use Save As to make it one of them.")


def _tabs(name: str, data: bytes) -> list[Sheet]:
    import openpyxl

    sheets: list[Sheet] = []
    try:
        unpacked = sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_SIZE:
            raise CourseError(f"{name}, unpacked, is larger than {MAX_SIZE // 2**20} MB.")
        for tab in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            tab.reset_dimensions()  # some programs state them wrongly
            rows: list[list[str]] = []
            for row in tab.iter_rows():
                rows.append([_shown(cell) for cell in row])
                _check_length(name, rows)
            sheets.append(ExcelSheet(name, data, rows, list(range(1, len(rows) + 1)), tab.title))
    except CourseError:
        raise
    except Exception:  # openpyxl passes on the errors of zipfile, zlib and its XML parsers
        raise _not_a_sheet(name) from None
    return sheets


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{spelled(cell.value * 100.0)}%"
    if isinstance(cell.value, datetime) and "h" not in cell.number_format.lower():
        return cell.value.date().isoformat()
    return spelled(cell.value)


def changed_workbook(sheet: ExcelSheet, changes: Changes) -> bytes:
    """The whole workbook, with its other tabs, formulas and formats."""
    import openpyxl

    workbook = openpyxl.load_workbook(io.BytesIO(sheet.data))
    for (row, column), value in changes.items():
        cell = workbook[sheet.tab].cell(row + 1, column + 1)
        if isinstance(cell, openpyxl.cell.MergedCell):
            raise CourseError(f"{sheet.name}: {cell.coordinate} is merged, and needs a grade.")
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"  # never a formula
        elif "%" in cell.number_format:
            cell.number_format = "General"
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()
