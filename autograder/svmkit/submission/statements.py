"""What each top-level statement of a file defines, binds and modifies."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from svmkit.submission.parse import Piece, piece_of, pieces
from svmkit.submission.upload import Cell

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

_IN_PLACE = {"copyto", "fill_diagonal", "put", "shuffle", "setattr"}  # on their first argument


@dataclass(eq=False)
class Statement:
    piece: Piece
    spare: bool = False  # lifted out of an `if` or a `try`; counts when nothing plainer does
    binds: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)  # binds to a function, class or import
    modifies: set[str] = field(default_factory=set)
    temporary: set[str] = field(default_factory=set)  # its own loop variables

    @property
    def node(self) -> ast.stmt | None:
        return self.piece.node

    @property
    def is_block(self) -> bool:
        return hasattr(self.node, "body") and not isinstance(self.node, DEFINITIONS)

    @property
    def is_stub(self) -> bool:
        if isinstance(self.node, ast.Assign):
            return isinstance(self.node.value, ast.Constant) and self.node.value.value is ...
        return isinstance(self.node, ast.FunctionDef) and all(map(_does_nothing, self.node.body))


def statements(cells: list[Cell]) -> list[Statement]:
    found = [statement for cell in cells for p in pieces(cell) for statement in _split(p, False)]
    functions = {s.node.name: s.node for s in found if isinstance(s.node, ast.FunctionDef)}
    imported = {name for s in found if isinstance(s.node, IMPORTS) for name in bound(s.node)}
    for statement in found:
        if statement.node is None:
            statement.binds = statement.defines = {statement.piece.defines}
        else:
            _analyse(statement, statement.node, functions, imported)
    return found


def executed(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and the nodes under it, but not the insides of functions and classes."""
    todo = [node]
    while todo:
        item = todo.pop()
        yield item
        if not isinstance(item, (*DEFINITIONS, ast.Lambda)):
            todo += ast.iter_child_nodes(item)


def root(node: ast.AST) -> str:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def bound(node: ast.Import | ast.ImportFrom) -> set[str]:
    return {alias.asname or alias.name.partition(".")[0] for alias in node.names}


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return node.exc is not None and "NotImplemented" in ast.unparse(node.exc)
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


def _split(piece: Piece, spare: bool) -> Iterator[Statement]:
    """One statement for each imported name, and spares for what a block defines."""
    node = piece.node
    if isinstance(node, IMPORTS):
        for alias in node.names:
            single = ast.copy_location(type(node)(**{**_fields(node), "names": [alias]}), node)
            yield Statement(replace(piece, node=single, text=ast.unparse(single)), spare)
        return
    if node is None or isinstance(node, DEFINITIONS) or not hasattr(node, "body"):
        yield Statement(piece, spare)
        return
    is_main = isinstance(node, ast.If) and "'__main__'" in ast.unparse(node.test)
    inner = [n for n in executed(node) if isinstance(n, DEFINITIONS + IMPORTS)]
    for child in node.body if is_main else sorted(inner, key=lambda n: n.lineno):
        yield from _split(piece_of(child, piece.place, piece.text.split("\n"), piece.line), True)
    if not is_main:
        yield Statement(piece, spare)


def _fields(node: ast.AST) -> dict:
    return dict(ast.iter_fields(node))


def _analyse(
    statement: Statement, top: ast.stmt, functions: dict[str, ast.FunctionDef], imported: set[str]
) -> None:
    private: set[ast.AST] = set()
    for node in executed(top):
        if isinstance(node, DEFINITIONS):
            statement.defines.add(node.name)
        elif isinstance(node, IMPORTS):
            statement.defines |= bound(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and _is_function(node.value, functions):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            statement.defines |= {t.id for t in targets if isinstance(t, ast.Name)}
        elif isinstance(node, ast.For | ast.comprehension):
            names = [name for name in ast.walk(node.target) if isinstance(name, ast.Name)]
            statement.temporary |= {name.id for name in names}
            private.update(names if isinstance(node, ast.comprehension) else [])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in private:
            statement.binds.add(node.id)
        statement.modifies |= _modified(node, imported)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            statement.modifies |= _modified_by_helper(node.value, functions, imported)
    statement.binds |= statement.defines


def _is_function(value: ast.expr | None, functions: dict[str, ast.FunctionDef]) -> bool:
    """Whether `value` looks like a function: a lambda, an alias, or a wrapper round one."""
    parts = value.args if isinstance(value, ast.Call) else [value]
    return isinstance(value, ast.Attribute) or any(
        isinstance(part, ast.Lambda) or (isinstance(part, ast.Name) and part.id in functions)
        for part in parts
    )


def _modified(node: ast.AST, imported: set[str]) -> set[str]:
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return {root(node)}
    if isinstance(node, ast.Global):
        return set(node.names)
    if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
        if call.args and getattr(call.func, "attr", root(call.func)) in _IN_PLACE:
            return {root(call.args[0])}
        if isinstance(call.func, ast.Attribute):
            return {root(call.func)} - imported
    return set()


def _modified_by_helper(
    call: ast.Call, functions: dict[str, ast.FunctionDef], imported: set[str]
) -> set[str]:
    helper = functions.get(call.func.id) if isinstance(call.func, ast.Name) else None
    if helper is None:
        return set()
    nodes = list(ast.walk(helper))
    names = {name for node in nodes for name in _modified(node, imported)}
    local = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    local -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    parameters = [parameter.arg for parameter in helper.args.args]
    passed = dict(zip(parameters, map(root, call.args), strict=False))
    return {passed.get(name, name) for name in names - local - imported}
