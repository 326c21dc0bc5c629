"""Work that is in the upload, but not where it can run. It must not be called "not started"."""

import difflib
import re

from svmkit.model.spec import Spec, top
from svmkit.upload.cells import Cell
from svmkit.upload.libraries import find_file, is_library
from svmkit.upload.program import ANYTHING, Statement
from svmkit.upload.project import Project

_MARIMO = re.compile(r"(?m)^@app\.(cell|function)")
_PLACEHOLDER = re.compile(r'(?s)""".*?"""|raise NotImplementedError|\.\.\.|\bpass\b|[#`]')


def find_misplaced(
    project: Project, name: str, files: list[str], graded: list[str], spec: Spec
) -> str:
    """Where in `files` the missing `name` seems to be, and what to do; or ""."""
    if "." in name:
        return _class_in_text(project, top(name), files) or _left_behind(project, name, graded)
    if name in spec.variables:  # which is often also a keyword, or a function's own variable
        return _misspelt(project, name, graded, spec) or _left_behind(project, name, graded)
    own = re.escape(name)
    start = rf"{own} *= *(?=[\w\"'(.-])" if name in spec.answers else rf"def +{own} *\("
    pattern = re.compile(rf"(?m)^(?P<before>[ \t#`\"'>]*){start}")
    stubs = {(s.place, s.line) for file in graded for s in project.module(file) if s.is_stub}
    for cell in (cell for file in files for cell in project.code.get(file, [])):
        for found in pattern.finditer(cell.text) if name in cell.text else ():
            line = cell.text.count("\n", 0, found.start()) + 1
            text = cell.text[found.start() :][:5_000]
            if (cell.place, line) not in stubs and _holds_work(text, len(found["before"]), spec):
                return f"{name} is in {cell.place}, line {line}, but {_why(cell, found['before'])}"
    return _misspelt(project, name, graded, spec) or _left_behind(project, name, graded)


def under_a_condition(name: str, work: Statement) -> str:
    """What to say if `name` turns out to be missing, though this statement would set it; or ""."""
    if not work.text.lstrip().startswith("if "):
        return ""
    return (
        f"{name} is set under the `if` in {work.where}. If that is false on the grader, as "
        "ready() always is, it is never set. Move it to the left margin."
    )


def _class_in_text(project: Project, name: str, files: list[str]) -> str:
    for cell in (cell for file in files for cell in project.code.get(file, [])):
        found = re.search(rf"(?m)^[ `]*class {name}\b.*", cell.text)
        is_apart = not cell.is_code or _MARIMO.search(cell.text)
        if found and is_apart and found[0].strip() not in project.spec.given:
            return f"{name} is in {cell.place}, but {_why(cell, '')}"
    return ""


def _holds_work(text: str, indent: int, spec: Spec) -> bool:
    first, *rest = text.split("\n")
    if first.strip() in spec.given:  # the handout's own text
        return False
    if "def " not in first:
        return bool(re.match(r"""\s*(["'][^"'\n]+["']|[-(.]?\w)""", first.partition("=")[2]))
    block = [first]
    for line in rest:
        if line[indent : indent + 1] not in ("", " ", "\t", ")") and line.strip(" #"):
            break
        block.append(line)
    body = re.split(r"\)\s*(?:->[^:]*)?:", "\n".join(block), maxsplit=1)[-1]
    lines = _PLACEHOLDER.sub("", re.sub(r"(?m)(?<=\s\s)# .*$", "", body)).split("\n")
    return any(line.strip() and line.strip() not in spec.given for line in lines)


def _why(cell: Cell, before: str) -> str:
    if not cell.is_code:
        return (
            f"that is a {cell.kind.capitalize()} cell, which never runs. Change it to a code cell, "
            "and run it."
        )
    if _MARIMO.search(cell.text):
        return (
            "that is a marimo notebook, whose cells the grader cannot run. Upload what "
            "`marimo export script` makes of it."
        )
    if "#" in before:
        return "it is commented out. Remove the # signs, or change its cell to a code cell."
    if cell.text.lstrip().startswith("%%"):
        return f"its cell begins with {cell.text.split()[0][:30]}. Remove that line."
    return (
        "it stands inside another function, a class or a string. Move it to the left margin, "
        "in code of its own."
    )


def _misspelt(project: Project, name: str, files: list[str], spec: Spec) -> str:
    def bare(word: str) -> str:
        return word.lower().replace("_", "")

    candidates = {
        bare(other): (other, statement)
        for file in files
        for statement in project.module(file)
        if not (statement.is_stub or statement.imports)
        for other in statement.names.binds - set(map(top, spec.question_of))
        if other not in spec.given
        and (other in statement.names.defines) == (name in spec.functions)
    }
    for near in difflib.get_close_matches(bare(name), candidates, 1, 0.9):
        other, statement = candidates[near]
        return (
            f"There is no finished {name}, but {statement.where} has "
            f"{other}. If that is the one, give it the handout's name."
        )
    return ""


def _left_behind(project: Project, name: str, files: list[str]) -> str:
    """`%run` and `import *` do not say which names they bring."""
    for file, statement in [(own, s) for own in files for s in project.module(own)]:
        module = statement.imports.partition(":")[0]
        is_own = module and not (
            is_library(module, project.spec)
            or top(module) == "sklearn"
            or find_file(module, file, project.spec.provided)
        )
        takes_all = "__run__" in statement.names.calls or (
            is_own and ANYTHING in statement.names.binds
        )
        if takes_all and not project.helpers(statement, file):
            return (
                f"There is no finished {name}, and the file that `{statement.text.strip()}` "
                "needs is not in the upload. If your work is in that file, upload it too."
            )
    return ""
