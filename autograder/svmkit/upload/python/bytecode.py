"""What a student's function refers to, read from its byte code."""

import ast
import dis
import functools
import inspect
import linecache
import os
import textwrap
import types
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from svmkit.upload.python.names import is_stub

_NOT_THEIRS = (os.path.dirname(os.__file__), str(Path(__file__).parents[2]), "<frozen", "<string")


def is_students(filename: str) -> bool:
    """Whether code from this file is the student's, and not Python's, a library's or ours."""
    return not filename.startswith(_NOT_THEIRS) and "-packages" not in filename


def is_still_a_stub(code: types.CodeType, given: Collection[str]) -> bool:
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    try:
        return is_stub(ast.parse(textwrap.dedent("".join(inspect.getblock(lines)))).body[0], given)
    except (SyntaxError, IndexError):  # its source is not known
        return not code.co_names[1:]


@dataclass
class Names:
    globals: set[str] = field(default_factory=set)
    locals: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)


@functools.lru_cache(1024)
def names_in(code: types.CodeType) -> Names:
    """The names that `code` reads, with the functions and classes nested in it."""
    found = Names()
    for block in blocks(code):
        for op in dis.get_instructions(block):
            if op.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                found.globals.add(op.argval)
            elif op.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                found.attributes.add(op.argval)
            elif "LOAD_FAST" in op.opname or op.opname == "LOAD_DEREF":
                found.locals.update(op.argval if isinstance(op.argval, tuple) else [op.argval])
            elif op.opname == "IMPORT_NAME":
                found.imports.add(op.argval)
    return found


def blocks(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from blocks(constant)


def reach(start: Any) -> tuple[dict[str, Any], set[str]]:
    """The global values and the packages that `start` uses, also through the student's helpers."""
    values: dict[str, Any] = {}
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
            names = names_in(item.__code__)
            used = {n: item.__globals__[n] for n in names.globals & item.__globals__.keys()}
            values |= used
            packages |= names.imports
            todo += used.values()
        elif getattr(item, "__module__", None) == "__main__":
            todo += vars(item).values() if isinstance(item, type) else [type(item)]
        else:
            packages.add(str(getattr(item, "__module__", "")))
    return values, {package.partition(".")[0] for package in packages}


def notebook_variables(function: Any) -> list[str]:
    """The global data that `function` reads. CONSTANTS count only if an argument goes unused."""
    if not isinstance(function, types.FunctionType):
        return []
    scope, code = function.__globals__, function.__code__
    data = {
        name
        for block in blocks(code)
        for name in block.co_names
        if name in scope
        and not name.startswith("__")
        and not (callable(scope[name]) or isinstance(scope[name], types.ModuleType))
    }
    if not data:  # as usual, and then the byte code need not be read
        return []
    names = names_in(code)
    required = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    uses_all = names.locals.issuperset(required)
    return sorted(n for n in data & names.globals if not (n.isupper() and len(n) > 2 and uses_all))
