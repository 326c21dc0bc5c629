"""Whom each row of adjustments.csv is about, and which of their rows count."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.people.identity import plain_id
from svmkit.classroom.people.roster import Roster, RosterEntry
from svmkit.classroom.people.submissions import Submission, SubmittedFile
from svmkit.classroom.sheets.files import spelled
from svmkit.model.errors import CourseError
from svmkit.model.show import clean


def whom(row: Adjustment, roster: Roster) -> list[RosterEntry]:
    """The student whom a row names, or the members of its team. Nobody, if they have left."""
    meant = roster.meant_by(row.student)
    if not meant and plain_id(row.student) in roster.former:
        return []
    if not meant:
        raise row.fault(
            f"{row.student!r} is nobody in this class. Give an ID, email or name from grades.csv."
        )
    if len(meant) > 1:
        handles = " or ".join(repr(roster.handle(students[0])) for students in meant[:5])
        raise row.fault(f"{row.student!r} could be {handles}. Write one of those.")
    return meant[0]


def hand_over_files(rows: Sequence[Adjustment], roster: Roster) -> None:
    """Carry out the `file` column: whose work a file is, and which of their files counts."""
    owners = {student.submission: student for student in roster.students if student.submission}
    wishes = []
    for row in (row for row in rows if row.file):
        for student in whom(row, roster):
            submission, files = _work(row, student, owners, roster)
            wishes.append((student, submission, row.file))
            for file in files:
                file.is_chosen = True
    roster.hand_over(wishes)


def _work(
    row: Adjustment, student: RosterEntry, owners: Mapping[Submission, RosterEntry], roster: Roster
) -> tuple[Submission, list[SubmittedFile]]:
    """The submission that a row's `file` names, and the files in it if it names only some."""
    wanted = plain_id(row.file.replace("\\", "/")).strip("/")

    def named(submission: Submission) -> list[SubmittedFile]:
        paths = [(file, plain_id(file.item.name)) for file in submission.files]
        found = [f for f, path in paths if path == wanted or path.startswith(f"{wanted}/")]
        if submission is student.submission:
            found += [file for file in submission.files if plain_id(file.name) == wanted]
        return found

    found = [(submission, files) for submission in owners if (files := named(submission))]
    if not found:
        meant = [s.submission for students in roster.meant_by(row.file) for s in students]
        found = [(submission, []) for submission in dict.fromkeys(meant) if submission]
    found = [pair for pair in found if pair[0] is student.submission and pair[1]] or found
    if len(found) != 1:
        raise row.fault(
            f"{row.file!r}, under file, is {'in several submissions' if found else 'no file'} in "
            "the download. If it is the end of a reason, put that in quotation marks."
        )
    submission, files = found[0]
    return submission, files if len(files) < len(submission.files) else []


def by_student(rows: Sequence[Adjustment], roster: Roster) -> dict[RosterEntry, list[Adjustment]]:
    """Each student's rows, also those that another replaces."""
    theirs: dict[RosterEntry, list[Adjustment]] = {student: [] for student in roster.students}
    for row in rows:
        for student in whom(row, roster):
            theirs[student].append(row)
    return theirs


def counting(
    theirs: Mapping[RosterEntry, list[Adjustment]],
) -> dict[RosterEntry, list[Adjustment]]:
    """The rows that no other replaces. Raises `CourseError`, with every two that disagree."""
    disagreements = [
        _disagreement(student, *(left or rivals)[:2])
        for student, rows in theirs.items()
        for rivals in _rivals(rows)
        if len(left := not_replaced(rivals)) != 1
    ]
    if disagreements:
        raise CourseError(
            "Nothing was changed, because some rows disagree. For each two, open the file of the "
            "row that is to count, and write the other row's set under replaces. Or delete the "
            "other row.",
            *disagreements,
        )
    return {student: standing(rows) for student, rows in theirs.items()}


def standing(rows: Sequence[Adjustment]) -> list[Adjustment]:
    """One student's rows, without those that another replaces."""
    left = {id(row) for rivals in _rivals(rows) for row in not_replaced(rivals)}
    return [row for row in rows if row.set is None or id(row) in left]


def _rivals(rows: Sequence[Adjustment]) -> list[list[Adjustment]]:
    """The rows that have a `set`, grouped by what they set."""
    sets = defaultdict(list)
    for row in rows:
        if row.set is not None:
            sets[row.question].append(row)
    return list(sets.values())


def not_replaced(rivals: Sequence[Adjustment]) -> list[Adjustment]:
    """Of rows that set one thing, those that are left when each `replaces` has taken one away."""
    left = list(rivals)
    for row in rivals:
        if row.replaces is not None:
            fitting = [r for r in left if r.set == row.replaces and r is not row]
            old = min(fitting, key=lambda r: r.marked_at, default=None)
            left = [r for r in left if r is not old]
    return left


def _disagreement(student: RosterEntry, first: Adjustment, second: Adjustment) -> str:
    what = f"question {first.question}" if first.question else "the total"
    other = f"line {first.line}" if first.source == second.source else f"{first.where},"
    new, old = (
        f"{spelled(row.set)!r}" + (f" ({row.reason[:100]})" if row.reason else "")
        for row in (second, first)
    )
    return clean(
        f"{second.where}: it sets {what} of {student.title} to {new}, and {other} sets it to {old}."
    )
