"""Compile a cell, statement by statement, into what a worker runs."""

import ast
import base64
import copy
import functools
import marshal
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from svmkit.upload.program import ANYTHING, Statement
from svmkit.upload.python.names import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    checked_by,
    is_stub,
    names_in,
    names_in_broken,
)
from svmkit.upload.python.newer_syntax import python_needed
from svmkit.upload.python.parse import Piece, piece_of, pieces

Node = TypeVar("Node", bound=ast.AST)

SET_UP = "set_up_checks"  # what the first cell of every handout calls


@dataclass(frozen=True)
class Handout:
    """What a translation needs to know of the assignment."""

    functions: frozenset[str] = frozenset()  # the graded ones
    given: frozenset[str] = frozenset()  # see Spec.given
    figures: frozenset[str] = frozenset()  # the functions of its figures.py
    has_variables: bool = False  # that are graded


def translate(text: str, handout: Handout) -> list[Statement]:
    """The statements of a cell or a script. Each one's place is only what follows the cell's.

    Most cells of a class are the handout's, so short ones are cached: do not change the result.
    """
    return (_remembered if len(text) < 20_000 else _translate)(text, handout)


def _translate(text: str, handout: Handout) -> list[Statement]:
    whole = pieces(text)
    found = [part for piece in whole for part in _split(piece) if not _is_show(part.node, handout)]
    return [_compile(piece, handout, is_last=piece is whole[-1]) for piece in found]


_remembered = functools.lru_cache(400)(_translate)


def _split(piece: Piece) -> Iterator[Piece]:
    """Imports go name by name, and the __main__ block statement by statement."""
    node = piece.node
    if isinstance(node, IMPORTS):
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            yield replace(piece, node=single, text=ast.unparse(single), is_one_import=True)
    elif isinstance(node, ast.If) and _is_main(node.test) and piece.needs_main is None:
        lines = piece.text.split("\n")
        for needs_main, block in ((True, node.body), (False, node.orelse)):
            for child in block:
                part = piece_of(child, lines, piece.line)
                yield from _split(replace(part, within=piece.within, needs_main=needs_main))
    else:
        yield piece
        yield from _imports_again(piece)


def _imports_again(piece: Piece) -> Iterator[Piece]:
    """A `try` or a `with` may import a library that the grader lacks, and then others.

    Each of those others follows the block once more, for the case that its name is still missing.
    """
    if not isinstance(piece.node, ast.Try | ast.With):
        return
    imports = [node for node in piece.node.body if isinstance(node, IMPORTS)]
    singles = [single for node in imports for single in _split(replace(piece, node=node))]
    for single in singles[1:]:
        assert single.node
        [name] = names_in(single.node).binds
        if name != ANYTHING:
            [node] = ast.parse(f"try: {name}\nexcept NameError: {single.text}").body
            yield replace(single, node=ast.increment_lineno(node, piece.line - 1))


def _is_main(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _is_show(node: ast.AST | None, handout: Handout) -> bool:
    """Whether a statement only draws one of the handout's figures, or sets up its checks."""
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
        return False
    called = node.value.func
    if isinstance(called, ast.Attribute):
        return getattr(called.value, "id", "") == "figures" and called.attr in handout.figures
    return getattr(called, "id", "") == SET_UP


def _compile(piece: Piece, handout: Handout, is_last: bool) -> Statement:
    statement = Statement(piece.within, piece.line, piece.text, needs_main=piece.needs_main)
    node, error, statement.error_line = piece.node, piece.error, piece.mended_line
    statement.is_one_import = piece.is_one_import
    if piece.writefile:
        return replace(statement, writefile=piece.writefile, is_simple=True)
    statement.names = names_in(node) if node else names_in_broken(piece.text)
    if node:
        _describe(statement, node, handout)
        if is_last and isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
            node.value = _call("__shown__", node, node.value)  # a kernel keeps it as _
        try:
            statement.code = _marshalled(_instrumented(node, statement, handout))
        except SyntaxError as raised:
            error = raised
        except RecursionError:
            error = SyntaxError("the code is nested too deeply")
    if error:
        _describe_error(statement, error)
    return statement


def _marshalled(node: ast.stmt) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(ast.Module([node], []), "", "exec", flags, dont_inherit=True)
    return base64.b64encode(marshal.dumps(code)).decode()


def _describe_error(statement: Statement, error: SyntaxError) -> None:
    lines = statement.text.split("\n")
    at = max(0, min((error.lineno or 0) - statement.line, len(lines) - 1))
    reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    statement.is_simple, statement.is_stub = True, False
    statement.error_line, statement.python = statement.line + at, python_needed(statement.text)
    statement.error = f"    {lines[at].strip()[:200]}\nSyntaxError: {reason}"
    if statement.python:
        statement.error += "\nThis needs Python {}, and is being read by Python {}.{}.".format(
            statement.python, *sys.version_info
        )


def _describe(statement: Statement, node: ast.stmt, handout: Handout) -> None:
    statement.is_simple = isinstance(node, DEFINITIONS + IMPORTS)
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        statement.is_simple = not any(isinstance(inner, ast.Call) for inner in ast.walk(node))
        statement.is_literal = statement.is_simple and not statement.names.reads
    if isinstance(node, ast.Import):
        statement.imports = node.names[0].name
    elif isinstance(node, ast.ImportFrom):
        statement.imports = f"{'.' * node.level}{node.module or ''}:{node.names[0].name}"
    if not isinstance(node, FUNCTIONS) or node.name in handout.functions:
        statement.is_stub = is_stub(node, handout.given)
    if handout.has_variables and not isinstance(node, DEFINITIONS + IMPORTS):
        statement.is_given, statement.checks = ast.unparse(node) in handout.given, checked_by(node)
    if isinstance(node, ast.ClassDef):
        graded = sorted(name for name in handout.functions if name.startswith(f"{node.name}."))
        methods = {f"{node.name}.{m.name}": m for m in node.body if isinstance(m, FUNCTIONS)}
        stubs = [
            name for name in graded if name in methods and is_stub(methods[name], handout.given)
        ]
        statement.stub_methods, statement.is_stub = stubs, bool(graded) and stubs == graded


def _instrumented(tree: ast.stmt, statement: Statement, handout: Handout) -> ast.stmt:
    """`tree`, with calls of the helpers that worker/run.py puts among the builtins."""
    nodes = list(ast.walk(tree))
    graded = statement.names.defines & handout.functions
    inner = {part for n in nodes if graded and isinstance(n, DEFINITIONS) for part in n.body}
    for node in nodes:
        if isinstance(node, FUNCTIONS):
            if node.name in graded and node not in inner:
                stub = ast.Constant(is_stub(node, handout.given))
                node.decorator_list.append(_call("__graded__", node, ast.Constant(node.name), stub))
            if not getattr(node, "type_params", None):
                node.returns = _forgiving(node.returns)
                for argument in (a for a in ast.walk(node.args) if isinstance(a, ast.arg)):
                    argument.annotation = _forgiving(argument.annotation)
        elif isinstance(node, ast.AnnAssign):
            node.annotation = _forgiving(node.annotation) or node.annotation
        elif isinstance(node, ast.Try) and node.handlers:  # no `except` catches a stop
            passing_on = ast.ExceptHandler(ast.Name("__stop__", ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, _located(passing_on, node.handlers[0]))
        elif isinstance(node, ast.Expr) and _is_show(node, handout):
            node.value = _located(ast.Constant(None), node)
    return tree


def _forgiving(annotation: ast.expr | None) -> ast.expr | None:
    """An annotation that is kept as text if it cannot be worked out."""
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
