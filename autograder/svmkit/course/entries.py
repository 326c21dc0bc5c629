"""The entries of mistakes.py and alternatives.py, as code that a student could have written."""

import ast
import copy
import re
from dataclasses import dataclass

from svmkit.course.files import Files
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec, top


@dataclass
class Entry:
    """One mistake or alternative."""

    name: str
    file: str
    function: str  # the graded function or method that it is a version of
    mistake: str  # the id that it should be recognised by; empty for an alternative
    hint: str
    code: str  # with its imports and helpers; it calls the reference's version `right_<function>`
    diagnose: bool = True  # whether it is recognised by what it returns
    targets: tuple[str, ...] = ()  # if it is for variables: those that it sets, `function` first
    question: int = 0  # theirs

    def put_into(self, solution: list[str]) -> list[str]:
        """The blocks of the reference solution, with this version of the function."""
        if self.targets:
            at = solution.index(check_call(self.question))
            return [*solution[:at], self.code, *solution[at:]]
        start = re.compile(rf"(?m)^(def|class) {top(self.function)}\b")
        at = max(at for at, block in enumerate(solution) if start.search(block))
        if "." in self.function:
            return [*solution[: at + 1], self.code, *solution[at + 1 :]]
        kept = start.sub(f"def right_{self.function}", solution[at])
        versions = [kept, self.code] if f"right_{self.function}" in self.code else [self.code]
        return [*solution[:at], *versions, *solution[at + 1 :]]


def check_call(number: int) -> str:
    """The statement at which a question's variables are read, as the reference has it."""
    return f'grader.check("q{number}")'


def read_entries(files: Files, group: str, spec: Spec) -> list[Entry]:
    """The files of a folder share their helpers, and a file's own come first."""
    bodies = {file: files.tree(file).body for file in files.group(group)}
    shared = {name: node for body in bodies.values() for name, node in _helpers(body).items()}
    imports = [
        node
        for body in bodies.values()
        for node in body
        if isinstance(node, ast.Import | ast.ImportFrom)
        and not getattr(node, "level", 0)
        and top(getattr(node, "module", "")) not in (files.folder.name, "svmkit", group)
    ]
    labelled = [
        (file, node, label)
        for file, body in bodies.items()
        for node in body
        if isinstance(node, ast.FunctionDef) and (label := _label(node))
    ]
    hints = {
        node.name: " ".join((ast.get_docstring(node) or "").split()) for _, node, _ in labelled
    }
    entries: dict[str, Entry] = {}
    for file, node, label in labelled:
        if node.name in entries:
            raise CourseError(
                f"{files.paths[file]}, line {node.lineno}: {node.name} is defined twice."
            )
        function = ast.unparse(label.args[0]).strip("'") if label.args else ""
        options = {keyword.arg: ast.unparse(keyword.value) for keyword in label.keywords}
        like, diagnose = options.get("like", node.name), options.get("diagnose") != "False"
        mistake = like if ast.unparse(label.func) == "mistake" else ""
        names = function.replace(",", " ").split()
        targets = tuple(names) if names and names[0] in spec.variables else ()
        code = _code(
            node, f"version_of_{names[0]}" if targets else function, shared | _helpers(bodies[file])
        )
        if targets:
            function, code = names[0], f"{code}\n\n\n{', '.join(names)} = version_of_{names[0]}()"
        code = "\n\n\n".join(filter(None, [_used_imports(imports, code), code]))
        entries[node.name] = Entry(
            node.name,
            file,
            function,
            mistake,
            hints.get(like, ""),
            code,
            diagnose,
            targets,
            spec.question_of[function].number if targets else 0,
        )
    return list(entries.values())


def _used_imports(imports: list[ast.Import | ast.ImportFrom], code: str) -> str:
    words, lines = {"*", *re.findall(r"\w+", code)}, []
    for node in map(copy.copy, imports):
        node.names = [alias for alias in node.names if (alias.asname or top(alias.name)) in words]
        if node.names:
            lines.append(ast.unparse(node))
    return "\n".join(dict.fromkeys(lines))


def _label(node: ast.stmt) -> ast.Call | None:
    for decorator in getattr(node, "decorator_list", []):
        if isinstance(decorator, ast.Call) and getattr(decorator.func, "id", "") in (
            "mistake",
            "alternative",
        ):
            return decorator
    return None


def _helpers(body: list[ast.stmt]) -> dict[str, ast.stmt]:
    named = {
        getattr(node.targets[0], "id", "")
        if isinstance(node, ast.Assign)
        else getattr(node, "name", ""): node
        for node in body
        if not _label(node)
    }
    return {name: node for name, node in named.items() if name}


def _code(node: ast.FunctionDef, function: str, helpers: dict[str, ast.stmt]) -> str:
    entry = copy.copy(node)
    entry.decorator_list = [d for d in node.decorator_list if d is not _label(node)]
    entry.body = node.body[1:] if ast.get_docstring(node) else node.body
    needed: list[ast.stmt] = [entry]
    for user in needed:
        names = {inner.id for inner in ast.walk(user) if isinstance(inner, ast.Name)}
        needed += [
            helper for name, helper in helpers.items() if name in names and helper not in needed
        ]
    used = [name for name, helper in helpers.items() if helper in needed]
    # Helpers get the function's name too, so that several entries can share one file.
    own = function.replace(".", "_")
    tree = ast.parse("\n".join(ast.unparse(part) for part in [*(helpers[n] for n in used), entry]))
    _rename(tree, {name: f"{name}_{own}" for name in used}, function)
    vars(tree.body[-1]).update(name=own)
    blocks = [ast.unparse(part) for part in tree.body]
    if "." in function:
        kept = function.replace(".", ".right_")
        blocks.append(f"{kept}, {function} = {function}, {own}")
    return "\n\n\n".join(blocks)


def _rename(tree: ast.Module, names: dict[str, str], function: str) -> None:
    """Variables alone get their new names: no text, attribute or keyword does."""
    names[function] = f"right_{function}"
    for part in tree.body:
        if isinstance(part, ast.FunctionDef | ast.ClassDef):
            part.name = names.get(part.name, part.name)
        parameters = {node.arg for node in ast.walk(part) if isinstance(node, ast.arg)}
        for node in ast.walk(part):
            if isinstance(node, ast.Name) and node.id not in parameters:
                node.id = names.get(node.id, node.id)
            elif (
                isinstance(node, ast.Attribute)
                and f"{getattr(node.value, 'id', '')}.{node.attr}" == function
            ):
                node.attr = f"right_{node.attr}"
