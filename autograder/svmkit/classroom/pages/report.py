"""A graded class, as report.html."""

import functools
import re
import statistics
from collections import Counter, defaultdict
from typing import Any

from svmkit.classroom.findings import UNNAMED, ErrorGroup
from svmkit.classroom.graded import GradedClass
from svmkit.classroom.people.identity import PLAIN_LETTERS
from svmkit.classroom.people.roster import RosterEntry
from svmkit.classroom.sheets.files import spelled
from svmkit.course.choices import choice_texts
from svmkit.course.folders import which_course
from svmkit.views.code import underlined
from svmkit.views.markdown import rendered
from svmkit.views.pages import render, script

BINS = 10


def report_html(graded: GradedClass) -> bytes:
    """The page for the staff."""
    spec = graded.assignment.spec
    bins = [0] * BINS
    for score in graded.scores:
        bins[min(int(score * BINS / spec.points), BINS - 1)] += 1
    errors, wordings = _errors(graded), choice_texts(graded.assignment.files, spec)
    page = render(
        "report.html",
        graded=graded,
        spec=spec,
        course=which_course(graded.assignment.folder),
        median=statistics.median(graded.scores or [0]),
        bins=bins,
        questions=_questions(graded),
        errors=[(e, who) for e, who in errors if e.kind != UNNAMED],
        unnamed=[(e, who) for e, who in errors if e.kind == UNNAMED and len(who) > 1],
        lone=[(e, who[0]) for e, who in errors if e.kind == UNNAMED and len(who) == 1],
        script=script("report.js", letters=PLAIN_LETTERS),
        wrong_answers=functools.partial(_wrong_answers, graded, wordings),
        spelled=spelled,
        underlined=underlined,
    )
    return page.encode(errors="replace")


def _errors(graded: GradedClass) -> list[tuple[ErrorGroup, list[RosterEntry]]]:
    """The commonest first."""
    made_by = defaultdict(list)
    for row in graded.rows:
        for error in row.findings.errors:
            made_by[error].append(row.student)
    return sorted(
        made_by.items(), key=lambda item: (-len(item[1]), item[0].question, item[0].title)
    )


def _wrong_answers(
    graded: GradedClass, wordings: dict[str, dict[str, str]], question: ErrorGroup
) -> list[dict[str, Any]]:
    """Each wrong answer to a concept question, the commonest first, with its choices' wording."""
    choices, gave = wordings.get(question.name, {}), defaultdict(list)
    for row in graded.rows:
        for error in (error for error in row.findings.errors if error == question):
            gave[error.given, error.hint].append(row.student)
    return [
        {
            "said": said,
            "choices": [
                (letter, rendered(choices[letter]))
                for letter in re.findall(r"'([a-z])'", said)
                if letter in choices
            ],
            "hint": hint,
            "students": students,
        }
        for (said, hint), students in sorted(gave.items(), key=lambda item: -len(item[1]))
    ]


def _questions(graded: GradedClass) -> list[dict[str, Any]]:
    """Each question's figures, after the decisions, and those of its hidden checks."""
    assignment = graded.assignment
    checked = sum(row.findings.scores is not None for row in graded.rows)
    blank = Counter(number for row in graded.rows for number in row.findings.blank)
    blank.update(
        number
        for row in graded.rows
        for number, answer in row.findings.written.items()
        if not (answer.text or answer.attachments)
    )
    failed = Counter(name for row in graded.rows for name in row.findings.failed)
    found = []
    for question in assignment.spec.scored if checked else []:
        number = question.number
        scores = [r.grade.questions[number] for r in graded.rows if number in r.grade.questions]
        checks = [
            {
                "check": check,
                "failed": failed[check.name],
                "rate": failed[check.name] / max(checked - blank[number], 1),
                "is_waived": check.name in assignment.settings.waive,
            }
            for check in assignment.hidden
            if check.question == number
        ]
        found.append(
            {
                "question": question,
                "mean": statistics.fmean(scores) if scores else None,
                "passed": sum(score >= question.points for score in scores) / max(len(scores), 1),
                "blank": blank[number],
                "checks": checks,
            }
        )
    return found
