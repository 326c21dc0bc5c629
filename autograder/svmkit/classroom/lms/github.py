"""GitHub Classroom. Clones are named assignment-login or assignment-team, and a roster says who."""

import re
from collections.abc import Collection, Sequence

from svmkit.classroom.lms.system import NameHints, System, shared_prefix
from svmkit.classroom.people.identity import ANY, EMAIL, Person, words
from svmkit.classroom.people.submissions import Download, Item, Submission, SubmittedFile
from svmkit.classroom.sheets.layout import Column, Layout, other_columns, read_people
from svmkit.classroom.sheets.table import SheetTable

LOGIN, CLONE = "github", "clone"

_CLONE = re.compile(r"[\w.]+-[\w.-]+/", re.ASCII)
_NOT_A_GRADE = re.compile(r"github id|assignment \w+|.* url|student repository.*|submission .*")


def _prefix(tops: Collection[str], hints: NameHints) -> str:
    """What the clones' names start with, or "" if they are not clones."""
    names = [top[:-1] for top in tops if _CLONE.fullmatch(top)]
    if 2 * len(names) <= len(tops):
        return ""

    def is_known(rest: str) -> bool:
        people = hints.known.having(LOGIN, rest)
        return bool(people) or any(LOGIN in team[0].ids for team in hints.known.teams(rest))

    prefix = shared_prefix(names, "-", is_known)
    if prefix and any(is_known(name.removeprefix(prefix)) for name in names):
        return prefix
    return prefix if "".join(words(hints.assignment)) in "".join(words(prefix)) else ""


class GitHubClassroom(System):
    name = "GitHub Classroom"
    roster_file = "classroom_roster.csv"

    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        return bool(_prefix(tops, hints))

    def read(self, items: Sequence[Item], hints: NameHints, download: Download) -> list[Item]:
        prefix = _prefix({item.top for item in items if "/" in item.name}, hints)
        others = []
        for item in items:
            clone, is_inside, name = item.name.partition("/")
            if is_inside and clone.startswith(prefix):
                login = clone.removeprefix(prefix)
                # A login is not a name, however much it looks like one.
                person = Person(ids={LOGIN: login, CLONE: clone})
                download.add(Submission(clone, [person], team=login), SubmittedFile(item, name))
            else:
                others.append(item)
        return others

    def layout(self, table: SheetTable) -> Layout | None:
        """The roster, or any list with a column of GitHub user names."""
        login = table.find("github username", "github login", "github user", "github")
        if login is None:
            return None
        # The staff choose what the identifier is: a name, an email address or a number.
        identifier = table.find("identifier", "roster identifier")
        people = read_people(table, {LOGIN: login, ANY: identifier})
        for person in (person for person in people.values() if ANY in person.ids):
            text = person.ids[ANY]
            if "@" in text:
                person.ids.setdefault(EMAIL, text)
            if " " in text or not person.name:  # the other name is what their profile says
                person.name = text
            person.is_loose = True
        maximum = table.find("points available")
        columns = [
            Column(at, table.header[at], table.values(maximum))
            for at in other_columns(table, [login, identifier, maximum])
            if not _NOT_A_GRADE.fullmatch(table.titles[at])
        ]
        return Layout(people, columns)

    def advice(self, download: Download) -> str:
        return "Pass classroom_roster.csv with --roster, and your LMS's export with --gradebook."
