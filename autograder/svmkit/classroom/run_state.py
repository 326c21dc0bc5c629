"""What one run keeps for the next, in .svmkit/scores.json."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from svmkit.classroom.decisions.seen import WHOLE, Shown, Work
from svmkit.classroom.lms.listing import STATE
from svmkit.classroom.people.identity import Person, called
from svmkit.classroom.people.roster import Roster, RosterEntry
from svmkit.classroom.sheets.files import Value, same_score
from svmkit.model.errors import CourseError
from svmkit.model.storage import write_whole

FORMAT = 3
UNSCALED = 0.0  # what a score is out of, if it may have been written as it stands on any scale

_DAMAGED = (OSError, ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError)


@dataclass
class StudentState:
    """What is known of one student from earlier runs."""

    key: str
    label: str
    person: Person
    total: float | str | None = None
    has_work: bool = False
    digest: str = ""  # the name of their saved result
    given: list[tuple[float, float]] = field(default_factory=list)  # every score, and out of what
    comments: list[str] = field(default_factory=list)  # a digest of each that was given
    last: Shown = field(default_factory=Shown)
    seen: dict[str, Shown] = field(default_factory=dict)  # by row; see decisions/seen.py
    texts: list[str] = field(default_factory=list)  # that were given in place of a score

    def note(self, value: Value, out_of: float) -> None:
        """Remember that svmkit gave this."""
        if isinstance(value, float) and (value, out_of) not in self.given:
            self.given.append((value, out_of))
        if isinstance(value, str) and value and value not in self.texts:
            self.texts.append(value)

    def was_given(self, value: Value, out_of: float | None) -> bool:
        """Whether a cell holds a score of svmkit's, also one that was imported without scaling."""
        is_above = isinstance(value, float) and out_of is not None and value > out_of
        return value in self.texts or any(
            same_score(value, out_of, score, points) or (is_above and value == score)
            for score, points in self.given
        )


@dataclass
class ClassState:
    """What is known of the class from earlier runs."""

    assignment: str
    format: int = FORMAT
    bundled: bool = True  # the course was
    course: str = ""
    seed: str = ""  # a digest of it
    column: str = ""  # of the gradebook
    out_of: float | None = None
    adjustments: int = 0  # rows
    added: list[str] = field(default_factory=list)  # a key for each row that --add has taken in
    records: list[StudentState] = field(default_factory=list)
    gradebook: list[Person] = field(default_factory=list)  # for a run that is given none
    roster: list[Person] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        write_whole(folder / STATE / "scores.json", msgspec.json.encode(self))

    def recognise(self, roster: Roster) -> dict[RosterEntry, StudentState]:
        """The record of each student who has one."""
        found: dict[RosterEntry, StudentState] = {}
        for record in sorted(self.records, key=lambda record: not record.has_work):
            if student := roster.same(record.person, record.key):
                found.setdefault(student, record)
        return found


def read_state(folder: Path, points: float) -> ClassState | None:
    """The state in a graded folder of any format. None if there is none, or it is damaged."""
    try:
        data = json.loads((folder / STATE / "scores.json").read_bytes())
        if data["format"] > FORMAT:
            raise CourseError(f"{folder} was written by a newer svmkit. Upgrade this one.")
        state = msgspec.convert(data, ClassState, str_keys=True)
        if state.format == 1:
            state.records = [_from_a_score(k, float(s), points) for k, s in data["scores"].items()]
        if state.format == 2:
            for record, old in zip(state.records, data["records"], strict=True):
                _migrate_from_2(record, old, folder)
    except _DAMAGED:
        return None
    state.format = FORMAT
    return state


def _from_a_score(key: str, score: float, points: float) -> StudentState:
    given = [(score, points), (score, UNSCALED)]
    return StudentState(key, key, called(key), score, True, given=given)


def _migrate_from_2(record: StudentState, old: dict[str, Any], folder: Path) -> None:
    """Format 2 has what was shown of a student once, and not for each of their rows."""
    scores = question_scores(folder, record.label)
    work = {number: Work(score) for number, score in scores.items()}
    if scores:
        work[WHOLE] = Work(round(sum(scores.values()), 2))
    work |= {int(number): Work(digest=f"a{its[:10]}") for number, its in old["answers"].items()}
    record.last = Shown(work, old["settled" if old["settling"] else "looks"], old["kept"])
    record.note(record.total if isinstance(record.total, str) else None, UNSCALED)


def question_scores(folder: Path, label: str) -> dict[int, float]:
    """The score of each question in a student's results.json, if that can be read."""
    scores: dict[int, float] = defaultdict(float)
    try:
        for test in json.loads((folder / "students" / label / "results.json").read_bytes())[
            "tests"
        ]:
            if "number" in test:
                scores[int(test["number"].partition(".")[0])] += test["score"]
    except _DAMAGED:
        return {}
    return {number: round(score, 2) for number, score in scores.items()}


def rebuild_state(folder: Path, points: float) -> ClassState | None:
    """As much as the students' own results say. None if there are none."""
    state = None
    for path in sorted(folder.glob("students/*/results.json")):
        try:
            results = json.loads(path.read_bytes())
            record = _from_a_score(path.parent.name, float(results["score"]), points)
            state = state or ClassState(str(results["extra_data"]["assignment"]))
        except _DAMAGED:
            continue  # or it has no score
        state.records.append(record)
    return state
