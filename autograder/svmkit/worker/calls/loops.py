"""The rule `loops = false`, for a function and the student's own helpers that it names."""

import ast
import inspect
import os
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from svmkit.model.spec import Spec
from svmkit.upload.python.names import names_in
from svmkit.worker.errors import NotAllowed, quoted_line
from svmkit.worker.functions import is_students, source_of
from svmkit.worker.proxies import Graded

_LOOPS = ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def refuse_loops(name: str, function: Any, owner: type | None, spec: Spec) -> None:
    """Raises `NotAllowed`, with the first loop's line. `owner` is the class of a method."""
    for code, source in _own_code(name, function, owner, spec):
        for line in sorted(node.lineno for node in ast.walk(source) if isinstance(node, _LOOPS)):
            raise NotAllowed(
                f"{quoted_line(code.co_filename, line, code.co_name)}\n"
                "This question allows no loop or comprehension, so this function gets no marks."
            )


def _own_code(
    name: str, start: Any, owner: type | None, spec: Spec
) -> Iterator[tuple[CodeType, ast.stmt]]:
    """Without other graded functions, decorators, and the handout's modules."""
    graded = {name.rpartition(".")[2] for name in spec.functions}
    provided = set(map(os.path.basename, spec.provided))
    todo, seen = [start], set[int]()
    while todo:
        function = inspect.unwrap(todo.pop())
        if type(function) is not FunctionType or id(function) in seen:
            continue
        seen.add(id(function))
        code = function.__code__
        is_own = (
            is_students(code.co_filename) and os.path.basename(code.co_filename) not in provided
        )
        if is_own and (source := source_of(code)):
            yield code, source
            todo += _wrapped_by(function, name)
            todo += [
                helper
                for called, helper in _named(function, source, owner)
                if called not in graded and type(helper) is not Graded and callable(helper)
            ]


def _wrapped_by(function: FunctionType, name: str) -> list[Any]:
    """The functions that a decorator's wrapper holds, but for other graded ones."""
    held = inspect.getclosurevars(function).nonlocals.values() if function.__closure__ else ()
    return [its for its in held if callable(its) and (type(its) is not Graded or its._name == name)]


def _named(function: FunctionType, source: ast.stmt, owner: type | None) -> list[tuple[str, Any]]:
    """The globals that it reads, and what it takes by a dot from its class or from those."""
    scope = function.__globals__
    found = [(name, scope[name]) for name in sorted(names_in(source).reads_later & scope.keys())]
    holders = [value for _, value in found if type(value) is ModuleType or isinstance(value, type)]
    dotted = sorted({node.attr for node in ast.walk(source) if isinstance(node, ast.Attribute)})
    for holder in filter(None, [owner, *holders]):
        found += [(name, inspect.getattr_static(holder, name, None)) for name in dotted]
    return found
