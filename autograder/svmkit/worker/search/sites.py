"""The places in a function at which an edit can be made, and how one is made and undone."""

import ast
import contextlib
import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

NUMBER, INDEX, VECTOR, TABLE, OTHER = _VALUES = ("number", "index", "vector", "table", "other")
FUNCTION, HUGE = "function", "huge"

_NOT_EDITED = ("decorator_list", "returns", "annotation", "type", "cause")


@dataclass
class Edit:
    """A small change to a syntax tree, which can be made and undone."""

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
    """A node of a function's syntax tree, and where it stands."""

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
    """Whether a node is a call of print."""
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"


def _is_message(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.JoinedStr | ast.arguments)


class Variables:
    """The local variables of a function, with the kinds of value that they were seen to hold."""

    def __init__(self, function: ast.AST, kinds: Mapping[str, set[str]], others: list[str]) -> None:
        """`others` are the program's other functions."""
        nodes = list(ast.walk(function))
        self.kinds, self.others = kinds, others
        self.scope: Mapping[str, Any] = {}  # its globals, if calls of libraries are to be edited
        self.texts: tuple[str, ...] = ()  # then, other code that may show how they are called
        self.parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        self.first_set = dict.fromkeys(self.parameters, 0)
        names = [node for node in nodes if isinstance(node, ast.Name)]
        stores = [name for name in names if isinstance(name.ctx, ast.Store) and name.id != "_"]
        for name in sorted(stores, key=lambda name: name.lineno):
            self.first_set.setdefault(name.id, name.lineno)
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        self.unused = [name for name in self.first_set if name not in read]
        times = Counter(name.id for name in stores)
        self.set_once = [name for name in times if times[name] == 1 and name in read]

    def at(self, line: int, *kinds: str) -> list[str]:
        """Those of these kinds that can have a value by this line. The unread ones come first."""
        names = [name for name, first in self.first_set.items() if first <= line]
        names = [name for name in names if self.is_a(name, *kinds or _VALUES)]
        return sorted(names, key=lambda name: name not in self.unused)

    def is_a(self, name: str, *kinds: str) -> bool:
        seen = self.kinds.get(name, set(_VALUES))
        return HUGE not in seen and bool(seen.intersection(kinds))

    def like(self, name: str, line: int) -> list[str]:
        return [other for other in self.at(line, *self.kinds.get(name, ())) if other != name]


def kinds_of(value: Any) -> set[str]:
    """What a variable with this value could serve as."""
    if callable(value):
        return {FUNCTION}
    if isinstance(value, int | np.integer):
        return (
            {HUGE} if abs(int(value)) > 10**6 else {NUMBER, INDEX}
        )  # an edit could count up to it
    if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
        first = value[0] if len(value) else 0
        if isinstance(first, np.ndarray | list | tuple):
            return {TABLE}
        return {VECTOR, INDEX} if isinstance(first, int | np.integer | np.bool_) else {VECTOR}
    return {NUMBER} if isinstance(value, float | np.number | np.ndarray) else {OTHER}
