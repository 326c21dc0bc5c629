"""The top-level names that one statement sets and reads, and whether it is still a stub."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import Any

from svmkit.model.spec import top
from svmkit.upload.program import ANYTHING, Names

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

_HAS_BODY = (*DEFINITIONS, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_BINDS_ANYTHING = {"exec", "globals", "locals", "vars", "builtins", "__main__"}
_TAKES_A_FILE = {"__run__", "__import__", "import_module", "run_path"}
_NOTHING = re.compile(
    r"pass|([^=]+ \S*= |return )?\(?\.\.\.(, \.\.\.)*\)?|raise NotImplemented.*|(['\"]).*"
)


def names_in(statement: ast.stmt) -> Names:
    """The names of a statement that stands at the top level of a module."""
    names = Names()
    called_or_dotted: set[ast.AST] = set()
    for node, hidden, is_later in _scoped(statement):
        if isinstance(node, ast.Name):
            if node.id not in hidden:
                _note_name(node, names, is_later, is_bare=node not in called_or_dotted)
            continue
        if isinstance(node, ast.Call | ast.Attribute):
            called_or_dotted.add(node.func if isinstance(node, ast.Call) else node.value)
        for called in _called(node):
            if isinstance(called, ast.Name) and called.id not in hidden:
                (names.calls_later if is_later else names.calls).add(called.id)
        if changed := _changed(node):
            if changed not in hidden:
                (names.changes_later if is_later else names.changes).add(changed)
            elif changed in _parameters(statement):
                names.changes_later.add(ANYTHING)
        (names.modules_later if is_later else names.modules).update(_modules(node))
        if isinstance(node, ast.Global):
            names.binds_later.update(node.names)
        elif not is_later:
            _note_binding(node, names, hidden)
    return names


def _note_name(node: ast.Name, names: Names, is_later: bool, is_bare: bool) -> None:
    binds = names.binds_later if is_later else names.binds
    if not isinstance(node.ctx, ast.Load):
        binds.add(node.id)
        return
    (names.reads_later if is_later else names.reads).add(node.id)
    if is_bare:
        names.bare.add(node.id)
    if node.id in _BINDS_ANYTHING:
        binds.add(ANYTHING)


def _note_binding(node: ast.AST, names: Names, hidden: frozenset[str]) -> None:
    bound = _bound(node) - hidden
    names.binds |= bound
    if isinstance(node, DEFINITIONS):
        names.defines |= bound
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        names.reads.add(node.target.id)
    elif isinstance(node, ast.For):
        targets = (inner for inner in ast.walk(node.target) if isinstance(inner, ast.Name))
        names.loop_variables |= {t.id for t in targets if isinstance(t.ctx, ast.Store)} - hidden


def _scoped(statement: ast.stmt) -> Iterator[tuple[ast.AST, frozenset[str], bool]]:
    """Each node, the local names that hide top-level ones there, and if a function holds it."""
    todo: list[tuple[ast.AST, frozenset[str], bool]] = [(statement, frozenset(), False)]
    outside_classes: dict[ast.AST, frozenset[str]] = {}  # a method sees no name of its class
    while todo:
        node, hidden, is_later = todo.pop()
        yield node, hidden, is_later
        if isinstance(node, _HAS_BODY):
            is_function = not isinstance(node, ast.ClassDef)
            inside = outside_classes.get(node, hidden) | _locals(node)
            if not is_function:
                outside_classes.update(dict.fromkeys(node.body, hidden))  # type: ignore[arg-type]
            for name, child in _children(node):
                is_body = name == "body"
                todo.append(
                    (child, inside if is_body else hidden, is_later or (is_body and is_function))
                )
            continue
        if isinstance(node, _COMPREHENSIONS):
            todo.append((node.generators[0].iter, hidden, is_later))
            parts = (part for loop in node.generators for part in ast.walk(loop.target))
            hidden |= {part.id for part in parts if isinstance(part, ast.Name)}
            first = node.generators[0]
            rest = [child for _, child in _children(node) if child is not first] + first.ifs
            todo += [(child, hidden, is_later) for child in rest]
        else:
            todo += [(child, hidden, is_later) for _, child in _children(node)]


def _children(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    for name in node._fields:
        value = getattr(node, name, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in ("ctx", "op", "ops"):
                yield name, child


def _locals(scope: Any) -> set[str]:
    """The names that belong to a function or a class."""
    found, declared = _parameters(scope), set[str]()
    todo = list(scope.body) if isinstance(scope.body, list) else [scope.body]
    while todo:
        node = todo.pop()
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                found.add(node.id)
            continue
        found |= _bound(node)
        if isinstance(node, ast.Global):
            declared.update(node.names)
        if not isinstance(node, _HAS_BODY):
            todo += [child for name, child in _children(node) if not _is_target(node, name)]
    return found - declared


def _is_target(node: ast.AST, field: str) -> bool:
    return isinstance(node, ast.comprehension) and field == "target"


def _parameters(node: ast.AST) -> set[str]:
    if not isinstance(node, (*FUNCTIONS, ast.Lambda)):
        return set()
    return {child.arg for _, child in _children(node.args) if isinstance(child, ast.arg)}


def _bound(node: ast.AST) -> set[str]:
    """What an import, a definition, an `except ... as` or a pattern binds."""
    if isinstance(node, ast.alias):
        return {node.asname or top(node.name)}
    name = getattr(node, "name", None)
    return {name} if isinstance(name, str) else set()


def _called(node: ast.AST) -> list[ast.expr]:
    return [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])


def _changed(node: ast.AST) -> str:
    """The `a` of `a.b = 1`, of `a[0] += 1`, or of the whole statement `a.append(1)`."""
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return _root(node)
    call = node.value if isinstance(node, ast.Expr) else None
    is_method = isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
    return _root(call.func) if is_method else ""  # type: ignore[union-attr]


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _modules(node: ast.AST) -> list[str]:
    """The modules that a node may import, and the scripts that it may run."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = node.module or ""
        return [module, *(f"{module}.{alias.name}".lstrip(".") for alias in node.names)]
    if isinstance(node, ast.Constant):
        return [node.value] if isinstance(node.value, str) and node.value.endswith(".py") else []
    if isinstance(node, ast.Call) and getattr(node.func, "attr", _root(node.func)) in _TAKES_A_FILE:
        constants = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant))
        return [value for value in constants if isinstance(value, str)]
    return []


def names_in_broken(text: str) -> Names:
    """The names that a statement seems to set, though it does not parse."""
    if definition := re.search(r"(?m)^(?:async +)?(?:def|class|type) +(\w+)", text):
        return Names(binds={definition[1]}, defines={definition[1]})
    assigned = re.findall(r"(?m)^\s*(?:def +(\w+)|(\w+)(?:\[.*\])? *=(?!=))", text)
    return Names(
        binds={function or variable for function, variable in assigned},
        defines={function for function, _ in assigned if function},
    )


def checked_by(statement: ast.stmt) -> list[str]:
    """What a statement passes to `grader.check`, as text."""
    return [
        str(getattr(argument, "id", getattr(argument, "value", "")))[:100]
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "check"
        if _root(node.func) == "grader"
        for argument in [*node.args, *(keyword.value for keyword in node.keywords)][:1]
    ]


def body_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    """A function's name and code, without its docstring, comments and layout."""
    body = function.body[ast.get_docstring(function) is not None :]
    return "\n".join([function.name, *map(ast.unparse, body)])


def is_stub(node: ast.stmt, given: Collection[str]) -> bool:
    """Whether `node` holds no work: nothing but placeholders, and lines that the handout gives."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        return bool(values) and all(getattr(value, "value", None) is ... for value in values)
    if not isinstance(node, FUNCTIONS):
        return False
    lines = (line.strip() for inner in node.body for line in ast.unparse(inner).split("\n"))
    has_given = False
    for line in lines:
        if _NOTHING.fullmatch(line):
            continue
        if line not in given:
            return False
        has_given = True
    return not has_given or bool(re.search(r"NotImplemented|\.\.\.", ast.unparse(node)))
