"""What the master holds, apart from its handout: the reference solution, and the stubs' lines."""

import ast
import re
import textwrap
from dataclasses import replace

from svmkit.course.blanks import blank_tree, definitions
from svmkit.course.entries import check_call
from svmkit.course.files import Files, imports_of, module_of
from svmkit.course.markers import master_lines, prose
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec, top
from svmkit.upload.behind import FileIndex
from svmkit.upload.cells import Cell
from svmkit.upload.choose import program_in
from svmkit.upload.files import Upload
from svmkit.upload.program import Program, Statement
from svmkit.upload.python.exports import with_magics
from svmkit.upload.python.names import DEFINITIONS, IMPORTS, body_of
from svmkit.upload.python.translate import Handout, translate


def provided(files: Files, data: list[str]) -> dict[str, str]:
    """The text of the handout's own modules, which the grader supplies."""
    modules = {name: files.text(name) for name in files.for_students(files.master)[1:]}
    told = "\n".join(line.text for line in master_lines(files) if not line.is_secret)
    for name in modules:
        if not re.search(
            rf"\b{module_of(name)}\b",
            "\n".join([told, *(t for n, t in modules.items() if n != name)]),
        ):
            raise CourseError(
                f"{files.paths[name]}: only the solution imports it, and yet students would get "
                "it. If they should, import it in the handout. If not, move its code between the "
                "solution markers."
            )
    if "data/loaders.py" in files.data_files(data):
        loaders = files.handed_out("data/loaders.py").read_text("utf-8-sig")
        modules |= {"data/__init__.py": "", "data/loaders.py": loaders}
    return modules


def data_files(files: Files, data: list[str], provided: dict[str, str]) -> list[str]:
    """The handout's other files that code may read: its `data`, and those that its code names."""
    code = [line.text for line in master_lines(files) if not (line.is_prose or line.is_secret)]
    named = files.named_in("\n".join([*code, *provided.values()]))
    return sorted({*named, *files.data_files(data)} - provided.keys())


def parameters(files: Files, spec: Spec) -> dict[str, list[str]]:
    """The names of each graded function's parameters."""
    defined, found = definitions(files.tree(files.master)), {}
    for name in spec.functions:
        if not isinstance(node := defined.get(name), ast.FunctionDef):
            cause = (
                "must be defined by def"
                if node
                else "is in assignment.toml, but is missing. Define it, or correct the name"
            )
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
    starts = tuple(
        f"{word}{top(name)}" for name in spec.question_of for word in ("", "def ", "class ")
    )
    texts = (
        prose(line).strip() for line in master_lines(files) if line.is_prose and not line.is_secret
    )
    found, blank = {text for text in texts if text.startswith(starts)}, blank_tree(files, spec)
    for name, node in definitions(blank).items():
        found.add(name)
        if isinstance(node, ast.FunctionDef) and name in spec.functions:
            body = node.body[bool(ast.get_docstring(node)) :]
            found |= {line.strip() for inner in body for line in ast.unparse(inner).split("\n")}
            found |= set() if spec.question_of[name].supplied else {body_of(node)}
    if spec.variables:
        found |= {ast.unparse(n) for n in blank.body if not isinstance(n, DEFINITIONS + IMPORTS)}
    return sorted(found - {"pass", *spec.question_of})


def imports(solution: list[str], provided: dict[str, str]) -> list[str]:
    """The modules that the reference imports, also through the handout's own."""
    statements = translate("\n".join(solution), Handout())
    found = [
        m for s in statements for m in _imported(s.text) if s.names.modules | s.names.modules_later
    ]
    for module in found:
        text = provided.get(f"{module.replace('.', '/')}.py", "")
        found += set(imports_of(ast.parse(text))).difference(found)
    return sorted(set(found))


def _imported(text: str) -> list[str]:
    try:
        return imports_of(ast.parse(textwrap.dedent(text)))
    except SyntaxError:  # it has a magic
        return []


def solution(files: Files, spec: Spec, provided: dict[str, str]) -> list[str]:
    """The imports, and then each other statement, that the graded names need."""
    master = files.master
    upload = Upload({master: [Cell(master, with_magics(files.text(master)))]})
    program = program_in(upload, spec, provided)
    for name in spec.question_of:
        statements = (program.statements[number] for number in program.behind.get(name, ()))
        if not any(top(name) in statement.names.binds for statement in statements):
            raise CourseError(
                f"{files.paths[master]}: {name}, in assignment.toml, is missing. Set it in a code "
                "cell, or correct the name."
            )
    program.read_at |= program.first_read_at  # a last cell may check everything again
    numbers = {*program.behind_all([*spec.functions, *spec.answers]), *_for_variables(program)}
    checks = {at: check_call(spec.question_of[name].number) for name, at in program.read_at.items()}
    statements = (
        program.statements[n] if n not in checks else replace(program.statements[n], text=checks[n])
        for n in sorted(numbers)
    )
    return _blocks([statement for statement in statements if "ready" not in statement.names.calls])


def _for_variables(program: Program) -> set[int]:
    """All that is done before the last check, since even a call of `seed` can decide a value."""
    before = program.statements[: max(program.read_at.values(), default=-1) + 1]
    doing = {
        number
        for number, statement in enumerate(before)
        if not (statement.is_simple or statement.checks or "ready" in statement.names.calls)
        and (statement.names.reads - {"get_ipython"} or not statement.text.startswith(("%", "!")))
    }
    read = {name for number in doing for name in before[number].names.reads} | {*program.read_at}
    index = FileIndex(program, next(iter(program.homes.values())), ())
    needed = {number for name in read for number in index.behind(name) if number < len(before)}
    return {n for n in doing | needed if not before[n].checks} | {*program.read_at.values()}


def _blocks(statements: list[Statement]) -> list[str]:
    imports = "\n".join(dict.fromkeys(s.text for s in statements if s.imports))
    lines = {(s.line, s.text): textwrap.dedent(s.text) for s in statements if not s.imports}
    return [imports, *lines.values()]


def starter(cells: list[str], solution: list[str], spec: Spec) -> list[str]:
    """The blocks of `solution`, as they are in the students' `cells`.

    A cell that leads up to a question's variables is kept whole, with its comments.
    """

    def statements(source: str) -> list[Statement]:
        return translate(source, Handout(has_variables=True))

    def checks_variables(statement: Statement) -> bool:
        return any(q and q.variables for q in map(spec.question_meant, statement.checks))

    needed = statements("\n".join(solution))
    texts = {statement.text for statement in needed}
    names = {name for s in needed if not s.imports for name in s.names.binds}
    last = max(
        (n for n, cell in enumerate(cells) if any(map(checks_variables, statements(cell)))),
        default=-1,
    )
    imports, blocks = list[str](), list[str]()
    for number, cell in enumerate(cells):
        own = statements(cell)
        wanted = [s for s in own if s.text in texts or (not s.imports and names & s.names.binds)]
        is_work = number <= last and any(
            checks_variables(s) or "..." in s.text or s in wanted
            for s in own
            if not (s.imports or s.names.defines or s.names.binds & spec.answers.keys())
        )
        if is_work and not any("ready" in statement.names.calls for statement in own):
            blocks.append(re.sub(r"(?m)^(?=[%!])", "# ", cell.strip()))
        else:
            first, *rest = _blocks(wanted)
            imports, blocks = imports + first.split("\n"), blocks + rest
    return ["\n".join(dict.fromkeys(filter(None, imports))), *blocks]
