"""The cells of one notebook or script."""

import io
import json
import re
import tokenize
import urllib.parse
from dataclasses import dataclass
from typing import Any

from svmkit.model.limits import MAX_PICTURES, MAX_PROSE
from svmkit.model.result import PICTURE
from svmkit.upload.python.exports import with_magics

CUT = "\n[The rest is too long, and was cut off.]"

_OUTPUTS = re.compile(rb'"outputs"\s*:\s*\[')
_STEP = re.compile(rb'(?:[^"\[\]]+|"[^"]*"){1,200}|[\[\]]')  # a bracket, or much without one


@dataclass
class Cell:
    """A cell of a notebook, or a whole script."""

    place: str
    text: str
    kind: str = "script"  # or the type of a notebook's cell

    def __post_init__(self) -> None:
        text = re.sub(r"\r\n?", "\n", self.text).replace("\0", "").lstrip("\ufeff")
        self.text = text.encode(errors="replace").decode()

    @property
    def is_code(self) -> bool:
        return self.kind in ("script", "code")


def cells_of(name: str, data: bytes) -> list[Cell] | None:
    """A file's cells, by what it holds and whatever its name. None if it is damaged, or a page."""
    if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', data):
        data = _without_outputs(data)
    text = _decode(data)
    if re.match(r'\s*\{\s*"', text):
        try:
            return _notebook_cells(name, text)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
    if not name.lower().endswith(".py") and re.match(r"\s*([\[{<]|%PDF|$)", text):
        return None
    return [Cell(name, with_magics(Cell(name, text).text))]


def _decode(data: bytes) -> str:
    """By the coding line, as Python does it, or else by the byte-order mark."""
    try:
        return data.decode(tokenize.detect_encoding(io.BytesIO(data[:1000]).readline)[0])
    except (SyntaxError, ValueError, LookupError):
        return data.decode(json.detect_encoding(data), "replace")


def _without_outputs(notebook: bytes) -> bytes:
    """A notebook with its lists of outputs emptied. Parsed, short lines take ten times the room."""
    masked = notebook.replace(b"\\\\", b"__").replace(b'\\"', b"__")  # each quote is now a real one
    kept, at = [], 0
    while found := _OUTPUTS.search(masked, at):
        kept += [notebook[at : found.end()], b"]"]
        at, depth = found.end(), 1
        while depth:
            if not (step := _STEP.match(masked, at)):
                return b'{"'  # it is cut off
            depth += {b"[": 1, b"]": -1}.get(masked[at : at + 1], 0)
            at = step.end()
    return b"".join([*kept, notebook[at:]])


def _notebook_cells(name: str, text: str) -> list[Cell]:
    found = []
    for number, cell in enumerate(json.loads(text, strict=False)["cells"], 1):
        source, kind = "".join(cell.get("source") or ""), cell["cell_type"]
        if kind != "code":
            source = shortened(with_attachments(source, cell.get("attachments") or {}))
        found.append(Cell(f"{name}, cell {number}", source, kind))
    return found


def with_attachments(source: str, attachments: dict[str, dict[str, Any]]) -> str:
    """Jupyter keeps a pasted picture beside the text, where Colab puts its data into the text."""
    for name, forms in attachments.items():
        for kind, data in forms.items():
            picture = f"(data:{kind};base64,{''.join(''.join(data).split())})"
            for link in {name, urllib.parse.quote(name)} if PICTURE.search(picture) else ():
                source = source.replace(f"(attachment:{link})", picture, 1)
    return source


def shortened(prose: str) -> str:
    """Text within the limits, where pasted pictures have room of their own. A cut is marked."""
    parts = PICTURE.split(prose)  # text, picture, text and so on
    kept, words, pictures = [], MAX_PROSE, MAX_PICTURES
    for at, part in enumerate(parts):
        if at % 2:
            pictures -= len(part)
            kept.append(part if pictures >= 0 else "too-large-to-keep")
        elif len(part) > words:
            return "".join([*kept, part[:words], CUT])
        else:
            words -= len(part)
            kept.append(part)
    return "".join(kept)
