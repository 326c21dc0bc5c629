"""Moodle. Its download has Name_number_assignsubmission_file, as a folder or as a prefix.

The number is the participant's or, for a team, the group's, and only the worksheet tells which.
"""

import re
from collections.abc import Collection, Sequence

from svmkit.classroom.lms.system import NameHints, System
from svmkit.classroom.people.identity import EMAIL, Directory, Person, names_agree, one_line, words
from svmkit.classroom.people.submissions import Download, Item, Submission, SubmittedFile
from svmkit.classroom.sheets.files import number
from svmkit.classroom.sheets.layout import Column, Layout, other_columns, read_people
from svmkit.classroom.sheets.table import SheetTable

PARTICIPANT = "moodle"

_NAME = re.compile(
    r"(?P<folder>(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?/?)(?P<file>.*)"
)
_IDENTIFIER = re.compile(r"(\D+?) ?(\d+)")  # Participant 12, Teilnehmer/in12
_HIDDEN_NAME = re.compile(r"(?i)(participante?|partecipante|teilnehmer.?(in)?|deelnemer)")
_GRADE = ("grade", "bewertung", "note", "calificacion", "nota", "valutazione", "cijfer")
_SCALE = ("scale", "skala", "bareme", "escala", "scala", "schaal")


def _is_someone_elses(number: str, name: str, known: Directory) -> bool:
    """Whether the worksheet shows that a folder's number is not the participant's."""
    return any(not names_agree(name, person.name) for person in known.having(PARTICIPANT, number))


def _participant_column(table: SheetTable) -> int | None:
    """The column in which every cell is the same word and then a number."""
    for at in range(len(table.header)):
        first = _IDENTIFIER.fullmatch(table.cell(table.rows[0], at)) if table.rows else None
        if not first or _IDENTIFIER.fullmatch(table.header[at]):
            continue
        # In a language that is not known here, "Last modified (grade)" still has its brackets.
        has_dates = any(title.strip().endswith((")", "）")) for title in table.header)
        is_worksheet = at == 0 and has_dates and _maximum_column(table) is not None
        if _HIDDEN_NAME.fullmatch(first[1]) or is_worksheet:
            return at
    return None


def _maximum_column(table: SheetTable) -> int | None:
    """It follows the grade, and is the last one that has the same number in every row."""
    for at in range(len(table.header) - 1, 1, -1):
        values = {number(table.cell(row, at)) for row in table.rows}
        if len(values) == 1 and all(values):
            return at
    return None


def _grade_columns(table: SheetTable, participant: int) -> list[Column]:
    maximum = table.find("maximum grade", "bestwertung") or _maximum_column(table)
    grade = table.find(*_GRADE) or (maximum - 1 if maximum else None)
    if grade is None:
        others = other_columns(table, [participant])
        return [Column(at, table.header[at], needs_out_of=True) for at in others]
    rows = [row for row in table.rows if _IDENTIFIER.fullmatch(table.cell(row, participant))]
    out_of = [table.cell(row, maximum) for row in rows if maximum != grade]
    column = Column(grade, table.header[grade], out_of, needs_out_of=True, is_the_one=True)
    if table.find(*_SCALE):
        column.objection = "is graded on a scale of words. Set its grade type to Point"
    return [column]


class Moodle(System):
    name = "Moodle"
    gradebook = "Moodle's grading worksheet"
    upload = "Among the grading actions, choose Upload multiple feedback files in a zip."

    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        return any(map(_NAME.fullmatch, tops))

    def read(self, items: Sequence[Item], hints: NameHints, download: Download) -> list[Item]:
        matches = {item: match for item in items if (match := _NAME.fullmatch(item.name))}
        numbers = {match["id"] for match in matches.values()}
        names = {match["name"] for match in matches.values()}
        have_one_name = len(names) == 1 and len(numbers) > 1 and len(words(min(names))) == 1
        for item, match in matches.items():
            name, key = match["name"], match["id"] or match["name"]
            if match["id"] and (have_one_name or _HIDDEN_NAME.fullmatch(name)):  # blind marking
                new = Submission(key, [Person(name, {PARTICIPANT: key}, is_loose=True)])
            elif (
                not match["id"]
                or hints.known.teams(name)
                or _is_someone_elses(key, name, hints.known)
            ):
                new = Submission(key, [Person(name, {PARTICIPANT: f"group {key}"})], team=name)
            else:
                new = Submission(key, [Person(name, {PARTICIPANT: key})])
            reply = f"{match['folder']}feedback.html" if match["id"] else ""
            download.add(new, SubmittedFile(item, match["file"], reply=reply))
        return [item for item in items if item not in matches]

    def layout(self, table: SheetTable) -> Layout | None:
        participant = _participant_column(table)
        if participant is None:
            return None
        columns = _grade_columns(table, participant)
        # The order is: identifier, name and its extra fields (unless blind), status, group, grade.
        between = range(participant + 1, columns[0].at if columns else 0)
        untitled = [at for at in other_columns(table) if at in between]
        email = next((at for at in untitled if "@" in table.cell(table.rows[0], at)), None)
        people = read_people(table, {PARTICIPANT: participant, EMAIL: email}, teams=untitled)
        has_names = len(between) > 1 and between[0] in untitled
        has_names = has_names and 2 * len(set(table.values(between[0]))) > len(table.rows)
        for row, person in people.items():
            if match := _IDENTIFIER.fullmatch(person.ids.get(PARTICIPANT, "")):
                person.ids[PARTICIPANT] = match[2]
            if has_names and not person.name:
                person.name = one_line(table.cell(row, between[0]))
                person.teams = person.teams[1:]
        return Layout(people, columns, takes_text=False, has_ceiling=True)
