"""Canvas. Its download is flat: name[_LATE]_userid_attachmentid_filename."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from svmkit.classroom.lms.system import ImportRow, NameHints, System
from svmkit.classroom.people.identity import NUMBER, Directory, Person, names_agree
from svmkit.classroom.people.submissions import Download, Item, Submission, SubmittedFile
from svmkit.classroom.sheets.files import Value
from svmkit.classroom.sheets.layout import Column, Layout, other_columns, points_rows, read_people
from svmkit.classroom.sheets.table import SheetTable
from svmkit.model.limits import MAX_FILE
from svmkit.upload.files import DAMAGED

USER, ANONYMOUS = "canvas", "anonymous"

_FILE = r"(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)"
_NAMED = re.compile(rf"(?P<late>(?i:late)_)?(?P<id>\d+)_{_FILE}")
_ANONYMOUS = re.compile(rf"(?P<late>(?i:late)_)?anon_(?P<id>[^\W_]+)_{_FILE}")
_REPEAT = re.compile(r"-\d+(?=\.py$)")  # what Canvas adds to a name that it has seen before
_ASSIGNMENT = re.compile(r"(.*?) *\(\d+\)")
_TOTAL = re.compile(r"\b((current|final) (score|points|grade)|override (score|grade|status))\b")


@dataclass
class _Name:
    """One way to read the name of a file."""

    who: str
    kind: str
    id: str
    is_late: bool
    upload: int  # 0 for a text entry or a link
    file: str

    @classmethod
    def of(cls, who: str, kind: str, match: re.Match[str]) -> "_Name":
        file = match["file"] or match[0].rpartition("_")[2]
        return cls(who, kind, match["id"], bool(match["late"]), int(match["upload"] or 0), file)

    @property
    def reply(self) -> str:
        """Canvas reads only the two numbers, and skips a name whose last part starts with link."""
        start = "anon" if self.kind == ANONYMOUS else "feedback"
        file = re.sub(r"(^|_)link", r"\1Link", self.file)
        return f"{start}_{self.id}_{self.upload}_{file}" if self.upload else ""


def _readings(name: str) -> list[_Name]:
    """There are several if a team's name ends in a number, or the file's starts with one."""
    if "/" in name:
        return []
    if match := _ANONYMOUS.fullmatch(name):
        return [_Name.of("", ANONYMOUS, match)]
    found = []
    for start in [0, *(underscore.end() for underscore in re.finditer("_", name))]:
        if match := _NAMED.fullmatch(name, start):
            found.append(_Name.of(name[:start].rstrip("_"), USER, match))
        if found and (not match or match["late"]):
            break
    return found


def _read_names(names: Iterable[str], known: Directory) -> dict[str, _Name]:
    """The likeliest reading of each name that has one."""
    readings = {name: found for name in names if (found := _readings(name))}
    unclear = {(first.who, first.id) for first, *others in readings.values() if others}
    starts = Counter(who for who, _ in unclear)

    def rank(name: _Name) -> tuple[bool, ...]:
        people = known.having(USER, name.id)
        fits = any(names_agree(name.who, n) for p in people for n in (p.name, *p.teams))
        is_cut_short = starts[name.who] > 1 or name.who in ("", "team", "group")
        return fits, bool(people), not is_cut_short

    return {name: max(found, key=rank) for name, found in readings.items()}


def _restore_modules(files: list[SubmittedFile]) -> None:
    """Give the newest of tools.py, tools-1.py, ... the name by which it is imported."""
    versions = defaultdict(list)
    for file in sorted(files, key=lambda file: file.upload):
        versions[_REPEAT.sub("", file.name)].append(file)
    for name, (*older, newest) in versions.items():
        newest.name = name
        for file in (file for file in older if file.name == name):
            stem, dot, suffix = name.rpartition(".")
            file.name = f"{stem} (upload {file.upload}){dot}{suffix}"


def _join_teams(download: Download) -> None:
    """Where a team is graded individually, each member has its files, under the same numbers."""
    holders = defaultdict(list)
    for submission in download.submissions.values():
        for file in (file for file in submission.files if file.upload):
            holders[file.upload, file.name].append((submission, file))
    for (first, own), *others in holders.values():
        for submission, file in others:
            is_open = all(s.key in download.submissions for s in (first, submission))
            if not (is_open and submission is not first and _are_the_same(own, file)):
                continue
            if {f.upload for f in first.files} == {f.upload for f in submission.files}:
                first.people += download.submissions.pop(submission.key).people
                first.team, first.has_one_grade = "", False
            else:
                first.may_be_a_team = submission.may_be_a_team = True


def _are_the_same(one: SubmittedFile, other: SubmittedFile) -> bool:
    try:
        with one.item.open() as ours, other.item.open() as theirs:
            return ours.read(MAX_FILE) == theirs.read(MAX_FILE)
    except DAMAGED:
        return False  # grading them says so


class Canvas(System):
    name = "Canvas"
    gradebook = "Canvas's gradebook"
    upload = "On the assignment's page, choose Re-Upload Submissions."
    late_advice = "Canvas applies its own policy, which is among the gradebook's settings."
    team_advice = (
        "Before you import, edit the assignment in Canvas, and tick Assign Grades to Each Student "
        "Individually. Otherwise every member gets the last of these scores."
    )

    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        names = _read_names(tops, hints.known).values()
        # Not so in a_2027_05_hw.py and b_2027_06_hw.py, where two people share the number.
        are_ids = len({(name.id, name.who) for name in names}) == len({name.id for name in names})
        return bool(names) and 2 * len(names) >= len(tops) and are_ids

    def read(self, items: Sequence[Item], hints: NameHints, download: Download) -> list[Item]:
        names = _read_names((item.name for item in items), hints.known)
        for item, name in ((item, names[item.name]) for item in items if item.name in names):
            person = Person(name.who or name.id, {name.kind: name.id}, is_loose=True)
            file = SubmittedFile(
                item, name.file, upload=name.upload, is_late=name.is_late, reply=name.reply
            )
            download.add(Submission(name.id, [person], name.who, has_one_grade=True), file)
        _join_teams(download)
        for submission in download.submissions.values():
            _restore_modules(submission.files)
            self._doubt_a_team(submission, hints.known)
        return [item for item in items if item.name not in names]

    def _doubt_a_team(self, submission: Submission, known: Directory) -> None:
        """A team's work comes under the team's name and one member's ID."""
        submission.is_unconfirmed = not known.having(USER, submission.key)
        for person in known.having(USER, submission.key):
            name = submission.team
            if name and person.name and not (names_agree(name, person.name) or known.teams(name)):
                submission.may_be_a_team = True
                submission.doubts.append(
                    f"It is this student's by its ID, but is named {name!r}. If that is a team, "
                    "pass the groups' CSV with --roster, so that every member gets the grade."
                )

    def layout(self, table: SheetTable) -> Layout | None:
        if "canvas user id" in table.titles:  # the export of a group set
            own = {USER: table.find("canvas user id"), NUMBER: table.find("user id")}
            return Layout(read_people(table, own), [])
        if "id" not in table.titles:
            return None
        people = read_people(table, {USER: table.find("id")})
        points = points_rows(table, people)
        is_export = table.find("sis user id", "sis login id") is not None
        has_ids = any(_ASSIGNMENT.fullmatch(title.strip()) for title in table.header)
        is_trimmed = "student" in table.titles and (points or has_ids or "section" in table.titles)
        if not (is_export or is_trimmed):
            return None
        columns = []
        for at in (at for at in other_columns(table) if not _TOTAL.search(table.titles[at])):
            match = _ASSIGNMENT.fullmatch(table.header[at].strip())
            title = match[1] if match else table.header[at]
            out_of = [table.cell(row, at) for row in points]
            columns.append(Column(at, title, out_of, needs_out_of=is_export and bool(match)))
        return Layout(people, columns)

    def import_rows(
        self, entries: Sequence[ImportRow], title: str, points: float
    ) -> list[list[Value]]:
        rows: list[list[Value]] = [
            [entry.person.name, entry.person.ids[USER], "", "", "", entry.score]
            for entry in entries
            if USER in entry.person.ids
        ]
        # Canvas puts a column into any assignment with just its title, whatever that is out of.
        title = f"{title} (svmkit, out of {points:g})"
        header: list[Value] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]
        return [header, ["Points Possible", "", "", "", "", points], *rows] if rows else []

    def advice(self, download: Download) -> str:
        if any(ANONYMOUS in s.people[0].ids for s in download.submissions.values()):
            return (
                "The download is anonymous, and Canvas imports no grades until they are posted. "
                "Enter them in SpeedGrader, or post, download again, and grade into a new --out."
            )
        return super().advice(download)
