"""The lines of the master, and which of them students must not get."""

import functools
import itertools
import re
from dataclasses import dataclass

from svmkit.course.files import Files
from svmkit.model.errors import CourseError
from svmkit.model.spec import Spec
from svmkit.upload.written import letters

BEGIN, END, LINE = "# BEGIN SOLUTION", "# END SOLUTION", "# SOLUTION"

_LIKE_A_MARKER = re.compile(r"#\s*(?:(?:BEGIN|END)\b|(?i:(?:begin|end)\W*sol)|SOL[A-Z]*\s*$).*")
_IN_PROSE = re.compile(r"(?i)\W*(begin|end)\W*solution\W*")
_LIKE_ONE_IN_PROSE = re.compile(r"(BEGIN|END)\W*SOL.*|(?i:^\W*(begin|end)\W+sol\w*\W*$)")
_CELL = re.compile(r"# ?%%(\s|$)")
_PROSE_CELL = re.compile(r"# ?%%.*\[(markdown|md|raw)\]")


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
    lines, is_prose, opened = [], False, 0
    for number, text in enumerate(files.text(files.master).split("\n"), 1):
        is_new_cell = bool(_CELL.match(text))
        is_prose = bool(_PROSE_CELL.match(text)) if is_new_cell else is_prose
        marker = _prose_marker(text) if is_prose else _code_marker(text)
        if marker not in ("", BEGIN, END, LINE):
            raise fault(files, number, f"{marker!r} is not {BEGIN}, {END} or {LINE}")
        if marker == END and not opened:
            raise fault(files, number, f"{END} has no {BEGIN}")
        if opened and (marker == BEGIN or is_new_cell):
            break
        lines.append(MasterLine(number, text, is_prose, marker, bool(opened or marker)))
        opened = {BEGIN: number, END: 0}.get(marker, opened)
    if opened:
        raise fault(files, opened, f"{BEGIN} has no {END} in its cell")
    return lines


def _code_marker(text: str) -> str:
    found = _LIKE_A_MARKER.search(text)
    marker = found[0].strip() if found else ""
    return text.strip() if marker in (BEGIN, END) else marker


def _prose_marker(text: str) -> str:
    """It may be written as in code, as a heading, or as a comment of HTML."""
    if whole := _IN_PROSE.fullmatch(text):
        return BEGIN if whole[1].lower() == "begin" else END
    near = _LIKE_ONE_IN_PROSE.search(text)
    return near[0] if near else LINE if text.rstrip().endswith(f" {LINE}") else ""


def fault(files: Files, line: int, cause: str) -> CourseError:
    """The error for a line of the master."""
    return CourseError(f"{files.paths[files.master]}, line {line}: {cause}.")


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
            if not (line.is_secret or _CELL.match(line.text))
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
