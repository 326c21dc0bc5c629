"""A student's code as HTML, with the places and line numbers that their feedback cites.

The text is hostile, so it is never parsed: one pattern that cannot backtrack far colours it.
"""

import functools
import html
import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from svmkit.model.result import Excerpt, Line
from svmkit.model.show import clean

MAX_SHOWN = 200_000  # characters
MAX_LINES = 5_000

# A string that is never closed ends with its line, or with the text.
STRING = "|".join(
    [rf"{q}{q}{q}(?:[^{q}\\]+|\\[\s\S]?|{q}(?!{q}{q}))*(?:{q}{q}{q})?" for q in "\"'"]
    + [rf"{q}(?:[^{q}\\\n]+|\\[\s\S]?)*{q}?" for q in "\"'"]
)
_COLOURED = re.compile(
    rf"(?P<s>{STRING})|(?P<c>#.*)|\b(?P<k>{'|'.join(keyword.kwlist)})\b|\b(?P<n>\d[\w.]*)"
)


@dataclass
class Listing:
    """A student's code, ready for a page."""

    places: list[tuple[str, Markup]]  # each file or cell, and its lines
    anchors: dict[tuple[str, int], str]  # of the lines that are pointed at, by place and number
    is_cut: bool


def underlined(line: Line) -> Markup:
    """A line as HTML, with its marked columns."""
    text = clean(line.text)
    start, end = (line.start, line.end) if line.start < line.end else (0, len(text))
    return Markup("{}<mark>{}</mark>{}").format(text[:start], text[start:end], text[end:])


@functools.lru_cache(256)  # much of a submission is the handout's
def _coloured_lines(text: str) -> list[str]:
    def colour(match: re.Match[str]) -> str:
        start = f'<span class="{match.lastgroup}">'
        return start + match[0].replace("\n", f"</span>\n{start}") + "</span>"

    return _COLOURED.sub(colour, html.escape(clean(text, MAX_SHOWN), quote=False)).split("\n")


def _as_written(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """File by file, and then by cell and line, whatever order they were run in."""
    files: dict[str, int] = {}

    def position(excerpt: Excerpt) -> tuple[int, int, str, int]:
        file = excerpt.place.rstrip("0123456789")  # without the cell's number
        return files.setdefault(file, len(files)), len(excerpt.place), excerpt.place, excerpt.line

    return sorted(dict.fromkeys(excerpts), key=position)


def listing(excerpts: Sequence[Excerpt], pointed: Iterable[Line]) -> Listing:
    """The excerpts as HTML, with the `pointed` lines marked."""
    marked = {(line.place, line.line): line for line in pointed}
    rows: dict[str, list[str]] = defaultdict(list)
    anchors: dict[tuple[str, int], str] = {}
    ends: dict[str, int] = {}
    size = lines = 0
    for excerpt in _as_written(excerpts):
        if size > MAX_SHOWN or lines > MAX_LINES:
            break
        place, size = excerpt.place, size + len(excerpt.text)
        if excerpt.line > ends.get(place, excerpt.line) + 1:
            rows[place].append('<div class="gap"></div>')
        for number, text in enumerate(_coloured_lines(excerpt.text)[:MAX_LINES], excerpt.line):
            attributes = ""
            if (place, number) in marked and (place, number) not in anchors:
                anchors[place, number] = f"line{len(anchors) + 1}"
                attributes = f' id="{anchors[place, number]}" class="pointed"'
                text = underlined(marked[place, number])
            rows[place].append(f"<div{attributes}><i>{number}</i><code>{text}</code></div>")
            ends[place] = number
        lines += excerpt.text.count("\n") + 1
    places = [(clean(place, 300), Markup("\n".join(its))) for place, its in rows.items()]
    return Listing(places, anchors, size > MAX_SHOWN or lines > MAX_LINES)
