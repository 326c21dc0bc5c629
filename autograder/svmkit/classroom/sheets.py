"""CSV files as spreadsheets and LMSs read and write them."""

import csv
import io
import re
from collections.abc import Iterable


def as_text(cell: object) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    text = "" if cell is None else f"{cell:g}" if isinstance(cell, float) else str(cell)
    is_risky = re.match(r"\s*[=+\-@]", text) and not re.fullmatch(r"\s*[+-]?[\d.,]*\s*", text)
    return f"'{text}" if is_risky else text


def csv_bytes(
    rows: Iterable[Iterable[object]], delimiter: str = ",", encoding: str = "utf-8"
) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([as_text(cell) for cell in row] for row in rows)
    if encoding == "utf-8" and not text.getvalue().isascii():
        encoding = "utf-8-sig"  # or Excel garbles the names
    return text.getvalue().encode(encoding, "replace")
