"""Brightspace. Its download has "userid-folderid - Name - date", then " - file" or "/file".

That user ID is in no gradebook, so students are found by name, unless a number stands before it.
"""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

from svmkit.classroom.lms.system import NameHints, System
from svmkit.classroom.people.identity import LOGIN, NUMBER, Directory, Person, words
from svmkit.classroom.people.submissions import Download, Item, Submission, SubmittedFile
from svmkit.classroom.sheets.layout import Column, Layout, other_columns, read_people
from svmkit.classroom.sheets.table import SheetTable

USER = "brightspace"

_NAME = re.compile(
    r"(?P<folder>(?P<id>\d+)-\d+ - (?P<who>[^/]+?) ?- "
    r"(?P<date>(?:(?!- )[^/])*?\b20\d\d\b(?:(?! - )[^/])*)(?: - |/))(?P<file>.*)"
)
# HW1 Points Grade <Numeric MaxPoints:10 Weight:5>, in any language
_COLUMN = re.compile(r"(?P<title>.*?)( Points Grade)? *<[^:>]+: *(?P<points>[\d.,]+)[^>]*>")
_TIME = re.compile(r"(?P<hour>\d{1,2})(?: ?h ?| )?(?P<minute>\d\d)(?: ?(?P<half>[ap]) ?m)?$")
# How each month starts in English, French, Spanish, Portuguese, German and Dutch.
_MONTHS = ["jan|ene", "feb|fev", "mar|mrt|maa", "apr|avr|abr", "may|mai|mei", "jun|juin"]
_MONTHS += ["jul|juil", "aug|aou|ago", "sep|set", "oct|okt|out", "nov", "dec|dic|dez"]


def _time(date: str) -> datetime | None:
    """The time in "Jan 2, 2027 905 AM" or "2 janv. 2027 9 h 05"."""
    text = " ".join(words(date))
    dated = re.fullmatch(r"(?P<day>.*?)\b(?P<year>20\d\d) (?P<rest>.*)", text)
    time = dated and _TIME.search(dated["rest"])
    if not (dated and time):
        return None
    months = [n for n, start in enumerate(_MONTHS, 1) if re.search(rf"\b({start})", dated["day"])]
    days = re.findall(r"\d+", dated["day"])
    if len(months) != 1 or len(days) != 1:
        return None
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] == "p" else 0)
    try:
        return datetime(int(dated["year"]), months[0], int(days[0]), hour, int(time["minute"]))
    except (ValueError, OverflowError):
        return None


def _person(who: str, user: str, known: Directory) -> Person:
    """Some sites put the student number or the login first, as others do the team's name."""
    first, _, name = who.partition(" - ")
    if name and known.having(LOGIN, first):
        return Person(name, {LOGIN: first, USER: user})
    is_a_number = known.having(NUMBER, first) or re.fullmatch(r"\S*\d{4}\S*", first)
    if name and is_a_number and not known.teams(first):
        return Person(name, {NUMBER: first, USER: user})
    return Person(who, {USER: user})


class Brightspace(System):
    name = "Brightspace"
    gradebook = "Brightspace's grades, with first and last names,"
    upload = "On the assignment's list of submissions, choose Add Feedback Files."

    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        return any(map(_NAME.fullmatch, tops))

    def read(self, items: Sequence[Item], hints: NameHints, download: Download) -> list[Item]:
        matches = {item: match for item in items if (match := _NAME.fullmatch(item.name))}
        dates: dict[Submission, set[str]] = {}
        for item, match in matches.items():
            team = match["who"].partition(" - ")[0]  # the member who handed it in may follow
            person = _person(match["who"], match["id"], hints.known)
            new = Submission(match["id"], [person], "" if person.id == team else team)
            time = _time(match["date"])
            attempt = int(f"{time:%Y%m%d%H%M}") if time else 0
            reply = f"{match['folder']}feedback.html"
            file = SubmittedFile(item, match["file"], attempt=attempt, time=time, reply=reply)
            dates.setdefault(download.add(new, file), set()).add(match["date"])
        for submission, its in dates.items():
            if len(its) > 1 and not all(map(_time, its)):
                submission.doubts.append(
                    f"Which attempt is the latest is not clear from {' and '.join(sorted(its))}."
                )
        return [item for item in items if item not in matches and item.name != "index.html"]

    def layout(self, table: SheetTable) -> Layout | None:
        columns = []
        for at, header in enumerate(table.header):
            if match := _COLUMN.fullmatch(header.strip()):
                columns.append(Column(at, match["title"], [match["points"]]))
            elif table.titles[at].endswith(" points grade"):
                columns.append(Column(at, header.strip()[: -len(" points grade")], [], True))
        if not columns and "end of line indicator" not in table.titles:
            return None
        # Each category of groups has a column under its own name, before the grades.
        teams = [at for at in other_columns(table) if at < (columns[0].at if columns else -1)]
        return Layout(read_people(table, teams=teams), columns, takes_text=False)
