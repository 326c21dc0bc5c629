"""Compile a cell, statement by statement, into what a worker runs."""

import ast
import base64
import copy
import functools
import marshal
import re
import sys
import types
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from svmkit.upload.program import Statement
from svmkit.upload.python.bytecode import blocks
from svmkit.upload.python.names import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    Names,
    is_stub,
    names_in,
    names_in_broken,
    walk,
)
from svmkit.upload.python.parse import Piece, piece_of, pieces, python_needed

Node = TypeVar("Node", bound=ast.AST)


@dataclass(frozen=True)
class Context:
    """What a translation depends on, beside the text."""

    functions: frozenset[str]  # the graded ones
    given: frozenset[str]  # see Spec.given
    draws: bool = False  # it is the handout's `figures`


@dataclass
class Translated:
    statement: Statement  # its place is only what follows the cell's
    names: Names = field(default_factory=Names)
    writes: str = ""  # for %%writefile: its arguments
    written: list["Translated"] = field(default_factory=list)


def translate(text: str, context: Context) -> list[Translated]:
    """Most cells of a class are the handout's, so short ones are remembered."""
    return (_remembered if len(text) < 20_000 else _translate)(text, context)


def _translate(text: str, context: Context) -> list[Translated]:
    found = pieces(text)
    last = found[-1].node if found else None
    if isinstance(last, ast.Expr) and not isinstance(last.value, ast.Constant):
        last.value = _call("__shown__", last, last.value)  # a kernel keeps it as _
        translated = _compile_all(found, context)
        translated[-1].names.binds.add("_")
        return translated
    return _compile_all(found, context)


_remembered = functools.lru_cache(400)(_translate)


def _compile_all(found: list[Piece], context: Context) -> list[Translated]:
    return [_compile(part, spare, context) for piece in found for part, spare in _split(piece)]


def _split(piece: Piece, spare: bool = False) -> Iterator[tuple[Piece, bool]]:
    """Imports go name by name, and the __main__ block statement by statement.

    What any other block imports or defines follows it once more, as a spare.
    """
    node = piece.node
    if isinstance(node, IMPORTS):
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            yield replace(piece, node=single, text=ast.unparse(single)), spare
    elif isinstance(node, ast.If) and _is_main(node.test):
        for child in node.body:
            yield from _split(replace(_part(piece, child), only_adds=True))
    elif node is None or isinstance(node, DEFINITIONS) or not hasattr(node, "body"):
        yield piece, spare
    else:
        inner = [
            n for n, inside in walk(node) if not inside and isinstance(n, DEFINITIONS + IMPORTS)
        ]
        spares = [_part(piece, copy.deepcopy(child)) for child in inner]
        yield piece, spare
        for part in sorted(spares, key=lambda part: -part.line):  # an `else` is the likelier
            yield from _split(part, spare=True)


def _part(piece: Piece, child: ast.stmt) -> Piece:
    part = piece_of(child, piece.text.split("\n"), piece.line)
    return replace(part, within=piece.within, only_adds=piece.only_adds)


def _is_main(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _compile(piece: Piece, spare: bool, context: Context) -> Translated:
    statement = Statement(piece.within, piece.line, piece.text, [], only_adds=piece.only_adds)
    if piece.writes:
        written = _compile_all(piece.written, context)
        return Translated(replace(statement, is_quick=True), writes=piece.writes, written=written)
    node, error, statement.error_line = piece.node, piece.error, piece.mended_line
    names = names_in(node) if node else names_in_broken(piece.text)
    translated = Translated(statement, names)
    statement.binds, statement.is_spare = sorted(names.binds), spare
    statement.defines = isinstance(node, DEFINITIONS) or not (node or names.acts)
    if node:
        _describe(translated, node, context)
        try:
            code = compiled(_instrumented(node, context), "")
        except (SyntaxError, RecursionError) as raised:
            error = raised if isinstance(raised, SyntaxError) else SyntaxError("nested too deeply")
        else:
            statement.code = base64.b64encode(marshal.dumps(code)).decode()
            names.mentions |= {name for block in blocks(code) for name in block.co_names}
            names.mentions -= {"_"} - names.reads
    if error:
        _describe_error(statement, error)
    return translated


def _describe_error(statement: Statement, error: SyntaxError) -> None:
    lines = statement.text.split("\n")
    at = max(0, min((error.lineno or 0) - statement.line, len(lines) - 1))
    reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    statement.is_quick, statement.code = True, ""
    statement.error_line, statement.python = statement.line + at, python_needed(lines[at])
    statement.error = f"    {lines[at].strip()[:200]}\nSyntaxError: {reason}"
    if statement.python:
        statement.error += "\nThis needs Python {}, and is being read by Python {}.{}.".format(
            statement.python, *sys.version_info
        )


def _describe(translated: Translated, node: ast.stmt, context: Context) -> None:
    statement, names = translated.statement, translated.names
    statement.acts = names.acts
    is_value = isinstance(node, ast.Assign | ast.Expr) and isinstance(node.value, ast.Constant)
    statement.is_quick = not names.acts and (is_value or isinstance(node, FUNCTIONS + IMPORTS))
    statement.variables = sorted(names.reads - names.calls)
    statement.calls_later = sorted(names.calls_later - {""})
    if isinstance(node, ast.Import):
        statement.imports = node.names[0].name
    elif isinstance(node, ast.ImportFrom):
        statement.imports = f"{'.' * node.level}{node.module or ''}:{node.names[0].name}"
    if not isinstance(node, FUNCTIONS) or node.name in context.functions:
        statement.is_stub = is_stub(node, context.given)
    if isinstance(node, ast.ClassDef):
        graded = {name for name in context.functions if name.startswith(f"{node.name}.")}
        methods = {f"{node.name}.{m.name}": m for m in node.body if isinstance(m, FUNCTIONS)}
        names.unwritten = {n for n in graded if n in methods and is_stub(methods[n], context.given)}
        statement.is_stub = bool(graded) and names.unwritten == graded
    if context.draws and isinstance(node, FUNCTIONS) and not _gives_a_value(node):
        node.body = [ast.copy_location(ast.Pass(), node.body[0])]


def _gives_a_value(function: ast.stmt) -> bool:
    return any(isinstance(n, ast.Return | ast.Yield) and n.value for n in ast.walk(function))


def _instrumented(statement: ast.stmt, context: Context) -> ast.stmt:
    """Small changes, whose helpers are in loaded.py."""
    for node, is_inside in list(walk(statement)):
        if isinstance(node, FUNCTIONS):
            if not is_inside and node.name in context.functions:
                stub = ast.Constant(is_stub(node, context.given))
                node.decorator_list.append(_call("__graded__", node, ast.Constant(node.name), stub))
            if not getattr(node, "type_params", None):
                node.returns = _forgiving(node.returns)
                for argument in (a for a in ast.walk(node.args) if isinstance(a, ast.arg)):
                    argument.annotation = _forgiving(argument.annotation)
        elif isinstance(node, ast.AnnAssign):
            node.annotation = _forgiving(node.annotation) or node.annotation
        elif isinstance(node, ast.Try) and node.handlers:
            passing_on = ast.ExceptHandler(ast.Name("__stop__", ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, _located(passing_on, node.handlers[0]))
    return statement


def _forgiving(annotation: ast.expr | None) -> ast.expr | None:
    """An annotation that cannot be worked out is kept as text."""
    if annotation is None or isinstance(annotation, ast.Constant | ast.Starred):
        return annotation
    if isinstance(annotation, ast.Name) and annotation.id in ("int", "float", "str", "bool"):
        return annotation
    later = ast.Lambda(ast.arguments([], [], None, [], [], None, []), annotation)
    return _call("__annotation__", annotation, later, ast.Constant(ast.unparse(annotation)))


def _call(name: str, at: ast.stmt | ast.expr, *arguments: ast.expr) -> ast.expr:
    return _located(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), at)


def _located(node: Node, at: ast.AST) -> Node:
    return ast.fix_missing_locations(ast.copy_location(node, at))


def compiled(node: ast.stmt, place: str) -> types.CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
