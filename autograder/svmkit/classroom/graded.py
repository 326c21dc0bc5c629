"""A graded class."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.grades import Grade
from svmkit.classroom.decisions.seen import Review, Shown
from svmkit.classroom.findings import Findings
from svmkit.classroom.people.roster import RosterEntry
from svmkit.classroom.run_state import StudentState
from svmkit.classroom.sheets.files import Value
from svmkit.course.assignment import Assignment
from svmkit.model.spec import Spec

PUBLISHED = "The code is the published solution, but for names and comments."

Items = list[tuple[list[RosterEntry], str]]  # about whom, and what


@dataclass(eq=False)
class GradedStudent:
    """One student's line of the results."""

    student: RosterEntry
    record: StudentState  # as the last run left it
    adjustments: list[Adjustment]  # those that count
    findings: Findings
    grade: Grade
    comment: str = ""
    has_reply: bool = False  # in feedback.zip
    is_new: bool = True
    copy: str = ""  # the look that says whose code it shares
    kept: Value = None  # a score in the gradebook that svmkit never gave
    review: Review = field(init=False)  # see `review_decisions`
    all_looks: list[str] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)  # those that the staff have not settled

    @property
    def is_late(self) -> bool:
        """By the policy or, where that does not apply, as the LMS says."""
        lateness = self.grade.lateness
        return bool(lateness.days) if lateness else self.findings.is_late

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
    """A file that the terminal points to."""

    what: str
    file: str  # "" if there is none, and the notes say why
    notes: Sequence[str] = ()


@dataclass
class GradedClass:
    """What a run comes to."""

    assignment: Assignment
    system: str
    rows: list[GradedStudent]
    notices: list[Notice] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    absent: list[RosterEntry] = field(default_factory=list)  # with no work and no decision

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
    """Give a look to each student whose code another has."""
    for rows in graded.copies:
        text = f"{len(rows)} students have the same code, but for names and comments."
        for row in rows:
            row.copy = PUBLISHED if row.findings.is_published else text


def review_decisions(row: GradedStudent, spec: Spec) -> None:
    """Add a look where the work has changed since a decision, and settle those that were seen."""
    own = row.findings.looks + ([row.copy] if row.copy else [])
    now = Shown(row.findings.work, own)
    row.review = Review(row.adjustments, row.record.seen, row.record.last, now)
    row.all_looks = own + row.review.looks(spec)
    row.looks = [look for look in row.all_looks if look not in row.review.settled()]
    row.kept = row.record.last.kept
