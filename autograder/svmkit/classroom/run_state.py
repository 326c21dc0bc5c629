"""What one run remembers for the next, in .svmkit/scores.json."""

import contextlib
import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from svmkit.classroom.lms.listing import STATE
from svmkit.classroom.people.identity import Person, called
from svmkit.classroom.people.roster import Roster, RosterEntry
from svmkit.classroom.sheets.files import Value, spelled
from svmkit.model.errors import CourseError
from svmkit.model.storage import write_whole

FORMAT = 2
UNSCALED = 0.0  # what a score is out of, if it may have been written as it stands on any scale


def same_score(one: Value, one_of: float | None, other: Value, other_of: float | None) -> bool:
    """Whether `other`, on the scale of `one` and rounded as gradebooks do, is `one`."""
    if isinstance(one, float) and isinstance(other, float):
        scaled = other * one_of / other_of if one_of and other_of else other
        return abs(one - scaled) < 0.00501
    return spelled(one) == spelled(other)


@dataclass
class StudentState:
    """One student's."""

    key: str
    label: str
    person: Person
    total: float | str | None = None
    has_work: bool = False
    digest: str = ""
    given: list[tuple[float, float]] = field(default_factory=list)  # every score, and out of what
    column: str = ""  # the gradebook's, in which their grade was last entered
    kept: float | str | None = None  # what stood there instead, and was shown to the staff
    comments: list[str] = field(default_factory=list)  # a digest of each that was given
    looks: list[str] = field(default_factory=list)
    settled: list[str] = field(default_factory=list)  # looks
    settling: int = 0  # how many rows of adjustments.csv settled them
    answers: dict[int, str] = field(default_factory=dict)  # digests of those that the staff read
    marks: dict[int, float] = field(default_factory=dict)  # that they gave to those

    def note(self, value: Value, out_of: float) -> None:
        if isinstance(value, float) and (value, out_of) not in self.given:
            self.given.append((value, out_of))

    def was_given(self, value: Value, out_of: float | None) -> bool:
        """Whether a cell holds a score of svmkit's, also one that was imported without scaling."""
        is_above = isinstance(value, float) and out_of is not None and value > out_of
        return any(
            same_score(value, out_of, score, points) or (is_above and value == score)
            for score, points in self.given
        )


@dataclass
class ClassState:
    assignment: str
    format: int = FORMAT
    bundled: bool = True  # the course was
    course: str = ""
    seed: str = ""  # a digest of it
    column: str = ""
    out_of: float | None = None
    adjustments: int = 0  # rows
    records: list[StudentState] = field(default_factory=list)
    gradebook: list[Person] = field(default_factory=list)  # for a run that is given none
    roster: list[Person] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)  # all that format 1 has, by key

    def save(self, folder: Path) -> None:
        write_whole(folder / STATE / "scores.json", msgspec.json.encode(self))

    def recognise(self, roster: Roster) -> dict[RosterEntry, StudentState]:
        """The record of each student who has one."""
        found: dict[RosterEntry, StudentState] = {}
        for record in sorted(self.records, key=lambda record: not record.has_work):
            if student := roster.same(record.person, record.key):
                found.setdefault(student, record)
        return found


def _old_record(key: str, score: float, points: float) -> StudentState:
    return StudentState(
        key, key, called(key), score, True, given=[(score, points), (score, UNSCALED)]
    )


def recall(folder: Path, points: float) -> ClassState | None:
    """None if there is none, or it is damaged."""
    try:
        data = json.loads((folder / STATE / "scores.json").read_bytes())
        if data["format"] > FORMAT:
            raise CourseError(f"{folder} was written by a newer svmkit. Upgrade this one.")
        state = msgspec.convert(data, ClassState, str_keys=True)
    except (OSError, ValueError, LookupError, TypeError, msgspec.ValidationError):
        return None
    state.records += [_old_record(key, score, points) for key, score in state.scores.items()]
    state.format, state.scores = FORMAT, {}
    return state


def rebuild(folder: Path, points: float) -> ClassState | None:
    """As much as the students' own results say. None if there are none."""
    state = None
    for path in sorted(folder.glob("students/*/results.json")):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            results = json.loads(path.read_bytes())
            record = _old_record(path.parent.name, float(results["score"]), points)
            state = state or ClassState(str(results["extra_data"]["assignment"]))
            state.records.append(record)
    return state
