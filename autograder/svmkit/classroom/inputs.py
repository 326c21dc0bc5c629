"""Everything that a run reads, and can refuse, before any grading."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svmkit.classroom import lms
from svmkit.classroom.decisions import adjustments
from svmkit.classroom.decisions.adjustments import (
    Adjustment,
    append_rows,
    read_adjustments,
    refuse_other_formats,
)
from svmkit.classroom.decisions.assign import by_student, counting, hand_over_files, whom
from svmkit.classroom.decisions.merge import merge
from svmkit.classroom.edited_sheets import SavedScores, refuse_edited_sheets
from svmkit.classroom.graded import Notice
from svmkit.classroom.lms.listing import list_items
from svmkit.classroom.lms.system import NameHints
from svmkit.classroom.out_folder import OURS, SHEETS, OutFolder, digest
from svmkit.classroom.people.identity import Directory, Person, plain_id
from svmkit.classroom.people.roster import Roster, RosterEntry, known_people
from svmkit.classroom.people.submissions import Item
from svmkit.classroom.run_state import ClassState, read_state, rebuild_state
from svmkit.classroom.sheets.files import MAX_SIZE, load
from svmkit.classroom.sheets.gradebook import Gradebook, open_gradebook
from svmkit.course.assignment import Assignment
from svmkit.course.folders import as_on_host, is_bundled
from svmkit.model.errors import CourseError
from svmkit.model.show import clean, count
from svmkit.model.storage import write_whole


@dataclass
class Options:
    """The command line's."""

    submissions: Path
    out: Path
    gradebook: Path | None = None
    column: str = ""
    out_of: float | None = None
    roster: Path | None = None
    add: Sequence[Path] = ()
    quiz: bool = False


class RunInputs:
    """The download, the gradebook, the decisions and the last run's state."""

    def __init__(self, assignment: Assignment, options: Options, out: OutFolder) -> None:
        self.assignment, self.spec = assignment, assignment.spec
        self.options, self.out = options, out
        self.notices: list[Notice] = []
        self.state = self._read_state()
        self._check_course()
        self.gradebook = self._open_gradebook()
        self._read_class()
        self._rows = self._read_adjustments()
        given = [read_adjustments(path, assignment, str(path)) for path in options.add]
        hand_over_files([row for rows in [self._rows, *given] for row in rows], self.roster)
        self.records = self.state.recognise(self.roster)
        self.gone = self._gone()
        self.roster.former = self._former()
        if self.gradebook and not any(s.submission and s.row is not None for s in self.students):
            raise CourseError(
                f"None of the students in {options.submissions} is in {options.gradebook}. "
                f"{self.system.advice(self.roster.download)}"
            )
        self.sheets = {name: out.read(name) for name in SHEETS}  # as they are now
        saved = SavedScores(out, self.roster, self.records, self.state.records, self.gradebook)
        refuse_edited_sheets(self.sheets, out, saved)
        self._new_rows = self._merge(given)
        self._assign(self._rows + self._new_rows)

    @property
    def students(self) -> list[RosterEntry]:
        return self.roster.students

    def _read_state(self) -> ClassState:
        path = self.out.path
        if state := read_state(path, self.spec.points):
            return state
        state = rebuild_state(path, self.spec.points)
        if state or (self.out.state / "scores.json").exists() or self.out.saved.exists():
            text = "It is made again from the students' results. Older scores are forgotten."
            self.notices.append(Notice.of(".svmkit/scores.json was damaged or missing", [text]))
        elif in_the_way := [name for name in OURS if (path / name).exists()]:
            raise CourseError(
                f"{path / in_the_way[0]} is not svmkit's, and would be overwritten. "
                "Choose another --out folder."
            )
        return state or ClassState(self.spec.name)

    def _check_course(self) -> None:
        state, path, folder = self.state, self.out.path, self.assignment.folder
        if state.assignment != folder.name:
            other = clean(state.assignment)
            raise CourseError(f"{path} holds the grades of {other}. Choose another --out folder.")
        course = clean(as_on_host(str(folder.parents[1])))
        seed = digest(self.assignment.settings.seed.encode())
        # A course that has only moved, or only been given a new seed, is the same course.
        is_another = state.course and state.course != course and state.seed != seed
        if not state.bundled and (is_bundled(folder) or is_another):
            raise CourseError(
                f"{path} was graded with a course of your own, which this is not. Run this from "
                f"{state.course or 'its folder'}, or choose another --out."
            )
        state.bundled, state.course, state.seed = is_bundled(folder), course, seed

    def _open_gradebook(self) -> Gradebook | None:
        options = self.options
        if options.gradebook is None:
            if options.column or options.out_of:
                raise CourseError("--column and --out-of need --gradebook.")
            return None
        tabs = lms.layouts(str(options.gradebook), load(options.gradebook))
        last = self.state.column
        book = open_gradebook(tabs, self.spec.name, options.column, options.out_of, last)
        if book.out_of is None and book.header == last:
            book.out_of = self.state.out_of
        return book

    def _read_class(self) -> None:
        options, state = self.options, self.state
        skip = [self.out.path, *filter(None, [options.gradebook, options.roster]), *options.add]
        items = lms.unwrapped(list_items(options.submissions, skip), self.spec.name)
        if options.roster:
            state.roster = _people(str(options.roster), load(options.roster))
        elif item := lms.roster_in(items):
            state.roster = _people(item.name, _load_item(item))
            items.remove(item)
        if self.gradebook:
            state.gradebook = list(self.gradebook.layout.people.values())
            known = known_people(self.gradebook.layout.people, state.roster)
        else:
            if not state.gradebook and (data := self.out.read("gradebook.csv")):
                state.gradebook = _people("gradebook.csv", data)  # format 1 kept no list
            known = known_people(dict(enumerate(state.gradebook)), state.roster)
        hints = NameHints(self.spec.name, Directory(student.person for student in known))
        self.system, download = lms.recognise(items, hints)
        self.roster = Roster(known, download)

    def _read_adjustments(self) -> list[Adjustment]:
        path = self.out.path / adjustments.NAME
        if self.state.adjustments and not path.exists():
            raise CourseError(
                f"{path} is gone, and it held decisions. There is a copy in {self.out.state}. "
                "Put it back or, to drop them all, make an empty file of that name."
            )
        refuse_other_formats(path)
        return read_adjustments(path, self.assignment)

    def _merge(self, given: list[list[Adjustment]]) -> list[Adjustment]:
        """The rows of the --add files that adjustments.csv does not have yet."""
        new: list[Adjustment] = []
        counts, superseded, withdrawn = [], [], []
        written, before = [question.number for question in self.spec.written], {*self.state.added}
        for path, rows in zip(self.options.add, given, strict=True):
            merged = merge(self._rows + new, rows, self.roster, before, written)
            self.state.added = sorted({*self.state.added, *merged.keys})
            withdrawn += [clean(f"{row.where}: {row.student}: {row}") for row in merged.withdrawn]
            new += merged.new
            superseded += merged.superseded
            counts.append(f"{path}: {count(len(merged.new), 'row')}, and {merged.known} it had")
        advice = "Their points agree. Students read the later comment in place of these."
        self.notices += [
            Notice.of("Added to adjustments.csv", map(clean, counts)),
            Notice.of(
                "Not added again, since adjustments.csv has been changed there",
                withdrawn,
                "To have one back, type it into adjustments.csv.",
            ),
            Notice.of("Marked twice", superseded, advice),
        ]
        return new

    def _assign(self, rows: list[Adjustment]) -> None:
        self.all_rows = by_student(rows, self.roster)  # also those that were replaced
        self.adjustments = counting(self.all_rows)
        self.strays = [row for row in rows if not whom(row, self.roster)]

    def _former(self) -> set[str]:
        """What those are called whom an earlier run had, and this one has not."""
        here = set(map(id, self.records.values()))
        left = [record for record in self.state.records if id(record) not in here]
        return {plain_id(text) for r in left for text in (r.label, *r.person.ids.values())}

    def _gone(self) -> list[str]:
        """Those whose work was in the last run, and is not in this one."""
        before = [record for record in self.state.records if record.has_work]
        here = {id(record) for student, record in self.records.items() if student.submission}
        # Work that has been found to be a team's, or someone else's, is not gone.
        submissions = self.roster.download.submissions.values()
        keys = {key for s in submissions for key in (s.key, *(p.id for p in s.people))}
        gone = sorted(r.label for r in before if id(r) not in here and r.key not in keys)
        if 2 * len(gone) > len(before):
            raise CourseError(
                f"{self.out.path} holds the results of {len(gone)} students who are not in "
                f"{self.options.submissions}. Add the new work to the full download, or choose "
                "another --out."
            )
        return gone

    def save_adjustments(self) -> None:
        """Create adjustments.csv or add the new rows to it, and keep a copy."""
        path, copy = self.out.path / adjustments.NAME, self.out.state / adjustments.NAME
        if self._new_rows:
            append_rows(path, self._new_rows)
            self._rows = read_adjustments(path, self.assignment)
            self._assign(self._rows)
        elif not path.exists():
            write_whole(path, adjustments.EMPTY)
        self.out.hide(path)
        if copy.exists() and copy.read_bytes() != path.read_bytes():
            self._note_removed_rows(copy)
        write_whole(copy, path.read_bytes())
        self.state.adjustments = len(self._rows)
        self.state.save(self.out.path)

    def _note_removed_rows(self, copy: Path) -> None:
        """A spreadsheet that was left open saves the file without the rows added since."""

        def kind(row: Adjustment) -> tuple:
            return plain_id(row.student), row.question, row.add is None, not row.due, row.marked_at

        try:
            before = read_adjustments(copy, self.assignment)
        except CourseError:
            return  # it is damaged, or the questions have changed
        kinds = set(map(kind, self._rows))
        texts = [clean(f"{row.student}: {row}") for row in before if kind(row) not in kinds]
        advice = "If that is not meant, put them back. For marks, --add their file again."
        self.notices.append(Notice.of("No longer in adjustments.csv", texts, advice))


def _people(name: str, data: bytes) -> list[Person]:
    return [person for _, layout in lms.layouts(name, data) for person in layout.people.values()]


def _load_item(item: Item) -> bytes:
    with item.open() as stream:
        return stream.read(MAX_SIZE + 1)
