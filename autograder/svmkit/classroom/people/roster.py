"""The class: who handed in which submission, and which row of the gradebook is theirs."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from svmkit.classroom.people.identity import (
    ANY,
    Directory,
    Match,
    Person,
    differ,
    merged,
    one_line,
    plain_id,
)
from svmkit.classroom.people.submissions import Download, Submission


@dataclass(eq=False)
class RosterEntry:
    """One student of the class."""

    person: Person
    submission: Submission | None = None
    row: int | None = None  # in the gradebook
    called: str = ""  # in the download
    label: str = ""  # unique in the class, and safe as a file name and in a spreadsheet
    title: str = ""  # the best name there is, made unique
    unplaced: str = ""  # why this work is on nobody's row
    could_be: Sequence[Person] = ()  # then, whose it may be
    is_guest: bool = False  # the staff gave them work that the LMS has as another's

    @property
    def key(self) -> str:
        return self.person.id or self.person.email or self.label


def known_people(booked: Mapping[int, Person], listed: Sequence[Person]) -> list[RosterEntry]:
    """The gradebook's people, with what a roster adds to them, and then the roster's others."""
    students = {person: RosterEntry(person, row=row) for row, person in booked.items()}
    matches = Directory(students).find_all(listed)
    claims = Counter(match.people[0] for match in matches if len(match.people) == 1)
    for person, match in zip(listed, matches, strict=True):
        if len(match.people) == 1 and claims[match.people[0]] == 1:
            student = students[match.people[0]]
            student.person = merged(student.person, replace(person, is_loose=True))
        else:
            students[person] = RosterEntry(person)
    return list(students.values())


@dataclass(eq=False)
class _Claim:
    """That one person handed in a submission."""

    submission: Submission
    person: Person
    match: Match

    @property
    def name(self) -> str:
        return self.person.name or self.person.id


class Roster:
    """The `known` students with their work, and then those whom only the download has."""

    def __init__(self, known: list[RosterEntry], download: Download) -> None:
        self.students, self.download = list(known), download
        self.former: set[str] = set()  # what students who have left were called
        self._aliases: dict[str, list[RosterEntry]] = {}  # what work was called, till it was placed
        submissions = download.submissions.values()
        self._place([s for s in submissions if not s.is_stray], has_list=bool(known))
        self._place([s for s in submissions if s.is_stray], has_list=True)
        _label(self.students)
        self._index()

    def _place(self, submissions: list[Submission], has_list: bool) -> None:
        students = {student.person: student for student in self.students}
        claims = _claims(submissions, Directory(students))
        rivals = defaultdict(list)
        for claim in (claim for claim in claims if len(claim.match.people) == 1):
            rivals[claim.match.people[0]].append(claim)
        for claim in claims:
            if why := _why_unplaced(claim, rivals):
                student = RosterEntry(replace(claim.person), claim.submission, called=claim.name)
                student.unplaced, student.could_be = why if has_list else "", claim.match.people
                self.students.append(student)
            else:
                self._give(students[claim.match.people[0]], claim)

    def _give(self, student: RosterEntry, claim: _Claim) -> None:
        if student.submission:
            student.submission.doubts.append(
                f"{claim.submission.files[0].item.top} was added to the download, and is taken "
                "for their latest attempt."
            )
            _add_attempt(student.submission, claim.submission)
            return
        student.submission, student.called = claim.submission, claim.name
        if not claim.submission.is_stray:  # so that the LMS's own download changes no key
            student.person = merged(claim.person, student.person)

    def _index(self) -> None:
        self._by_person = {student.person: student for student in self.students}
        self._directory = Directory(self._by_person)
        self._by_text: dict[str, list[RosterEntry]] = defaultdict(list)
        for student in self.students:
            for text in _texts(student):
                self._by_text[text].append(student)
        self._by_text = defaultdict(list, self._aliases | self._by_text)

    @property
    def absent(self) -> list[RosterEntry]:
        """Those without work, unless some that is on nobody's row may be theirs."""
        doubted = {person for student in self.students for person in student.could_be}
        return [s for s in self.students if not s.submission and s.person not in doubted]

    def meant_by(self, text: str) -> list[list[RosterEntry]]:
        """Each student or team that the staff could mean by a name, a label or an identifier."""
        text = one_line(text)
        found = self._by_text.get(plain_id(text), [])
        people = self._directory.named(text, is_loose=False)
        if not found and not people:
            people = self._directory.named(text, is_loose=True)
        found = list(dict.fromkeys([*found, *(self._by_person[person] for person in people)]))
        teams = [[self._by_person[p] for p in team] for team in self._directory.teams(text)]
        # Only a team that handed in work together: a gradebook's groups may be for other things.
        teams = [t for t in teams if t[0].submission and len({s.submission for s in t}) == 1]
        alone = [[student] for student in found if [student] not in teams]
        # A team's name is no rival to an identifier: groups are often numbered, as students are.
        return alone if found and text.isdecimal() else alone + teams

    def handle(self, student: RosterEntry, prefers_id: bool = False) -> str:
        """A text that means this student alone. An ID goes on doing so when a namesake joins."""
        ids = student.person.ids
        texts = [student.person.email, student.person.id, student.title]
        texts.insert(2 if prefers_id else 0, student.label)
        texts += [f"{kind}:{value}" for kind, value in ids.items()]
        return next((t for t in texts if t and self.meant_by(t) == [[student]]), student.label)

    def same(self, person: Person, key: str = "") -> RosterEntry | None:
        """The student whom an earlier run, or a file that it wrote, has as `person`."""
        if not person.is_loose and self._directory.teams(person.name):
            return None  # its number may be the team's
        keyed = [s for s in self._by_text.get(plain_id(key), []) if s.key == key]
        found = [student for student in keyed if not differ(person, student.person)]
        found = found or [self._by_person[p] for p in self._directory.find(person).people]
        found = [student for student in found if not student.unplaced] or found
        return found[0] if len(found) == 1 else None

    def hand_over(self, wishes: Sequence[tuple[RosterEntry, Submission, str]]) -> None:
        """Give students the submissions that the staff say are theirs, each by some name."""
        owners = defaultdict(list)
        for student in self.students:
            owners[student.submission].append(student)
        for student, submission, name in wishes:
            if student.submission is submission:
                continue
            unplaced = [owner for owner in owners[submission] if owner.unplaced]
            if len(unplaced) > 1:  # the other members of the team are still to be placed
                unplaced = [owner for owner in unplaced if [owner] in self.meant_by(name)]
            self.students = [s for s in self.students if s not in unplaced]
            for text in (text for owner in unplaced for text in _texts(owner)):
                self._aliases.setdefault(text, []).append(student)
            if student.submission and submission.is_stray:
                _add_attempt(student.submission, submission)
                continue
            for file in student.submission.files if student.submission else []:
                self.download.skip(file.item, f"adjustments.csv gives {student.title} other work")
            student.submission, student.is_guest = submission, not unplaced
        self._index()


def _texts(student: RosterEntry) -> set[str]:
    """What a row may call a student, besides their name in another order."""
    ids = student.person.ids
    texts = [student.label, student.title, student.called, *ids.values()]
    texts += [f"{kind}:{value}" for kind, value in ids.items()]
    return {plain_id(text) for text in texts if text}


def _claims(submissions: list[Submission], known: Directory) -> list[_Claim]:
    pairs = [(submission, person) for submission in submissions for person in submission.people]
    matches = known.find_all([person for _, person in pairs])
    claims = []
    for (submission, person), match in zip(pairs, matches, strict=True):
        teams = known.teams(submission.team)
        # Under Canvas, a team's work has one member's ID, which tells two such teams apart.
        fitting = [team for team in teams if set(match.people) <= set(team)]
        if len(fitting) == 1 and not (match.people and ANY in person.ids):
            claims += [_Claim(submission, p, Match([p], {"team"})) for p in fitting[0]]
        else:
            people = [*match.people, *(member for team in teams for member in team)]
            claims.append(
                _Claim(submission, person, Match(list(dict.fromkeys(people)), match.kinds))
            )
    return claims


def _why_unplaced(claim: _Claim, rivals: Mapping[Person, list[_Claim]]) -> str:
    people = claim.match.people
    if not people:
        return "no row fits"
    if len(people) > 1:
        ids = ", ".join(filter(None, (person.id or person.email for person in people[:5])))
        return f"{len(people)} rows fit" + (f" ({ids})" if ids else "")
    others = [other for other in rivals[people[0]] if other is not claim]
    # A match on an identifier beats one on the name.
    if any(other.match.kinds or not claim.match.kinds for other in others):
        return "another submission fits the same row"
    return ""


def _add_attempt(submission: Submission, stray: Submission) -> None:
    attempt = 1 + max((file.attempt for file in submission.files), default=0)
    submission.files += [replace(file, attempt=attempt) for file in stray.files]


def _safe(text: str) -> str:
    text = re.sub(r'[\\/:*?"<>|]', "_", one_line(text)).encode()[:100].decode(errors="ignore")
    text = text.lstrip(" .=+-@").rstrip(" .") or "student"
    return f"{text}_" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", text) else text


def _label(students: list[RosterEntry]) -> None:
    labels = [_safe(s.called or s.person.name or s.person.id or s.person.email) for s in students]
    titles = [s.person.name or label for s, label in zip(students, labels, strict=True)]
    unique = zip(_unique(labels, students), _unique(titles, students), strict=True)
    for student, (label, title) in zip(students, unique, strict=True):
        student.label, student.title = label, title


def _unique(names: list[str], students: list[RosterEntry]) -> list[str]:
    """A name that several have gets the student's ID, and if that is not enough, a number."""
    shared, taken, unique = Counter(name.casefold() for name in names), Counter[str](), []
    for name, student in zip(names, students, strict=True):
        if shared[name.casefold()] > 1:
            own = student.person.id or student.person.email
            name += f" ({_safe(own)})" if own else f" ({'file' if student.unplaced else 'row'})"
        while taken[name.casefold()]:
            taken[name.casefold()] += 1
            name = f"{name} ({taken[name.casefold()]})"
        taken[name.casefold()] = 1
        unique.append(name)
    return unique
