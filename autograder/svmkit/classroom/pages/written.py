"""The answers in words: one page with them all, for the staff to mark."""

from collections import defaultdict

from svmkit.classroom.decisions.grades import set_row
from svmkit.classroom.graded import GradedClass, GradedStudent
from svmkit.classroom.people.roster import Roster
from svmkit.classroom.sheets.files import csv_text
from svmkit.course.markers import model_text
from svmkit.model.result import PICTURE
from svmkit.model.storage import digest
from svmkit.views.pages import render


def written_html(graded: GradedClass, roster: Roster) -> bytes:
    assignment, teams = graded.assignment, defaultdict(list)
    for row in (row for row in graded.rows if row.findings.written):
        teams[row.student.submission].append(row)

    def start_of_row(row: GradedStudent, question: int) -> str:
        return csv_text([[roster.handle(row.student), question, ""]]).strip()

    page = render(
        "written.html",
        spec=assignment.spec,
        models=model_text(assignment.files, assignment.spec),
        teams=list(teams.values()),
        start_of_row=start_of_row,
        parts=PICTURE.split,
    )
    return page.encode(errors="replace")


def flag_rewritten(row: GradedStudent) -> None:
    """A mark is for the answer that the last page showed. Ask for a look if it has changed."""
    record = row.record
    for number, text in row.findings.written.items():
        now, given = digest(text.split()), set_row(row.adjustments, number)
        mark = given.set if given and isinstance(given.set, float) else None
        if mark is None or record.marks.get(number, mark) != mark:
            record.answers[number] = now
        if record.answers.setdefault(number, now) != now:
            row.rewritten.append(f"The answer to question {number} changed after it was marked.")
        record.marks.pop(number, None)
        if mark is not None:
            record.marks[number] = mark
