"""Find the answers to written questions. The handout puts each between two known lines."""

import itertools
import re
from collections.abc import Iterable

from svmkit.model.result import Written
from svmkit.model.show import clean
from svmkit.model.spec import Spec
from svmkit.upload.cells import CUT, Cell, shortened
from svmkit.upload.program import Program

HEADING = "Your answer to question {}:"
PLACEHOLDER = "Type your answer here, in place of this line."
CLOSING = "End of your answer to question {}."


def letters(line: str) -> str:
    """What stays the same in a line of the handout when its layout or its points change."""
    return re.sub(r"\{\{.*?\}\}|points?|[\W\d_]", "", line.lower())


def wording(answer: str) -> str:
    """What stays the same in an answer when its notebook is exported."""
    return re.sub(r"!\[[^\]\n]*\]\([^)\s]*\)|[\W_]", "", answer)


def find_answer(number: int, cells: list[Cell], spec: Spec) -> str:
    """The answer to a written question in one file, or ""."""
    *asking, following = spec.asked.get(str(number), [""])
    text = (
        _unless_blank(_between_the_lines(number, cells, following))
        or _unless_blank(_near_the_question(cells, asking, following))
        or _unless_blank(_under_a_heading(number, cells, asking))
    )
    return clean(shortened(text), limit=len(text) + len(CUT))


def _unless_blank(text: str) -> str:
    return text.strip() if text.strip("*_ \n") else ""


def _until(following: str, lines: Iterable[str]) -> list[str]:
    """The lines before the handout goes on."""
    ends = following, "beforeyousubmit"
    return list(itertools.takewhile(lambda line: letters(line) not in ends, lines))


def _between_the_lines(number: int, cells: list[Cell], following: str) -> str:
    """It may run on through further cells, or be a comment or a string in a script."""
    text = "\n\n".join(cell.text for cell in cells)
    start = re.search(rf"(?i)(?<!end of ){HEADING.format(number)[:-1]}\b[:*_]*", text)
    rest = text[start.end() :] if start else ""
    end = re.search(r"(?im)^.*your answer to question \d", rest)
    answer = rest[: end.start()] if end else "\n".join(_until(following, rest.split("\n")))
    answer = re.sub(rf"[*_]*{re.escape(PLACEHOLDER)}[*_]*", "", answer)
    is_script = cells[0].kind == "script"
    return re.sub(r'(?m)^# (%%|In\[).*|^#+ ?|"""', "", answer) if is_script else answer


def _near_the_question(cells: list[Cell], asking: list[str], following: str) -> str:
    """Any text that is not the handout's, from the question's cell on."""
    known = {"", *asking, *map(letters, (HEADING, PLACEHOLDER, CLOSING))}
    rest = list(itertools.dropwhile(lambda cell: not _asks(cell, asking), cells))
    lines = [line for cell in rest for line in cell.text.split("\n")]
    is_prose = [not cell.is_code for cell in rest for _ in cell.text.split("\n")]
    own = next((at for at, line in enumerate(lines) if letters(line).startswith(asking[0])), 0)
    near = lines[:own] + _until(following, lines[own:])
    return "\n".join(
        line for line in itertools.compress(near, is_prose) if letters(line) not in known
    )


def _under_a_heading(number: int, cells: list[Cell], asking: list[str]) -> str:
    """A cell anywhere that the student has headed "Q3", say."""
    heading = re.compile(rf"(?i)\W*(q|question|answer\D{{0,15}}) *{number}\b")
    own = (cell for cell in cells if not (cell.is_code or _asks(cell, asking)))
    return "\n\n".join(cell.text for cell in own if heading.match(cell.text))


def _asks(cell: Cell, asking: list[str]) -> bool:
    return bool(asking) and asking[0] in letters(cell.text)


def written_answers(program: Program, spec: Spec) -> list[Written]:
    """The answer to each written question, which is empty if none was found."""
    return [
        Written(q.number, q.title, q.points, program.written.get(str(q.number), ""), q.max_words)
        for q in spec.written
    ]
