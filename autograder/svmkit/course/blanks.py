"""The master as students get it: with a placeholder where each solution was."""

import ast
import re

from svmkit.course.files import Files
from svmkit.course.markers import (
    BEGIN,
    END,
    LINE,
    MasterLine,
    fault,
    lines_of,
    marked_statements,
    master_lines,
)
from svmkit.course.notebook_master import CELL
from svmkit.model.errors import CourseError
from svmkit.model.spec import Question, Spec
from svmkit.upload.python.names import FUNCTIONS, checked_by, names_in

_WORK = ast.Compare, ast.Call, ast.BinOp, ast.BoolOp, ast.UnaryOp


def blanked(files: Files, spec: Spec) -> dict[int, str]:
    """The text that stands for each line of the master, by its number, where there is any."""
    lines, tree = master_lines(files), files.tree(files.master)
    supplied = _supplied_lines(files, spec)
    kept = {line.number: line.text for line in lines if not line.is_secret}
    in_blocks: set[int] = set()
    for line in (line for line in lines if line.marker == BEGIN and not line.is_prose):
        block = range(line.number, next(o.number for o in lines[line.number :] if o.marker == END))
        in_blocks.update(block)
        if line.number not in supplied and (text := _for_a_block(block, lines, tree, spec)):
            kept[line.number] = text
    for node in marked_statements(files, lines):
        if node.lineno not in in_blocks | supplied:
            kept[node.lineno] = _indent(lines[node.lineno - 1]) + _for_a_statement(node)
    for line in lines:
        if line.number in supplied and line.marker not in (BEGIN, END) and not line.is_prose:
            kept[line.number] = line.text.rstrip().removesuffix(LINE).rstrip()
    return dict(sorted(kept.items()))


def blank_tree(files: Files, spec: Spec) -> ast.Module:
    """The code that students get."""
    rows = [(n, part) for n, text in blanked(files, spec).items() for part in text.split("\n")]
    try:
        return ast.parse("\n".join(text for _, text in rows))
    except SyntaxError as error:
        number = rows[min(error.lineno or 1, len(rows)) - 1][0]
        cause = "without the solution, this is not Python. Let the markers enclose whole statements"
        raise fault(files, number, cause) from None


def _indent(line: MasterLine) -> str:
    return line.text[: len(line.text) - len(line.text.lstrip())]


def _for_a_statement(node: ast.stmt) -> str:
    """It keeps the names, and has a `...` for each value, so that it can be run."""

    def gaps(like: ast.expr | None) -> str:
        return (
            ", ".join(["..."] * len(like.elts))
            if isinstance(like, ast.Tuple | ast.List) and len(like.elts) > 1
            else "..."
        )

    left = getattr(node, "targets", [getattr(node, "target", None)])
    if any(isinstance(part, _WORK) for target in filter(None, left) for part in ast.walk(target)):
        return "..."  # the index is a part of the answer
    if isinstance(node, ast.Assign):
        targets = [ast.unparse(target) for target in node.targets]
        names = " = ".join(t[1:-1] if t.startswith("(") and t.endswith(")") else t for t in targets)
        return f"{names} = {gaps(node.targets[0])}"
    if isinstance(node, ast.AnnAssign):
        return f"{ast.unparse(node.target)}: {ast.unparse(node.annotation)} = ..."
    if isinstance(node, ast.AugAssign):
        return ast.unparse(ast.AugAssign(node.target, node.op, ast.Constant(...)))
    return "return ..." if isinstance(node, ast.Return) else "..."


def _for_a_block(block: range, lines: list[MasterLine], tree: ast.Module, spec: Spec) -> str:
    """A function raises. Elsewhere, each graded variable that the cell does not set gets a line."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    inside = sorted((n for n in nodes if n.lineno in block), key=lambda node: node.lineno)
    indent = _indent(lines[(inside[0].lineno if inside else block.start) - 1])
    if any(isinstance(node, FUNCTIONS) and block.start in lines_of(node) for node in nodes):
        return f"{indent}raise NotImplementedError"
    starts = [line.number for line in lines if CELL.match(line.text)]
    cell = range(
        max((n for n in starts if n < block.start), default=0),
        min((n for n in starts if n > block.start), default=len(lines) + 1),
    )
    others = [n for n in tree.body if n.lineno in cell and not lines[n.lineno - 1].is_secret]
    bound = {name for node in inside if node in tree.body for name in names_in(node).binds}
    bound -= {name for node in others for name in names_in(node).binds}
    stubs = [f"{name} = ..." for name in [*spec.variables, *spec.answers] if name in bound]
    needs_a_line = indent or not any(
        isinstance(node, (*FUNCTIONS, ast.ClassDef)) for node in others
    )
    return "\n".join(stubs) or (f"{indent}..." if needs_a_line else "")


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


def _supplied_lines(files: Files, spec: Spec) -> set[int]:
    """Those of dropped questions. Raises `CourseError` where a graded name has no marker."""
    lines, defined, supplied = (
        master_lines(files),
        definitions(files.tree(files.master)),
        set[int](),
    )
    checks = _checks(files, spec)
    for name, question in spec.question_of.items():
        if name in spec.variables:
            span = _leading_to_its_check(question, checks, files)
        elif name in defined:
            span = lines_of(defined[name])
        else:
            continue
        if not any(
            lines[number - 1].is_secret and not lines[number - 1].is_prose for number in span
        ):
            where = " above this check" * (name in spec.variables)
            cause = (
                f"{name} has no solution marker{where}, so students would get it. Add {BEGIN} and "
                f"{END}, or {LINE}"
            )
            raise fault(files, span[-1] if name in spec.variables else span[0], cause)
        supplied.update(span if question.supplied else ())
    return supplied


def _checks(files: Files, spec: Spec) -> dict[int, Question]:
    """The question of each `grader.check`, by its line."""
    found = {}
    for node in files.tree(files.master).body:
        for text in checked_by(node):
            if question := spec.question_meant(text):
                found[node.lineno] = question
            elif re.search(r"\d", text):
                numbers = ", ".join(f"q{question.number}" for question in spec.questions)
                cause = f"assignment.toml has no question {text!r}. Write one of {numbers}"
                raise fault(files, node.lineno, cause)
    return found


def _leading_to_its_check(question: Question, checks: dict[int, Question], files: Files) -> range:
    own = [line for line, its in checks.items() if its is question]
    if not own:
        raise CourseError(
            f"{files.paths[files.master]}: question {question.number} has variables, which are "
            f'read at its grader.check("q{question.number}"). Put that call after their code.'
        )
    others = [line for line, its in checks.items() if line < own[0] and its is not question]
    return range(max(others, default=0) + 1, own[-1] + 1)
