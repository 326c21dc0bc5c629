"""What the master holds, apart from its handout: the reference solution, and the stubs' lines."""

import ast
import contextlib
import re
import textwrap

from svmkit.course.files import Files
from svmkit.course.markers import BEGIN, LINE, master_lines, prose
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec, top
from svmkit.upload.choose import load_cells
from svmkit.upload.files import Cell
from svmkit.upload.program import Program, Statement
from svmkit.upload.python.names import IMPORTS
from svmkit.upload.python.translate import Context, translate
from svmkit.worker.guard import TOO_LONG
from svmkit.worker.plan import Plan
from svmkit.worker.run import Loaded


def provided(files: Files) -> dict[str, str]:
    """The handout's own modules, which the grader supplies."""
    return {name: files.text(name) for name in files.for_students(files.master)[1:]}


def definitions(tree: ast.Module) -> dict[str, ast.stmt]:
    """The master's functions, classes, methods and variables, by the names that grade them."""
    found: dict[str, ast.stmt] = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node
        elif isinstance(node, ast.Assign):
            found[ast.unparse(node.targets[0])] = node
        if isinstance(node, ast.ClassDef):
            methods = [inner for inner in node.body if isinstance(inner, ast.FunctionDef)]
            found |= {f"{node.name}.{method.name}": method for method in methods}
    return found


def parameters(files: Files, spec: Spec) -> dict[str, list[str]]:
    defined, found = definitions(files.tree(files.master)), {}
    for name in spec.functions:
        if not isinstance(node := defined.get(name), ast.FunctionDef):
            cause = "must be defined by def" if node else "is in assignment.toml, but is missing"
            if isinstance(node, ast.ClassDef):
                cause = f"is a class. List it by its methods, as in {name}.fit"
            raise CourseError(f"{files.paths[files.master]}: {name} {cause}.")
        is_static = "staticmethod" in map(ast.unparse, node.decorator_list)
        found[name] = ["self"] * is_static + [argument.arg for argument in node.args.args]
    return found


def given(files: Files, spec: Spec) -> list[str]:
    """What is the handout's in a student's file, and so no sign that they have started.

    That is its stubs' lines of code, its other names, and any text that looks like an answer.
    """
    code, found = [], set()
    starts = tuple(
        f"{word}{top(name)}" for name in spec.question_of for word in ("", "def ", "class ")
    )
    for line in master_lines(files):
        if line.is_prose and not line.is_secret and prose(line).strip().startswith(starts):
            found.add(prose(line).strip())
        elif line.marker in (BEGIN, LINE) and not line.is_prose:
            code.append(line.text[: len(line.text) - len(line.text.lstrip())] + "pass")
        elif not (line.is_secret or line.is_prose):
            code.append(line.text)
    with contextlib.suppress(SyntaxError):
        for name, node in definitions(ast.parse("\n".join(code))).items():
            found.add(name)
            if isinstance(node, ast.FunctionDef) and name in spec.functions:
                body = node.body[bool(ast.get_docstring(node)) :]
                found |= {line.strip() for inner in body for line in ast.unparse(inner).split("\n")}
    return sorted(found - {"pass", *spec.question_of})


def imports(solution: list[str]) -> list[str]:
    """The modules that the reference imports."""
    nodes = [node for node in ast.walk(ast.parse("\n".join(solution))) if isinstance(node, IMPORTS)]
    return sorted({getattr(node, "module", None) or node.names[0].name for node in nodes})


def solution(files: Files, spec: Spec) -> list[str]:
    """The imports, then each other statement, that the graded names need."""
    master, modules = files.master, provided(files)
    files.tree(master)  # to name a syntax error

    def needed(text: str) -> tuple[Program, list[int]]:
        program = load_cells(master, [Cell(master, text)], spec, modules)
        numbers = program.influencing(spec.question_of) & {*program.files.get(master, ())}
        return program, [n for n in sorted(numbers) if not program.statements[n].is_spare]

    program, numbers = needed(files.text(master))
    for name in spec.question_of:
        if not any(top(name) in program.statements[number].binds for number in numbers):
            raise CourseError(f"{files.paths[master]}: {name}, in assignment.toml, is missing.")
    while experiments := _experiments(program, numbers, spec):
        kept = [program.statements[number] for number in numbers if number not in experiments]
        program, numbers = needed("\n".join(_blocks(kept)))
    return _blocks([program.statements[number] for number in numbers])


def _experiments(program: Program, numbers: list[int], spec: Spec) -> set[int]:
    """Those that only use what the graded names read, as in `print(train(X, STEPS))`."""
    statements = {number: program.statements[number] for number in numbers}
    words = {number: set(re.findall(r"\w+", s.text)) for number, s in statements.items()}

    def is_read(name: str, binder: int) -> bool:
        return name in map(top, spec.question_of) or any(
            name in words[n] for n in numbers if n != binder
        )

    unread = {
        n for n, s in statements.items() if s.acts and not any(is_read(b, n) for b in s.binds)
    }
    if not unread:
        return set()
    loaded = Loaded(program.only(program.influencing(spec.question_of)), spec, Plan())
    stopped = {number for number, why in loaded.stopped.items() if why.reason != TOO_LONG}
    return {n for n in unread if n in stopped or words[n] & {"ready", "figures", "print"}}


def _blocks(statements: list[Statement]) -> list[str]:
    imports = "\n".join(dict.fromkeys(s.text for s in statements if s.imports))
    lines = {(s.line, s.text): textwrap.dedent(s.text) for s in statements if not s.imports}
    return [imports, *lines.values()]


def starter(text: str, solution: list[str]) -> list[str]:
    """The blocks of `solution`, as they are in `text`: the master without its solutions."""

    def statements(source: str) -> list[Statement]:
        return [one.statement for one in translate(source, Context(frozenset(), frozenset()))]

    needed = statements("\n".join(solution))
    texts, names = {s.text for s in needed}, {n for s in needed if not s.imports for n in s.binds}
    own = [s for s in statements(text) if not s.is_spare]
    return _blocks([s for s in own if s.text in texts or (not s.imports and names & {*s.binds})])
