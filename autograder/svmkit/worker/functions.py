"""What a live function of the student's refers to, read from its source."""

import ast
import functools
import inspect
import linecache
import os
import textwrap
import tokenize
import types
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from svmkit.model.spec import top
from svmkit.upload.program import Names
from svmkit.upload.python.names import FUNCTIONS, body_of, is_stub, names_in

_INSTALLED = (os.path.dirname(os.__file__), str(Path(__file__).parents[1]))


def is_students(filename: str) -> bool:
    """Whether code from this file is the student's, and not Python's, a library's or ours."""
    if os.path.isabs(filename):  # which the name of an uploaded file never is
        return not filename.startswith(_INSTALLED) and "-packages" not in filename
    return not (filename.startswith(("<frozen", "<string")) and filename.endswith(">"))


def source_of(code: types.CodeType) -> ast.stmt | None:
    """The statement that defines a function, with its own line numbers, if that is known."""
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    try:
        return _parsed("".join(inspect.getblock(lines)), code.co_firstlineno)
    except (SyntaxError, IndexError, tokenize.TokenError):
        return None


@functools.lru_cache(256)
def _parsed(text: str, first_line: int) -> ast.stmt:
    return ast.increment_lineno(ast.parse(textwrap.dedent(text)).body[0], first_line - 1)


def is_still_a_stub(code: types.CodeType, given: Collection[str]) -> bool:
    """Whether a function holds no work; see `names.is_stub`."""
    source = source_of(code)
    return is_stub(source, given) if source else not code.co_names[1:]


def is_untouched(code: types.CodeType | None, given: frozenset[str]) -> bool:
    """Whether a function is the handout's, word for word."""
    if not isinstance(code, types.CodeType):
        return False
    has_a_gap = "NotImplementedError" in code.co_names or "Ellipsis" in repr(code.co_consts)
    source = source_of(code) if has_a_gap else None
    return isinstance(source, FUNCTIONS) and body_of(source) in given


def blocks(code: types.CodeType) -> Iterator[types.CodeType]:
    """`code`, and that of the functions and classes in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from blocks(constant)


def _names_of(function: types.FunctionType) -> Names:
    if source := source_of(function.__code__):
        return names_in(source)
    return Names(reads_later=set(function.__code__.co_names))


def packages_used(start: Any) -> set[str]:
    """The packages that a function uses, also through the student's helpers and variables."""
    packages: set[str] = set()
    todo, seen = [start], set()
    while todo:
        item = todo.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, types.ModuleType):
            packages.add(item.__name__)
        elif isinstance(item, types.FunctionType) and is_students(item.__code__.co_filename):
            names, scope = _names_of(item), item.__globals__
            packages |= names.modules_later
            todo += [scope[name] for name in names.reads_later & scope.keys()]
        elif getattr(item, "__module__", None) == "__main__":
            todo += vars(item).values() if isinstance(item, type) else [type(item)]
        else:
            packages.add(str(getattr(item, "__module__", "")))
    return set(map(top, packages))


def notebook_variables(function: Any) -> list[str]:
    """The global data that `function` reads. CONSTANTS count only if an argument goes unused."""
    if not isinstance(function, types.FunctionType) or not (source := source_of(function.__code__)):
        return []
    scope, code = function.__globals__, function.__code__
    data = [
        name
        for name in sorted(names_in(source).reads_later & scope.keys())
        if not name.startswith("__")
        and not (callable(scope[name]) or isinstance(scope[name], types.ModuleType))
    ]
    required = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    mentioned = {node.id for node in ast.walk(source) if isinstance(node, ast.Name)}
    uses_all = mentioned.issuperset(required)
    return [name for name in data if not (name.isupper() and len(name) > 2 and uses_all)]
