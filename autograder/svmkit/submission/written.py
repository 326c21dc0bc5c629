"""Find the answers to written questions. The handout puts each between two known lines."""

import re

from svmkit.model.result import Written
from svmkit.model.show import clean
from svmkit.model.spec import Spec
from svmkit.submission.program import Program
from svmkit.submission.upload import MAX_PROSE, Cell

HEADING = "Your answer to question {}:"
PLACEHOLDER = "Type your answer here, in place of this line."
CLOSING = "End of your answer to question {}."


def find_answer(number: int, cells: list[Cell]) -> str:
    """It may run on through further cells, or be a comment or a string in a script."""
    text = "\n\n".join(cell.text for cell in cells)
    starts = list(re.finditer(rf"(?i){HEADING.format(number)[:-1]}\b[:*_]*", text))
    closing = re.search(rf"(?i){CLOSING.format(number)[:-1]}\b", text)
    starts = [start for start in starts if not text[: start.start()].lower().endswith("end of ")]
    if starts:
        rest = text[starts[0].end() :]
        end = re.search(r"(?im)^.*your answer to question \d|^\W*## Before you submit", rest)
        answer = rest[: end.start()] if end else rest
    elif closing:  # the heading has been typed over
        before = text[: closing.start()].rpartition("\n")[0].rstrip()
        answer = next(
            (
                c.text
                for c in reversed(cells)
                if c.kind != "script" and c.text.strip() and before.endswith(c.text.rstrip())
            ),
            "",
        )
    else:
        return ""
    answer = re.sub(rf"[*_]*{re.escape(PLACEHOLDER)}[*_]*", "", answer)
    if cells[0].kind == "script":
        answer = re.sub(r'(?m)^# (%%|In\[).*|^#+ ?|"""', "", answer)
    return clean(answer.strip(), MAX_PROSE) if answer.strip("*_ \n") else ""


def written_answers(program: Program, spec: Spec) -> list[Written]:
    texts = program.written
    return [
        Written(q.number, q.title, q.points, texts.get(str(q.number), "")) for q in spec.written
    ]
