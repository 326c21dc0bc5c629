"""Cut a cell into top-level statements. A syntax error costs one statement, not the cell."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

from svmkit.upload.python import magics
from svmkit.upload.python.newer_syntax import python_needed

MAX_JOINS = 1_000  # lines at the left margin within one string or bracket

_STARTS = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile(r"unterminated triple|never closed|unexpected EOF")


@dataclass
class Piece:
    """One top-level statement, parsed if it can be."""

    line: int
    text: str  # its whole lines, as the student wrote them
    node: ast.stmt | None = None
    within: str = ""  # added to the place, for code that stands in a string
    needs_main: bool | None = None  # see Statement
    error: SyntaxError | None = None  # why there is no node
    writefile: tuple[str, str] | None = None  # see Statement
    is_one_import: bool = False  # see Statement
    mended_line: int = 0  # of a syntax error that cost only a method


def pieces(text: str) -> list[Piece]:
    """The statements of a cell or a script."""
    lines = text.split("\n")
    try:
        return _parsed(lines, 0, text)
    except SyntaxError:
        return _with_errors(text)


def _with_errors(text: str) -> list[Piece]:
    """The statements of a cell that has magics, pasted prompts or syntax errors."""
    lines = text.split("\n")
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    if lines[first].lstrip().startswith("%%"):
        name, _, arguments = lines[first].strip()[2:].partition(" ")
        body = "\n".join([""] * (first + 1) + lines[first + 1 :])
        return _cell_magic(Piece(first + 1, lines[first]), name, arguments, body)
    tidy = [f"{line}\n" for line in textwrap.dedent(text).split("\n")[first:]]
    if re.match(r"\s|>>>|In \[", tidy[0]):
        for transform in magics.transformer().cleanup_transforms:
            tidy = transform(tidy)
    return list(_one_by_one([""] * first + [line.rstrip("\n") for line in tidy]))


def _parsed(lines: list[str], offset: int, source: str) -> list[Piece]:
    """The statements of `source`, which is `lines` as Python."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(source + "\n")
            if "get_ipython" in source or "_magic(" in source:
                magics.LineMagics().visit(tree)
        except (RecursionError, MemoryError):
            raise SyntaxError("the code is nested too deeply") from None
    if offset:
        ast.increment_lineno(tree, offset)
    found = []
    for node in tree.body:
        piece = piece_of(node, lines, offset + 1)
        magic = magics.magic_call(node.value) if isinstance(node, ast.Expr) else []
        if len(magic) == 3:
            within = f", in the cell on line {piece.line}"
            found += [replace(inner, within=within) for inner in _cell_magic(piece, *magic)]
        else:
            found.append(piece)
    return found


def _cell_magic(first: Piece, name: str, arguments: str, body: str) -> list[Piece]:
    if name in magics.RUNS_BODY:
        return pieces(body)
    file = magics.file_named(arguments)
    if name not in magics.WRITES_BODY or not file:
        return []
    if file.lower().endswith(".py"):
        return [replace(first, node=None, writefile=(arguments, body))]
    mode = "a" if {"-a", "--append"} & set(arguments.split()) else "w"
    text = body.lstrip("\n").removesuffix("\n")
    [node] = ast.parse(f"print({text!r}, file=open({file!r}, {mode!r}), flush=True)").body
    return [replace(first, node=ast.increment_lineno(node, first.line - 1))]


def piece_of(node: ast.stmt, lines: list[str], first_line: int) -> Piece:
    """A statement with its text, which is among `lines`."""
    start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    end = node.end_lineno or start
    return Piece(start, "\n".join(lines[start - first_line : end - first_line + 1]), node)


def _one_by_one(lines: list[str]) -> Iterator[Piece]:
    starts = [
        at
        for at, line in enumerate(lines)
        if at == 0 or (_STARTS.match(line) and not lines[at - 1].startswith("@"))
    ] + [len(lines)]
    index = 0
    while index < len(starts) - 1:
        found, used = _next_statement(lines, starts[index : index + MAX_JOINS])
        yield from found
        index += used


def _next_statement(lines: list[str], starts: list[int]) -> tuple[list[Piece], int]:
    """Parse from the first of `starts` to the nearest other that ends a statement."""
    errors = []
    for used, end in enumerate(starts[1:], 1):
        try:
            return _with_magics(lines[starts[0] : end], starts[0]), used
        except SyntaxError as error:
            errors.append(error)
            if not _UNFINISHED.search(error.msg):
                break
    own, first = lines[starts[0] : starts[1]], errors[0]
    if mended := _without_broken_methods(own, starts[0]):
        return mended, 1
    first.lineno = starts[0] + min(first.lineno or 1, len(own))
    return [Piece(starts[0] + 1, "\n".join(own).rstrip(), error=first)], 1


def _without_broken_methods(lines: list[str], offset: int) -> list[Piece]:
    """In a class, a syntax error costs one method, which then raises it."""
    starts = [at for at, line in enumerate(lines) if re.match(r"\s+def +\w+", line)]
    if not starts or not any(line.startswith("class ") for line in lines[: starts[0]]):
        return []
    margin, mended = lines[starts[0]].partition("def")[0], list(lines)
    starts, broken = [at for at in starts if lines[at].startswith(f"{margin}def")], 0
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        while lines[end - 1].lstrip().startswith("@"):
            end -= 1
        try:
            ast.parse("\n".join(["if 1:", *lines[start:end], ""]))
        except SyntaxError as error:
            at = max(start, min(start + (error.lineno or 0) - 2, end - 1))
            if python_needed("\n".join(lines[start:end])):
                return []
            name = re.split(r"\W+", lines[start].strip())[1]
            broken = broken or offset + at + 1
            mended[start:end] = [""] * (end - start)
            mended[start] = f"{margin}def {name}(*args, **kwargs):"
            mended[at] += f"{margin} raise SyntaxError({error.msg.partition(' (')[0]!r})"
    try:
        return [replace(p, mended_line=broken) for p in _parsed(lines, offset, "\n".join(mended))]
    except SyntaxError:
        return []


def _with_magics(lines: list[str], offset: int) -> list[Piece]:
    source = "\n".join(lines)
    try:
        return _parsed(lines, offset, source)
    except SyntaxError as error:
        rejected = lines[min(error.lineno or 1, len(lines)) - 1]
        if not (re.search(r"[%!?]", rejected) or len(source.strip().split("\n")) == 1):
            raise
    return _parsed(lines, offset, magics.as_calls(source))
