"""Turn a cell into top-level statements. Magics go, and a syntax error costs one statement."""

import ast
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from svmkit.submission.upload import Cell

MAX_JOINS = 200  # lines at the left margin within one string or bracket

_PYTHON_MAGICS = ("time", "timeit", "capture", "prun", "python", "python3")
_MAGIC = re.compile(r"(\s*)(?:%time(?:it)? +(?!-)(.+)|[%!?].*|[\w, ]+= *[%!].*|[\w.]+\?\??\s*)$")
_STARTS = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile(r"unterminated triple|never closed|unexpected EOF")
_DEFINES = re.compile(r"(?:def|class) +(\w+)|(\w+) *=(?!=)")


@dataclass
class Piece:
    place: str
    line: int
    text: str
    node: ast.stmt | None = None
    error: str = ""  # why there is no node
    defines: str = ""  # what it would have defined


def pieces(cell: Cell) -> Iterator[Piece]:
    text = re.sub(r"\r\n?", "\n", cell.text).replace("\0", "").lstrip("\ufeff")
    text = text.encode(errors="replace").decode()
    magic = re.match(r"\s*%%(\w+)", text)
    if magic and magic[1] not in _PYTHON_MAGICS:
        return
    lines = textwrap.dedent(text).split("\n")
    try:
        yield from _parsed(cell.place, lines, 0)
    except SyntaxError:
        yield from _one_by_one(cell.place, lines)


def _parsed(place: str, lines: list[str], offset: int) -> list[Piece]:
    """Parse `lines`. A line is a magic only if Python rejects it, so `% 2` in brackets stays."""
    lines = list(lines)
    for _ in range(MAX_JOINS):
        try:
            tree = _parse("\n".join(lines) + "\n")
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if (mended := _mended(lines[at], error.msg)) == lines[at]:
                raise
            lines[at] = mended
        else:
            if offset:
                ast.increment_lineno(tree, offset)
            return [piece_of(node, place, lines, offset + 1) for node in tree.body]
    raise SyntaxError("too many magics")


def _mended(line: str, reason: str) -> str:
    """A line that Python rejects but that worked for the student, in a form that parses."""
    if run := re.match(r"(\s*)%run +(?:-i +)?(?:\./)?(\w+)\.py", line):
        return f"{run[1]}from {run[2]} import *"
    if magic := _MAGIC.match(line):
        return magic[1] + (magic[2] or "pass")
    if reason.startswith("f-string") and sys.version_info < (3, 12):
        # Colab's Python allows f"{d["key"]}" and Gradescope's does not. It is only ever a message.
        return re.sub(r"""\bf(["']).*\{[^}]*\1.*\}.*\1""", "''", line)
    return line


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except (RecursionError, MemoryError):
            raise SyntaxError("the code is nested too deeply") from None


def piece_of(node: ast.stmt, place: str, lines: list[str], first_line: int) -> Piece:
    start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    text = "\n".join(lines[start - first_line : (node.end_lineno or start) - first_line + 1])
    return Piece(place, start, textwrap.dedent(text), node)


def _one_by_one(place: str, lines: list[str]) -> Iterator[Piece]:
    starts = [
        at
        for at, line in enumerate(lines)
        if at == 0 or (_STARTS.match(line) and not lines[at - 1].startswith("@"))
    ] + [len(lines)]
    index = 0
    while index < len(starts) - 1:
        found, used = _next_statement(place, lines, starts[index : index + MAX_JOINS])
        yield from found
        index += used


def _next_statement(place: str, lines: list[str], starts: list[int]) -> tuple[list[Piece], int]:
    """Parse from the first of `starts` to the nearest other that ends a statement."""
    errors = []
    for used, end in enumerate(starts[1:], 1):
        try:
            return _parsed(place, lines[starts[0] : end], starts[0]), used
        except SyntaxError as error:
            errors.append(error)
            if not _UNFINISHED.search(error.msg):
                break
    return [_broken(place, lines[starts[0] : starts[1]], starts[0], errors[0])], 1


def _broken(place: str, lines: list[str], offset: int, error: SyntaxError) -> Piece:
    at = min(error.lineno or 1, len(lines))
    name = next(filter(None, (_DEFINES.match(line) for line in lines)), None)
    return Piece(
        place,
        offset + 1,
        "\n".join(lines).rstrip(),
        error=syntax_message(place, offset + at, lines[at - 1], error.msg),
        defines=(name[1] or name[2]) if name else "",
    )


def syntax_message(place: str, line: int, text: str, reason: str) -> str:
    reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", reason)
    version = "{}.{}".format(*sys.version_info)
    return (
        f"{place}, line {line}\n    {text.strip()[:200]}\nSyntaxError: {reason} (Python {version})"
    )
