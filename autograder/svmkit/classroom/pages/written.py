"""written.html, on which the staff mark the answers in words. Its script does the rest."""

import base64
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from svmkit.classroom.answers import Answer
from svmkit.classroom.decisions.adjustments import Adjustment, spelled_item
from svmkit.classroom.decisions.seen import changed_answer
from svmkit.classroom.graded import GradedClass, GradedStudent
from svmkit.classroom.inputs import RunInputs
from svmkit.classroom.people.identity import PLAIN_LETTERS
from svmkit.course.markers import model_text
from svmkit.model.limits import MB
from svmkit.model.spec import Question
from svmkit.model.storage import digest
from svmkit.views.markdown import rendered
from svmkit.views.pages import render, script

MAX_EMBEDDED = 20 * MB  # of pictures. The page shows the others from answers/


@dataclass
class Card:
    """One answer to mark, and all who gave it and have the same mark so far."""

    question: Question
    answer: Answer
    rows: list[GradedStudent]
    mark: Adjustment | None
    doubt: str  # why that mark should be given again


def written_html(graded: GradedClass, inputs: RunInputs) -> bytes:
    """The page, with every answer and the marks in adjustments.csv."""
    assignment, spec = graded.assignment, graded.assignment.spec
    rubrics = assignment.settings.rubrics
    cards = [card for question in spec.written for card in _cards(graded, question)]
    data = {
        "assignment": spec.name,
        "questions": [
            {
                "number": question.number,
                "points": question.points,
                "rubric": [
                    {"points": item.points, "cell": spelled_item(item)}
                    for item in rubrics[question.number]
                ],
            }
            for question in spec.written
        ],
        "cards": [_card_data(card, inputs) for card in cards],
        "pictures": _embedded(cards, inputs),
    }
    page = render(
        "written.html",
        spec=spec,
        rubrics=rubrics,
        models=model_text(assignment.files, spec),
        cards=cards,
        data=data,
        rendered=rendered,
        script=script("written.js", letters=PLAIN_LETTERS),
    )
    return page.encode(errors="replace")


def _cards(graded: GradedClass, question: Question) -> list[Card]:
    """The empty ones first. The order of the others says nothing of whose they are."""
    number, groups = question.number, defaultdict(list)
    for row in graded.rows:
        if number in row.findings.written and not row.grade.is_set:
            mark = row.grade.set_by.get(number)
            given = mark and (mark.set, mark.out_of, mark.reason, mark.rubric)
            doubt = _doubt(row, mark, graded) if mark else ""
            groups[row.findings.written[number].digest, given, doubt].append(row)
    cards = [
        Card(
            question,
            rows[0].findings.written[number],
            rows,
            rows[0].grade.set_by.get(number),
            doubt,
        )
        for (_, _, doubt), rows in groups.items()
    ]
    return sorted(cards, key=_place)


def _place(card: Card) -> tuple[bool, str]:
    """It follows from the student, so that a new answer stays in the same marker's share."""
    first = min(row.student.label for row in card.rows)
    return bool(card.answer.text or card.answer.attachments), digest(first)


def _doubt(row: GradedStudent, mark: Adjustment, graded: GradedClass) -> str:
    assert mark.question
    if changed_answer(mark.question) in row.looks:
        return "This answer changed after it was marked."
    if not mark.fits(graded.assignment.settings.rubrics[mark.question]):
        return f"The rubric changed after this was marked: {mark.cells()['rubric items']}"
    return ""


def _card_data(card: Card, inputs: RunInputs) -> dict[str, Any]:
    number, mark = card.question.number, card.mark
    students = [
        {
            "handle": inputs.roster.handle(row.student, prefers_id=True),
            "added": [its.marked_at for its in inputs.all_rows[row.student] if its.marked_at],
        }
        for row in card.rows
    ]
    data = {"question": number, "digest": card.answer.digest, "students": students}
    if mark is None or not isinstance(mark.set, float):
        return data | {"recorded": None, "replaces": None, "doubt": ""}
    points = card.question.points
    recorded = {
        "set": f"{round(mark.set * points / (mark.out_of or points or 1), 2):g}",
        "items": list(map(spelled_item, mark.rubric)),
        "reason": mark.reason,
    }
    return data | {"recorded": recorded, "replaces": mark.set, "doubt": card.doubt}


def _embedded(cards: list[Card], inputs: RunInputs) -> dict[str, str]:
    """The pictures that go into the page itself, by their names. The smallest come first."""
    names = {name for card in cards for name in card.answer.pictures}
    names |= {file.stored for card in cards for file in card.answer.attachments if file.is_picture}
    paths = [inputs.out.path / "answers" / name for name in sorted(names)]
    embedded, room = {}, MAX_EMBEDDED
    for path in sorted(paths, key=lambda path: path.stat().st_size):
        if (room := room - path.stat().st_size) >= 0:
            data = base64.b64encode(path.read_bytes()).decode()
            embedded[path.name] = f"data:image/{path.suffix[1:]};base64,{data}"
    return embedded
