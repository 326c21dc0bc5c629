"""What the master holds, apart from its handout: the reference solution, and the stubs' lines."""

import ast
import logging
import textwrap

from svmkit.course.files import Files, handout_data, imports_of
from svmkit.course.markers import BEGIN, LINE, master_lines, prose
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec, top
from svmkit.upload.cells import Cell
from svmkit.upload.choose import program_in
from svmkit.upload.files import Upload
from svmkit.upload.program import Statement
from svmkit.upload.python.translate import Handout, translate

log = logging.getLogger(__name__)


def provided(files: Files, data: list[str]) -> dict[str, str]:
    """The text of the handout's own modules, which the grader supplies."""
    modules = {name: files.text(name) for name in files.for_students(files.master)[1:]}
    if data:
        loaders = files.handed_out("data/loaders.py").read_text("utf-8-sig")
        modules |= {"data/__init__.py": "", "data/loaders.py": loaders}
    return modules


def data_files(files: Files, data: list[str], provided: dict[str, str]) -> list[str]:
    """The handout's other files that code may read: its `data`, and those that its code names."""
    code = [line.text for line in master_lines(files) if not (line.is_prose or line.is_secret)]
    named = files.named_in("\n".join([*code, *provided.values()]))
    return sorted({*named, *(f"data/{name}" for name in handout_data(data))} - provided.keys())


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
    """The names of each graded function's parameters."""
    defined, found = definitions(files.tree(files.master)), {}
    for name in spec.functions:
        if not isinstance(node := defined.get(name), ast.FunctionDef):
            cause = "must be defined by def" if node else "is in assignment.toml, but is missing"
            if isinstance(node, ast.ClassDef):
                cause = f"is a class. List it by its methods, as in {name}.fit"
            raise CourseError(f"{files.paths[files.master]}: {name} {cause}.")
        is_static = "staticmethod" in map(ast.unparse, node.decorator_list)
        found[name] = (["self"] if is_static else []) + [
            argument.arg for argument in node.args.args
        ]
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
    try:
        blank = ast.parse("\n".join(code))
    except SyntaxError as error:
        log.debug("without its solutions, the master does not parse: %s", error)
        blank = ast.Module([], [])
    for name, node in definitions(blank).items():
        found.add(name)
        if isinstance(node, ast.FunctionDef) and name in spec.functions:
            body = node.body[bool(ast.get_docstring(node)) :]
            found |= {line.strip() for inner in body for line in ast.unparse(inner).split("\n")}
    return sorted(found - {"pass", *spec.question_of})


def imports(solution: list[str], provided: dict[str, str]) -> list[str]:
    """The modules that the reference imports, also through the handout's own."""
    found = imports_of(ast.parse("\n".join(solution)))
    for module in found:
        text = provided.get(f"{module.replace('.', '/')}.py", "")
        found += set(imports_of(ast.parse(text))).difference(found)
    return sorted(set(found))


def solution(files: Files, spec: Spec, provided: dict[str, str]) -> list[str]:
    """The imports, then each other statement, that are behind the graded names."""
    master = files.master
    files.tree(master)  # to name a syntax error
    program = program_in(Upload({master: [Cell(master, files.text(master))]}), spec, provided)
    statements = [program.statements[n] for n in program.behind_all(spec.question_of)]
    for name in spec.question_of:
        if not any(top(name) in statement.names.binds for statement in statements):
            raise CourseError(f"{files.paths[master]}: {name}, in assignment.toml, is missing.")
    return _blocks([statement for statement in statements if "ready" not in statement.names.calls])


def _blocks(statements: list[Statement]) -> list[str]:
    imports = "\n".join(dict.fromkeys(s.text for s in statements if s.imports))
    lines = {(s.line, s.text): textwrap.dedent(s.text) for s in statements if not s.imports}
    return [imports, *lines.values()]


def starter(text: str, solution: list[str]) -> list[str]:
    """The blocks of `solution`, as they are in `text`: the master without its solutions."""

    def statements(source: str) -> list[Statement]:
        return translate(source, Handout())

    needed = statements("\n".join(solution))
    texts = {statement.text for statement in needed}
    names = {
        name for statement in needed if not statement.imports for name in statement.names.binds
    }
    own = statements(text)
    return _blocks([s for s in own if s.text in texts or (not s.imports and names & s.names.binds)])
