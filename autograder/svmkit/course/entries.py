"""The entries of mistakes.py and alternatives.py, as code that a student could have written."""

import ast
import copy
import re
from dataclasses import dataclass

from svmkit.course.files import Files


@dataclass
class Entry:
    name: str
    function: str  # the graded function that it is a version of
    mistake: str  # the id that it should be recognised by; empty for an alternative
    hint: str
    code: str  # with its imports and helpers; it calls the reference's version `right_<function>`
    diagnose: bool = True  # whether it is recognised by what it returns

    def put_into(self, solution: list[str]) -> list[str]:
        """The blocks of the reference solution, with this version of the function."""
        start = re.compile(rf"(?m)^def {self.function}\(")
        at = max(at for at, block in enumerate(solution) if start.search(block))
        kept = start.sub(f"def right_{self.function}(", solution[at])
        versions = [kept, self.code] if f"right_{self.function}" in self.code else [self.code]
        return [*solution[:at], *versions, *solution[at + 1 :]]


def read_entries(files: Files, name: str) -> list[Entry]:
    body = files.tree(name).body
    labelled = {node: label for node in body if (label := _label(node))}
    imports = [
        ast.unparse(node)
        for node in body
        if isinstance(node, ast.Import)
        or isinstance(node, ast.ImportFrom)
        and node.module not in (files.folder.name, "svmkit.checks")
    ]
    helpers = {_name(node): ast.unparse(node) for node in body if node not in labelled}
    helpers.pop("", None)
    hints = {n.name: ast.get_docstring(n) or "" for n in labelled if isinstance(n, ast.FunctionDef)}
    entries = []
    for node, label in labelled.items():
        assert isinstance(node, ast.FunctionDef)
        function = ast.unparse(label.args[0]).strip("'") if label.args else ""
        options = {keyword.arg: ast.unparse(keyword.value) for keyword in label.keywords}
        like, diagnose = options.get("like", node.name), options.get("diagnose") != "False"
        mistake = like if ast.unparse(label.func) == "mistake" else ""
        code = _code(node, function, imports, helpers)
        hint = " ".join(hints.get(like, "").split())
        entries.append(Entry(node.name, function, mistake, hint, code, diagnose))
    return entries


def _label(node: ast.stmt) -> ast.Call | None:
    for decorator in node.decorator_list if isinstance(node, ast.FunctionDef) else []:
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func) in (
            "mistake",
            "alternative",
        ):
            return decorator
    return None


def _name(node: ast.stmt) -> str:
    return (
        ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", "")
    )


def _code(node: ast.FunctionDef, function: str, imports: list[str], helpers: dict[str, str]) -> str:
    entry = copy.copy(node)
    entry.name, entry.decorator_list = (
        "THE_ENTRY",
        [d for d in node.decorator_list if d is not _label(node)],
    )
    entry.body = node.body[1:] if ast.get_docstring(node) else node.body
    blocks, used = [ast.unparse(entry)], set[str]()
    for block in blocks:
        new = set(re.findall(r"\w+", block)) & helpers.keys() - used
        used |= new
        blocks += [helpers[name] for name in new]
    code = "\n\n\n".join(
        ["\n".join(imports), *(helpers[n] for n in helpers if n in used), blocks[0]]
    )
    # Helpers get the function's name too, so that several entries can share one file.
    names = {function: f"right_{function}", **{name: f"{name}_{function}" for name in used}}
    code = re.sub(r"(?<![\w.])\w+", lambda word: names.get(word[0], word[0]), code)
    return code.replace("THE_ENTRY", function).strip()
