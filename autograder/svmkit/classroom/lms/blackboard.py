"""Blackboard. Its download is flat: assignment_user_attempt_time_filename, with .txt receipts."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

from svmkit.classroom.lms.system import ImportRow, NameHints, System, shared_prefix
from svmkit.classroom.people.identity import LOGIN, Person
from svmkit.classroom.people.submissions import Download, Item, Submission, SubmittedFile
from svmkit.classroom.sheets.files import Value
from svmkit.classroom.sheets.layout import KINDS, Column, Layout, other_columns, read_people
from svmkit.classroom.sheets.table import SheetTable
from svmkit.upload.files import DAMAGED

_NAME = r"(?P<who>[^/]+?)_{word}_(?P<time>\d[\d-]{{7,30}})(?:_(?P<file>.+)|\.txt)"
# The word "attempt" is in the course's language.
_WORD = re.compile(r"[^/]+?_[^/]+?_([^\W\d_]+(?: [^\W\d_]+)?)_\d{4}(?:-\d\d){5}(?:_.+|\.txt)")
_RECEIPT = re.compile(r"[^:]+: *(?P<name>.*) \((?P<login>.+)\)")
# Homework 1 [Total Pts: 100 Score] |123, in any language
_COLUMN = re.compile(
    r"(?P<title>.*) \[[^\]:]+: *(?P<up_to>[^\]\d]*)(?P<points>[\d.,]+) *(?P<display>[^\]]*)\]"
    r"( *\|\d+)?"
)
_NOT_POINTS = re.compile(r"(?i)percent|prozent|pourcent|porcent|letter|lettre|letra|text|complete")
_WAITING = (
    r"(?i)(needs (grading|marking)|in progress|ready to (grade|mark)|muss benotet werden"
    r"|in bearbeitung|en attente de (note|notation)|en cours|necesita calificación|en curso"
    r"|cijfer vereist|-*) *(\([\d.,]+\))?"
)
_COMMENT = ("feedback to learner", "feedback to user", "feedback to student")


def _pattern(tops: Collection[str]) -> re.Pattern[str]:
    """That of the download's names, with the word that most of them have before the time."""
    times = Counter(match[1] for top in tops if (match := _WORD.fullmatch(top)))
    word = next((word for word, n in times.items() if 2 * n > len(tops)), "attempt")
    return re.compile(_NAME.format(word=re.escape(word)))


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def _read_receipt(item: Item, who: str) -> Person | None:
    """Its first line has the full name and the user name."""
    try:
        with item.open() as receipt:
            match = _RECEIPT.match(receipt.readline(1000).decode("utf-8-sig", "replace"))
    except DAMAGED:
        return None
    if match and who.endswith(f"_{match['login']}"):
        return Person(match["name"], {LOGIN: match["login"]})
    return None


def _columns(table: SheetTable) -> list[Column]:
    columns: list[Column] = []
    for at, header in enumerate(table.header):
        match = _COLUMN.fullmatch(header.strip())
        if match and not match["up_to"]:  # "up to" marks a calculated column
            points = re.sub(r",(?=\d{3}\b)", "", match["points"])
            columns.append(Column(at, match["title"], [points]))
            if _NOT_POINTS.match(match["display"]):
                columns[-1].objection = f"shows {match['display']}. Set its display to Score"
        elif columns and table.titles[at] in _COMMENT:
            columns[-1].comment = at
        elif columns and table.titles[at] == "feedback format":
            columns[-1].comment_format = at
    return columns


class Blackboard(System):
    name = "Blackboard"
    gradebook = "Blackboard's column (Work Offline, with comments)"
    takes_comments = True

    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        return any(map(_pattern(tops).fullmatch, tops))

    def read(self, items: Sequence[Item], hints: NameHints, download: Download) -> list[Item]:
        pattern = _pattern({item.top for item in items})
        matches = {item: match for item in items if (match := pattern.fullmatch(item.name))}
        receipts = {
            match["who"]: person
            for item, match in matches.items()
            if not (match["file"] or item.is_link) and (person := _read_receipt(item, match["who"]))
        }
        logins = {person.id for person in receipts.values()}

        def is_known(rest: str) -> bool:
            return rest in logins or bool(
                hints.known.having(LOGIN, rest) or hints.known.teams(rest)
            )

        title = shared_prefix({match["who"] for match in matches.values()}, "_", is_known)
        with_files = {(match["who"], match["time"]) for match in matches.values() if match["file"]}
        for item, match in matches.items():
            user = match["who"].removeprefix(title)
            person = receipts.get(match["who"]) or Person(user, {LOGIN: user}, is_loose=True)
            team = "" if hints.known.having(LOGIN, user) else user
            # The receipt holds what was typed in, which is all that some attempts have.
            typed = "" if (match["who"], match["time"]) in with_files else "typed.txt"
            file = SubmittedFile(
                item, match["file"] or typed, attempt=int(match["time"].replace("-", ""))
            )
            file.time = _time(match["time"])
            download.add(Submission(match["who"], [person], team), file)
        return [item for item in items if item not in matches]

    def layout(self, table: SheetTable) -> Layout | None:
        columns = _columns(table)
        if not columns and not (table.find("username") is not None and table.find(*_COMMENT)):
            return None
        if not columns:  # a file for a new column
            comment, comment_format = table.find(*_COMMENT), table.find("feedback format")
            columns = [
                Column(at, table.header[at], comment=comment, comment_format=comment_format)
                for at in other_columns(table)
            ]
        # In any language, it starts with the last name, the first name and the user name.
        is_untitled = table.find(*KINDS[LOGIN]) is None and columns and columns[0].at > 2
        return Layout(read_people(table, {LOGIN: 2} if is_untitled else {}), columns, _WAITING)

    def import_rows(
        self, entries: Sequence[ImportRow], title: str, points: float
    ) -> list[list[Value]]:
        rows: list[list[Value]] = [["Username", title, "Feedback to Learner", "Feedback Format"]]
        return rows + [
            [entry.person.ids[LOGIN], entry.score, entry.comment, "HTML"]
            for entry in entries
            if LOGIN in entry.person.ids
        ]
