"""The lines of the master, and which of them students must not get."""

import ast
import functools
import itertools
import re
from dataclasses import dataclass, replace

from svmkit.course.files import Files
from svmkit.course.notebook_master import CELL, SECRET_METADATA, metadata_fault
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec
from svmkit.upload.written import letters

BEGIN, END, LINE = "# BEGIN SOLUTION", "# END SOLUTION", "# SOLUTION"

_LIKE_A_MARKER = re.compile(
    r"#\s*(?:(?:BEGIN|END)\b|(?i:(?:begin|start|end|stop)[\W_]*(?:of\W*)?solu)|(?i:(?:begin|end)\W*sol)|SOL[A-Z]*\s*$|SOLUTION\b).*"
)
_AFTER_CODE = re.compile(r"(?i)^\s*[^#\s].*(#\s*solution\W*)$")
_IN_PROSE = re.compile(r"(?i)\W*(begin|end)\W*solution\W*")
_LIKE_ONE_IN_PROSE = re.compile(r"(BEGIN|END)\W*SOL.*|(?i:^\W*(begin|end)\W+sol\w*\W*$)")
_PROSE_CELL = re.compile(r"# ?%%.*\[(markdown|md|raw)\]")

_USE_OURS = f"Put it between {BEGIN} and {END}"
_MOVE_TESTS = "Move the tests into public_checks.py or hidden_checks.py"

# The markers of Otter and nbgrader, in any kind of cell, and what to do in their place.
_FOREIGN = {
    r"(?i:^\W*(begin|end)\s+(hidden\s+)?tests?(\s+config)?\W*$)|# *(BEGIN|END) TEST": _MOVE_TESTS,
    r"^\W*(HIDDEN|(HASHED )?AUTOTEST)\b|(?i:^[#\s]*##\s*(hidden\s+)?test\s*##)": _MOVE_TESTS,
    r"(?i:^\W*(begin|end)\s+(question|assignment)\W*$)|^\W*ASSIGNMENT CONFIG": "Delete it, and "
    "list the questions in assignment.toml",
    r"(?i:^\W*(begin|end)\s+prompt\W*$)|# *(BEGIN|END) PROMPT": "Write the prompt as plain "
    "code, outside the markers",
    r"(?i:^\W*(begin|end)\s+ignore\W*$|^[#\s]*##\s*ignore\s*##)|# *IGNORE\s*$": _USE_OURS,
    r"# *SEED\s*$": "Delete the comment, so that students get the line too",
    r"(?i:^\W*(begin|end)\s+mark\s+scheme)": "Give the question a rubric in assignment.toml",
    r"(?i:^[#\s]*\*\*solution:?\*\*)": f"{_USE_OURS} or, if it is no secret, word it otherwise",
    r"^\s*(import otter\b|from otter\b|grader\s*=\s*otter)": "Delete it: the build adds the "
    "cell that makes `grader`",
}
_FIRST_IN_CODE = re.compile(r"(?i)\s*#+\s*(hidden|ignore)(\s+tests?)?\W*")  # Otter takes any case


@dataclass(frozen=True)
class MasterLine:
    """One line of the master."""

    number: int
    text: str
    is_prose: bool  # in a Markdown or a raw cell
    marker: str = ""  # BEGIN, END or LINE
    is_secret: bool = False  # a marker, or between two


@functools.lru_cache(8)
def master_lines(files: Files) -> list[MasterLine]:
    """The lines of the master. Raises `CourseError` at a bad marker."""
    lines, is_prose, opened = list[MasterLine](), False, 0
    for number, text in enumerate(files.text(files.master).split("\n"), 1):
        is_new_cell = bool(CELL.match(text))
        is_prose = bool(_PROSE_CELL.match(text)) if is_new_cell else is_prose
        marker = _prose_marker(text) if is_prose else _code_marker(text)
        is_first = not is_prose and bool(lines) and bool(CELL.match(lines[-1].text))
        if cause := "" if opened else _foreign(text, is_new_cell, is_first):
            raise fault(files, number, cause)
        if marker not in ("", BEGIN, END, LINE):
            raise fault(
                files, number, f"{marker!r} is not {BEGIN}, {END} or {LINE}. Write one of those"
            )
        if marker == END and not opened:
            raise fault(files, number, f"{END} has no {BEGIN}. Put one above it, in the same cell")
        if opened and (marker == BEGIN or is_new_cell):
            break
        lines.append(MasterLine(number, text, is_prose, marker, bool(opened or marker)))
        opened = {BEGIN: number, END: 0}.get(marker, opened)
    if opened:
        raise fault(files, opened, f"{BEGIN} has no {END} in its cell. Each cell needs its own two")
    hidden = {n for node in marked_statements(files, lines) for n in lines_of(node)}
    return [replace(line, is_secret=True) if line.number in hidden else line for line in lines]


def marked_statements(files: Files, lines: list[MasterLine]) -> list[ast.stmt]:
    """The statements that have LINE on one of their lines, and are not in a block of solution."""
    marked = {line.number for line in lines if line.marker == LINE and not line.is_prose}
    statements = (
        [n for n in ast.walk(files.tree(files.master)) if isinstance(n, ast.stmt)] if marked else []
    )
    found = [s for s in statements if not hasattr(s, "body") and marked.intersection(lines_of(s))]
    heads = {s.lineno for s in statements if hasattr(s, "body")}
    for number in sorted(marked):
        is_alone = lines[number - 1].text.strip() == LINE
        if is_alone or number in heads or not any(number in lines_of(s) for s in found):
            raise fault(files, number, f"{LINE} can end only a simple statement. {_USE_OURS}")
    return sorted(found, key=lambda node: node.lineno)


def lines_of(node: ast.stmt) -> range:
    """The numbers of a statement's lines."""
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _foreign(text: str, is_new_cell: bool, is_first_of_code: bool) -> str:
    """What is wrong with a line that has another grader's marker, or ""."""
    if is_new_cell:
        found = SECRET_METADATA.search(re.sub(r'"grade_id": *"[^"]*"', "", text))
        return metadata_fault(found[0]) if found else ""
    remedies = [remedy for pattern, remedy in _FOREIGN.items() if re.search(pattern, text)]
    if is_first_of_code and _FIRST_IN_CODE.fullmatch(text):
        remedies.append(f"{_MOVE_TESTS}, or delete the cell")
    shown = re.sub(r"^# (?=\W)", "", text.strip())[:60]
    return f"svmkit does not carry out {shown!r}. {remedies[0]}" if remedies else ""


def _code_marker(text: str) -> str:
    found, loose = _LIKE_A_MARKER.search(text), _AFTER_CODE.match(text)
    marker = found[0].strip() if found else loose[1] if loose else ""
    return re.sub("^#+", "#", text.strip()) if marker in (BEGIN, END) else marker


def _prose_marker(text: str) -> str:
    """It may be written as in code, as a heading, or as a comment of HTML."""
    if whole := _IN_PROSE.fullmatch(text):
        return BEGIN if whole[1].lower() == "begin" else END
    near = _LIKE_ONE_IN_PROSE.search(text)
    return near[0] if near else LINE if text.rstrip().endswith(f" {LINE}") else ""


def fault(files: Files, line: int, cause: str) -> CourseError:
    """The error for a line of the master."""
    return CourseError(f"{files.where(files.master, line)}: {cause}.")


def prose(line: MasterLine) -> str:
    """A line of a Markdown cell, without its comment sign."""
    return re.sub("^# ?", "", line.text)


def model_answers(files: Files, spec: Spec) -> dict[int, list[MasterLine]]:
    """Each written question's block in the text: the one after its {{qN.points}}, or in order."""
    blocks: list[tuple[int, list[MasterLine]]] = []
    number = 0
    for line in (line for line in master_lines(files) if line.is_prose):
        if line.marker == BEGIN:
            blocks.append((number, []))
        if line.is_secret and line.marker != LINE:
            blocks[-1][1].append(line)
        elif named := re.findall(r"\{\{ *q(\d+)\.points", line.text):
            number = int(named[-1])
    written = [question.number for question in spec.questions if question.written]
    found = {n: [line for its, block in blocks if its == n for line in block] for n in written}
    if not all(found.values()) and len(blocks) == len(written):
        return {number: block for number, (_, block) in zip(written, blocks, strict=True)}
    for number in (number for number in written if not found[number]):
        raise CourseError(
            f"{files.paths[files.master]}: written question {number} needs a model answer between "
            f"{BEGIN} and {END}, in a Markdown cell after its {{{{q{number}.points}}}}."
        )
    return found


def around_answers(files: Files, spec: Spec) -> dict[str, list[str]]:
    """The text around each written answer, by which it is found if its own two lines are gone.

    Each list has the lines of the question, nearest first, and then the line after the answer.
    """
    lines, found = master_lines(files), {}
    for number, block in model_answers(files, spec).items():
        before = itertools.takewhile(
            lambda line: not (line.is_secret or _PROSE_CELL.match(line.text)),
            reversed(lines[: block[0].number - 1]),
        )
        after = (
            letters(line.text)
            for line in lines[block[-1].number :]
            if not (line.is_secret or CELL.match(line.text))
        )
        asking = [letters(line.text) for line in before]
        found[str(number)] = [*filter(None, asking), next(filter(None, after), "beforeyousubmit")]
    return found


def model_text(files: Files, spec: Spec) -> dict[int, str]:
    """Each written question's model answer and rubric, without the markers."""
    return {
        number: "\n".join(prose(line) for line in lines if not line.marker).strip()
        for number, lines in model_answers(files, spec).items()
    }
