"""The places in a function at which an edit can be made, and how one is made and undone."""

import ast
import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_NOT_EDITED = ("decorator_list", "returns", "annotation", "args.", "type", "cause")


@dataclass
class Edit:
    at: Any  # the node to point to
    changes: list[tuple[ast.AST, str, Any]]  # a node, one of its fields, and the new value

    @contextlib.contextmanager
    def made(self) -> Iterator[None]:
        before = [(node, field, getattr(node, field)) for node, field, _ in self.changes]
        for node, field, value in self.changes:
            setattr(node, field, value)
        try:
            yield
        finally:
            for node, field, value in reversed(before):
                setattr(node, field, value)


@dataclass
class Site:
    node: Any
    parent: Any
    field: str
    index: int | None  # if that field is a list
    outer: "Site | None"  # the parent's
    line: int  # of its statement

    @property
    def siblings(self) -> list[Any]:
        return getattr(self.parent, self.field)

    def is_on(self, lines: set[int]) -> bool:
        return self.line in lines or self.node.lineno in lines

    def put(self, *new: Any, at: Any = None) -> Edit:
        """An edit that puts these nodes here. A block is not left empty."""
        value: Any = new[0] if self.index is None else None
        if self.index is not None:
            value = [*self.siblings[: self.index], *new, *self.siblings[self.index + 1 :]]
            value = value or [self.new(ast.Pass)]
        return Edit(at or self.node, [(self.parent, self.field, value)])

    def but(self, at: Any = None, **fields: Any) -> Edit:
        """An edit of this node's own fields."""
        return Edit(at or self.node, [(self.node, field, new) for field, new in fields.items()])

    def new(self, kind: type, *fields: Any) -> Any:
        return kind(*fields, lineno=self.node.lineno, col_offset=0)

    def spelled(self, template: str, *parts: Any) -> Any:
        """The expression `template`, with these nodes for its _0, _1 and so on."""
        return _filled(_parsed(template), parts, self.node.lineno)


@functools.cache
def _parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def _filled(node: Any, parts: tuple[Any, ...], line: int) -> Any:
    if isinstance(node, list):
        return [_filled(item, parts, line) for item in node]
    if not hasattr(node, "lineno"):
        return node
    if isinstance(node, ast.Name) and node.id[1:].isdigit():
        return parts[int(node.id[1:])]
    fields = {name: _filled(value, parts, line) for name, value in ast.iter_fields(node)}
    return type(node)(**fields, lineno=line, col_offset=0)


def sites(node: Any, outer: Site | None = None) -> Iterator[Site]:
    """The statements in `node`, and the expressions that are read, each before its parts."""
    for field, value in ast.iter_fields(node):
        if field in _NOT_EDITED:
            continue
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if not isinstance(child, ast.AST) or _is_message(child):
                continue
            site = outer
            if isinstance(child, ast.stmt | ast.expr):
                line = outer.line if outer and isinstance(child, ast.expr) else child.lineno
                site = Site(child, node, field, index, outer, line)
                if isinstance(getattr(child, "ctx", ast.Load()), ast.Load):
                    yield site
            if not isinstance(child, ast.Raise) and not is_print(child):
                yield from sites(child, site)


def is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"


def _is_message(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.JoinedStr | ast.arguments)


class Variables:
    """The local variables of a function."""

    def __init__(self, function: ast.AST) -> None:
        nodes = list(ast.walk(function))
        self.parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        self.first_set = dict.fromkeys(self.parameters, 0)
        names = [node for node in nodes if isinstance(node, ast.Name)]
        for name in sorted(names, key=lambda name: name.lineno):
            if isinstance(name.ctx, ast.Store) and name.id != "_":
                self.first_set.setdefault(name.id, name.lineno)
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        self.unused = [name for name in self.first_set if name not in read]

    def at(self, line: int) -> list[str]:
        """Those that can have a value by this line. One that is never read comes first."""
        names = [name for name, first in self.first_set.items() if first <= line]
        return sorted(names, key=lambda name: name not in self.unused)
