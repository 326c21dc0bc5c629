"""The names in one statement, and whether it is still the handout's stub."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from svmkit.upload.program import ANYTHING

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

_BINDS_ANYTHING = {"exec", "globals", "locals", "vars", "setattr", "builtins", "__main__"}
_TAKES_A_FILE = {"__run__", "__import__", "import_module", "run_path"}
_NOTHING = re.compile(r"pass|(\S+ = |return )?\.\.\.|raise NotImplemented.*|(['\"]).*")


@dataclass
class Names:
    """Here, "later" means when one of the statement's functions is called."""

    binds: set[str] = field(default_factory=set)
    binds_later: set[str] = field(default_factory=set)
    global_names: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    calls_later: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)  # that it may import or run
    modules_later: set[str] = field(default_factory=set)
    scripts: set[str] = field(default_factory=set)  # files that it may open, to run them itself
    mentions: set[str] = field(default_factory=set)  # globals and attributes, now or later
    unwritten: set[str] = field(default_factory=set)  # its class's graded methods that are stubs
    acts: bool = False
    is_constant: bool = False  # what it binds cannot be changed in place


def names_in(statement: ast.stmt) -> Names:
    names, texts, is_dynamic = Names(), set[object](), False
    strings = []
    for node, is_later in walk(statement):
        binds = names.binds_later if is_later else names.binds
        if isinstance(node, ast.Name):
            is_dynamic |= node.id in _BINDS_ANYTHING or node.id in ("eval", "getattr")
            if node.id in _BINDS_ANYTHING:
                binds.add(ANYTHING)
            if not is_later:
                (names.reads if isinstance(node.ctx, ast.Load) else binds).add(node.id)
        elif isinstance(node, ast.Call):
            (names.calls_later if is_later else names.calls).add(root(node.func))
            names.acts |= not is_later
            if getattr(node.func, "attr", root(node.func)) in _TAKES_A_FILE:
                texts.update(c.value for c in ast.walk(node) if isinstance(c, ast.Constant))
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            binds.add(root(node))
            names.acts |= not is_later
        elif isinstance(node, ast.Constant):
            strings += [node.value] if isinstance(node.value, str) else []
        elif isinstance(node, ast.Global):
            names.global_names.update(node.names)
        elif isinstance(node, IMPORTS):
            (names.modules_later if is_later else names.modules).update(_modules(node))
            binds |= set() if is_later else bound(node)
        elif not is_later:
            _note_other(node, names)
    names.modules |= {text for text in texts if isinstance(text, str)}
    names.binds_later |= names.global_names
    names.is_constant = isinstance(statement, FUNCTIONS + IMPORTS) or _is_literal(statement)
    if is_dynamic:  # then text may be code, or the name of a variable
        names.mentions = set(re.findall(r"\w+", " ".join(strings)))
    elif _is_literal(statement):  # it may be code that is kept for exec
        names.mentions = set(re.findall(r"\w+", " ".join(s for s in strings if "(" in s)))
    names.scripts = {text for text in strings if text.endswith(".py")}
    names.modules |= names.scripts
    return names


def names_in_broken(text: str) -> Names:
    """A guess, for a statement that does not parse."""
    definition = re.search(r"(?m)^(?:async +)?(?:def|class|type) +(\w+)", text)
    assigned = re.findall(r"(?m)^\s*(?:def +(\w+)|(\w+)(?:\[.*\])? *=(?!=))", text)
    binds = {definition[1]} if definition else {"".join(name) for name in assigned}
    return Names(binds, mentions=set(re.findall(r"\w+", text)), acts=not definition)


def _note_other(node: ast.AST, names: Names) -> None:
    if isinstance(node, ast.AugAssign):
        names.reads.add(root(node.target))
    names.acts |= isinstance(node, ast.AugAssign | ast.ClassDef | ast.For | ast.With)
    names.acts |= bool(getattr(node, "decorator_list", None))
    if not isinstance(node, ast.alias) and isinstance(name := getattr(node, "name", None), str):
        names.binds.add(name)  # a function, a class, `except ... as`, a pattern


def walk(statement: ast.stmt) -> Iterator[tuple[ast.AST, bool]]:
    """Each node, and whether it is inside a function or a class."""
    todo: list[tuple[ast.AST, bool]] = [(statement, False)]
    while todo:
        node, is_inside = todo.pop()
        yield node, is_inside
        has_body = isinstance(node, (*DEFINITIONS, ast.Lambda))
        for name in node._fields:
            value = getattr(node, name, None)
            inside = is_inside or (has_body and name == "body")
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and name not in ("ctx", "op", "ops"):
                    todo.append((child, inside))


def root(node: ast.AST) -> str:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def bound(node: ast.Import | ast.ImportFrom) -> set[str]:
    return {alias.asname or alias.name.partition(".")[0] for alias in node.names}


def _modules(node: ast.Import | ast.ImportFrom) -> set[str]:
    if isinstance(node, ast.Import):
        return {alias.name for alias in node.names}
    module = node.module or ""
    return {module, *(f"{module}.{alias.name}".lstrip(".") for alias in node.names)}


def _is_literal(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return False
    plain = ast.Constant | ast.Tuple | ast.UnaryOp | ast.BinOp
    return all(isinstance(n, plain) for n in ast.walk(statement.value) if isinstance(n, ast.expr))


def is_stub(node: ast.stmt, given: Collection[str]) -> bool:
    """Whether `node` holds no work: nothing but placeholders, and lines that the handout gives."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return isinstance(node.value, ast.Constant) and node.value.value is ...
    if not isinstance(node, FUNCTIONS):
        return False
    lines = (line.strip() for inner in node.body for line in ast.unparse(inner).split("\n"))
    has_given = False
    for line in (line for line in lines if not _NOTHING.fullmatch(line)):
        if line not in given:
            return False
        has_given = True
    return not has_given or bool(re.search(r"NotImplemented|\.\.\.", ast.unparse(node)))
