"""From the master to the solved notebook, the student's notebook and the student's .py file."""

import re
from typing import Any

import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from svmkit.authoring.requirements import graders_versions
from svmkit.course import master
from svmkit.course.blanks import blanked
from svmkit.course.markers import (
    fault,
    master_lines,
    model_answers,
    model_text,
)
from svmkit.grading.key import AnswerKey
from svmkit.upload.written import CLOSING, HEADING, PLACEHOLDER
from svmkit.views.pages import render

_ANSWER = "@@ the answer to question {} @@"
IDLE_GRADER = '''class grader:
    """Leave each grader.check where it is: its question's variables are read there."""

    def check(question):
        pass'''
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def solved_notebook(key: AnswerKey) -> str:
    """The staff's notebook, as JSON."""
    lines = master_lines(key.assignment.files)
    models = model_answers(key.assignment.files, key.spec)
    moved = {line.number for own in models.values() for line in own}
    kept = {line.number: line.text for line in lines if line.number not in moved}
    return _notebook(key, _cells(key, kept), model_text(key.assignment.files, key.spec))


def student_notebook(key: AnswerKey) -> str:
    """The handout's notebook, as JSON."""
    answers = {question.number: f"*{PLACEHOLDER}*" for question in key.spec.written}
    return _notebook(key, _student_cells(key), answers)


def student_script(key: AnswerKey) -> str:
    """The stubs, with what the handout gives that they or the reference refer to."""
    cells = [cell.source for cell in _student_cells(key) if cell.cell_type == "code"]
    code = master.starter(cells, key.solution, key.spec)
    answers = [block for block in code if block.partition(" ")[0] in key.spec.answers]
    blocks = [block for block in code if block not in answers]
    if key.spec.variables:
        blocks.insert(1, IDLE_GRADER)
    if answers:
        heading = "# Read the concept questions in the notebook, and answer them here."
        blocks.append("\n".join([heading, *answers]))
    for number in (question.number for question in key.spec.written):
        blocks.append(
            f'# {HEADING.format(number)}\n"""\n{PLACEHOLDER}\n"""\n# {CLOSING.format(number)}'
        )
    return render("student_script.py", spec=key.spec, code="\n\n\n".join(blocks).strip())


def _notebook(key: AnswerKey, cells: list[Any], answers: dict[int, str]) -> str:
    """With a cell for each written answer, the set-up cell, and the last two."""
    whole = [new_code_cell(render("setup_cell.py", name=key.spec.name).strip())]
    for cell in cells:
        first, *rest = re.split(_ANSWER.format(r"(\d+)"), cell.source)
        whole += [cell] if not rest else [new_markdown_cell(first.strip())]
        for number, after in zip(map(int, rest[::2]), rest[1::2], strict=True):
            if number in answers:
                whole.append(
                    new_markdown_cell(f"**{HEADING.format(number)}**\n\n{answers[number]}")
                )
                whole.append(new_markdown_cell(f"*{CLOSING.format(number)}*"))
            whole.append(new_markdown_cell(after.strip()))
    whole.append(
        new_markdown_cell(
            render("submitting.md", spec=key.spec, versions=graders_versions(key)).strip()
        )
    )
    whole = [*(cell for cell in whole if cell.source.strip()), new_code_cell("check_saved()")]
    for number, cell in enumerate(whole, 1):
        cell.id, cell.metadata = f"cell-{number}", {}
    return nbformat.writes(new_notebook(cells=whole, metadata=_METADATA)) + "\n"


def _cells(key: AnswerKey, lines: dict[int, str]) -> list[Any]:
    """Of these lines of the master, by number, with the points filled in."""
    values = {"total": f"{key.spec.points:g}"}
    for q in key.spec.questions:
        points = "1 point" if q.points == 1 else f"{q.points:g} points"
        dropped = "dropped: no answer is needed" if q.written else "supplied, not graded"
        values[f"q{q.number}.points"] = dropped if q.supplied else points
        values[f"q{q.number}.seconds"] = f"{q.seconds:g}"
        if q.max_words:
            values[f"q{q.number}.max_words"] = str(q.max_words)
    for number, own in model_answers(key.assignment.files, key.spec).items():
        lines[own[0].number] = f"# {_ANSWER.format(number)}"
    field = re.compile(r"\{\{ *(q\d+\.\w+|total) *\}\}")
    for number, text in lines.items():
        for unknown in (match for match in field.finditer(text) if match[1] not in values):
            raise fault(
                key.assignment.files,
                number,
                f"{unknown[0]} is unknown. Correct it, or its question's number",
            )
    text = "\n".join(lines[number] for number in sorted(lines))
    return jupytext.reads(field.sub(lambda match: values[match[1]], text), "py:percent").cells


def _student_cells(key: AnswerKey) -> list[Any]:
    return _cells(key, blanked(key.assignment.files, key.spec))
