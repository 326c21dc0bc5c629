"""A graded class."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.grades import Grade, settles
from svmkit.classroom.findings import Findings
from svmkit.classroom.people.roster import RosterEntry
from svmkit.classroom.run_state import StudentState
from svmkit.course.assignment import Assignment

PUBLISHED = "The code is the published solution, but for names and comments."

Items = list[tuple[list[RosterEntry], str]]  # about whom, and what


@dataclass(eq=False)
class GradedStudent:
    student: RosterEntry
    record: StudentState  # as the last run left it
    adjustments: list[Adjustment]
    findings: Findings
    grade: Grade
    comment: str = ""
    has_reply: bool = False  # in feedback.zip
    is_new: bool = True
    copy: str = ""  # the look that says whose code it shares
    rewritten: list[str] = field(default_factory=list)  # the looks at answers that have changed

    @property
    def all_looks(self) -> list[str]:
        return self.findings.looks + self.rewritten + ([self.copy] if self.copy else [])

    @property
    def looks(self) -> list[str]:
        """Those that the staff have not settled."""
        return [look for look in self.all_looks if look not in self.record.settled]

    @property
    def is_ungraded(self) -> bool:
        return bool(self.student.submission) and self.status == "ungraded"

    @property
    def status(self) -> str:
        if self.grade.unmarked:
            return "unmarked"
        return "ungraded" if self.grade.total is None else "look" if self.looks else "graded"


@dataclass
class Notice:
    """A list for the terminal and the report."""

    title: str
    items: Items
    advice: str = ""
    is_urgent: bool = False
    heading: str = ""  # in the report, if it is not the title

    @classmethod
    def of(cls, title: str, texts: Iterable[str], advice: str = "") -> "Notice":
        """One whose items lead to no student's page. It is urgent if there is something to do."""
        return cls(title, [([], text) for text in texts], advice, is_urgent=bool(advice))


class Output(NamedTuple):
    what: str
    file: str  # "" if there is none, and the notes say why
    notes: Sequence[str] = ()


@dataclass
class GradedClass:
    assignment: Assignment
    system: str
    rows: list[GradedStudent]
    notices: list[Notice] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)

    @property
    def scores(self) -> list[float]:
        return [row.grade.score for row in self.rows if isinstance(row.grade.score, float)]

    @property
    def ungraded(self) -> list[GradedStudent]:
        return [row for row in self.rows if row.is_ungraded]

    @property
    def copies(self) -> list[list[GradedStudent]]:
        """Those who handed in the same code. A team that handed it in once has not copied it."""
        groups = defaultdict(list)
        for row in (row for row in self.rows if row.findings.fingerprint):
            groups[PUBLISHED if row.findings.is_published else row.findings.fingerprint].append(row)
        return [
            rows
            for key, rows in groups.items()
            if key == PUBLISHED or len({row.student.submission for row in rows}) > 1
        ]


def flag_copies(graded: GradedClass) -> None:
    for rows in graded.copies:
        text = f"{len(rows)} students have the same code, but for names and comments."
        for row in rows:
            row.copy = PUBLISHED if row.findings.is_published else text


def settle_looks(row: GradedStudent) -> None:
    """A new row of the staff's settles the looks that they have seen, and none that come later."""
    record = row.record
    settling = [adjustment for adjustment in row.adjustments if settles(adjustment)]
    if not settling:
        record.settled = []
    elif len(settling) > record.settling:
        is_unseen = not record.digest  # there was no earlier run, or it is forgotten
        follows_from_it = any(adjustment.file for adjustment in settling)
        record.settled = record.looks + (row.all_looks if is_unseen or follows_from_it else [])
    record.settling, record.looks = len(settling), row.all_looks
