"""From the master to the solved notebook, the student's notebook and the student's .py file."""

import ast
import re
import tempfile
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from svmkit.course.master import BEGIN, END, LINE, starter
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import CourseError
from svmkit.views.pages import render

_LIKE_A_MARKER = re.compile(r"#\s*(?:(?:BEGIN|END)\b|(?i:(?:begin|end)\W*sol)|SOL[A-Z]*\s*$).*")
_OTTER_CONFIG = """# ASSIGNMENT CONFIG
init_cell: false
export_cell: false
generate: false
strip_solutions_from_all_cells: true
suppress_no_tests_warning: true"""
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def solved_notebook(key: AnswerKey, text: str | None = None) -> Any:
    """The master, or `text` in its place, with its points filled in and the set-up cell added."""
    text = _fill_in(key, text or key.assignment.files.text(key.assignment.files.master))
    cells = jupytext.reads(text, "py:percent").cells
    setup = render("setup_cell.py", name=key.assignment.name).strip()
    cells = [nbformat.v4.new_code_cell(setup), *cells]
    cells += [
        nbformat.v4.new_markdown_cell(render("submitting.md", spec=key.spec).strip()),
        nbformat.v4.new_code_cell("check_saved()"),
    ]
    return _numbered(nbformat.v4.new_notebook(cells=cells, metadata=_METADATA))


def student_notebook(key: AnswerKey) -> Any:
    """What `otter assign` makes of the master."""
    from otter.assign import main as otter_assign

    master = solved_notebook(key, _marked_for_otter(key))
    master.cells.insert(0, nbformat.v4.new_raw_cell(_OTTER_CONFIG))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder).resolve() / f"{key.assignment.name}.ipynb"
        nbformat.write(master, path)
        otter_assign(str(path), str(path.parent / "out"), no_pdfs=True, no_run_tests=True)
        return _numbered(nbformat.read(path.parent / "out/student" / path.name, 4))


def student_script(key: AnswerKey) -> str:
    """The stubs, with what the handout gives that they or the reference refer to."""
    from otter.assign.solutions import replace_solutions

    lines = replace_solutions(_marked_for_otter(key).split("\n"), "python")
    code = starter("\n".join(lines), key.solution)
    answers = [block for block in code if block.partition(" ")[0] in key.spec.answers]
    blocks = [block for block in code if block not in answers]
    if answers:
        blocks.append(
            "\n".join(
                ["# Read the concept questions in the notebook, and answer them here.", *answers]
            )
        )
    return render("student_script.py", spec=key.spec, code="\n\n\n".join(blocks).strip())


def _numbered(notebook: Any) -> Any:
    for number, cell in enumerate(notebook.cells, 1):
        cell.id, cell.metadata = f"cell-{number}", {}
    return notebook


def _fill_in(key: AnswerKey, text: str) -> str:
    values = {"total": f"{key.spec.points:g}"}
    for q in key.spec.questions:
        points = f"{q.points:g} point{'s' * (q.points != 1)}"
        values[f"q{q.number}.points"] = "supplied, not graded" if q.supplied else points
        values[f"q{q.number}.seconds"] = f"{q.seconds:g}"

    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            raise _error(key, text[: match.start()].count("\n") + 1, f"{match[0]} is unknown")
        return values[match[1]]

    return re.sub(r"\{\{ *(q\d+\.\w+|total) *\}\}", value, text)


def _marked_for_otter(key: AnswerKey) -> str:
    """The master, with stubs that raise, and without the markers of dropped questions."""
    lines = key.assignment.files.text(key.assignment.files.master).split("\n")
    _check_markers(key, lines)
    for name, start, end in _graded_spans(key):
        span = lines[start - 1 : end]
        if not any(line.rstrip().endswith((BEGIN, LINE)) for line in span):
            raise _error(key, start, f"{name} has no solution marker, so students would get it")
    supplied = {
        number
        for name, start, end in _graded_spans(key)
        if key.spec.question_of[name].supplied
        for number in range(start, end + 1)
    }
    marked = []
    for number, line in enumerate(lines, 1):
        indent, marker = line[: len(line) - len(line.lstrip())], line.strip()
        if number in supplied:
            marked += [] if marker in (BEGIN, END) else [line.removesuffix(LINE).rstrip()]
        elif marker == BEGIN:
            marked += [f"{indent}raise NotImplementedError"] * bool(indent) + [f"{line} NO PROMPT"]
        else:
            marked.append(line)
    return "\n".join(marked)


def _graded_spans(key: AnswerKey) -> list[tuple[str, int, int]]:
    """Each graded name's first and last line in the master, with a closing marker."""
    lines = key.assignment.files.text(key.assignment.files.master).split("\n") + [""]
    spans = []
    for node in key.assignment.files.tree(key.assignment.files.master).body:
        name = (
            ast.unparse(node.targets[0])
            if isinstance(node, ast.Assign)
            else getattr(node, "name", "")
        )
        if name in key.spec.question_of:
            end = node.end_lineno or node.lineno
            while end < len(lines) - 1 and (not lines[end].strip() or lines[end][0] == " "):
                end += 1
            spans.append((name, node.lineno, end))
    return spans


def _check_markers(key: AnswerKey, lines: list[str]) -> None:
    opened = 0
    for number, line in enumerate(lines, 1):
        found = _LIKE_A_MARKER.search(line)
        marker = found[0].strip() if found else ""
        if marker not in ("", LINE) and line.strip() not in (BEGIN, END):
            raise _error(key, number, f"{marker!r} is not {BEGIN}, {END} or {LINE}")
        if marker == END and not opened:
            raise _error(key, number, f"{END} has no {BEGIN}")
        if opened and (marker == BEGIN or line.startswith("# %%")):
            break
        opened = {BEGIN: number, END: 0}.get(marker, opened)
    if opened:
        raise _error(key, opened, f"{BEGIN} has no {END} in its cell")


def _error(key: AnswerKey, line: int, cause: str) -> CourseError:
    return CourseError(
        f"{key.assignment.folder / key.assignment.files.master}, line {line}: {cause}."
    )
