"""Everything that a run reads, and can refuse, before any grading."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from svmkit.classroom import lms
from svmkit.classroom.cells import CellReader
from svmkit.classroom.decisions import adjustments
from svmkit.classroom.decisions.adjustments import Adjustment, add_rows, read_adjustments
from svmkit.classroom.decisions.grades import assign, hand_over_files
from svmkit.classroom.edits import Finder
from svmkit.classroom.graded import Notice
from svmkit.classroom.lms.listing import list_items
from svmkit.classroom.lms.system import NameHints
from svmkit.classroom.out_folder import OURS, SHEETS, OutFolder, digest
from svmkit.classroom.people.identity import Directory, Person, plain_id
from svmkit.classroom.people.roster import Roster, RosterEntry, known_people
from svmkit.classroom.people.submissions import Item
from svmkit.classroom.run_state import ClassState, rebuild, recall
from svmkit.classroom.sheets.files import MAX_SIZE, load, spelled
from svmkit.classroom.sheets.gradebook import Gradebook, open_gradebook
from svmkit.course.assignment import Assignment
from svmkit.course.folders import as_on_host, is_bundled
from svmkit.model.errors import CourseError
from svmkit.model.show import clean
from svmkit.model.storage import write_whole


@dataclass
class Options:
    submissions: Path
    out: Path
    gradebook: Path | None = None
    column: str = ""
    out_of: float | None = None
    roster: Path | None = None


class RunInputs:
    def __init__(self, assignment: Assignment, options: Options, out: OutFolder) -> None:
        self.assignment, self.spec, self.options, self.out = (
            assignment,
            assignment.spec,
            options,
            out,
        )
        self.notices: list[Notice] = []
        self.state = self._recall()
        self._check_course()
        self.gradebook = self._open_gradebook()
        self._read_class()
        self._rows = self._read_adjustments()
        hand_over_files(self._rows, self.roster)
        self.adjustments = assign(self._rows, self.roster)
        self.records = self.state.recognise(self.roster)
        self.gone = self._gone()
        if self.gradebook and not any(s.submission and s.row is not None for s in self.students):
            raise CourseError(
                f"None of the students in {options.submissions} is in {options.gradebook}. "
                f"{self.system.advice(self.roster.download)}"
            )
        self.sheets = {name: out.read(name) for name in SHEETS}  # as they are now

    @property
    def students(self) -> list[RosterEntry]:
        return self.roster.students

    def _recall(self) -> ClassState:
        path = self.out.path
        if state := recall(path, self.spec.points):
            return state
        state = rebuild(path, self.spec.points)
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
        skip = [self.out.path, *filter(None, [options.gradebook, options.roster])]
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
                with contextlib.suppress(CourseError):  # then looking for its edits says so
                    state.gradebook = _people("gradebook.csv", data)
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
        return read_adjustments(self.out.path, self.spec)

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

    def record_edits(self) -> None:
        """Add to adjustments.csv each score that the staff changed elsewhere."""
        out = self.out
        if not (out.path / adjustments.NAME).exists():
            write_whole(out.path / adjustments.NAME, adjustments.EMPTY)
        self._note_removed_rows()
        cells = CellReader(self.spec, self.roster, self.state, self.records)
        finder = Finder(cells, self.gradebook)
        for name, data in self.sheets.items():
            if data is not None and not out.is_ours(name, data) and data not in out.copies(name):
                self._record_file(finder, name, data)
        self._add(finder.in_lms(self.adjustments), "the LMS")
        self._keep_adjustments()

    def _note_removed_rows(self) -> None:
        """A spreadsheet that was left open saves the file without the rows added since."""
        try:
            before = read_adjustments(self.out.state, self.spec)
        except CourseError:
            return
        kinds = {(plain_id(row.student), row.question, row.add is None) for row in self._rows}
        texts = [
            clean(" ".join([f"{row.student}:", _what(row), row.reason and f"({row.reason})"]))
            for row in before
            if (plain_id(row.student), row.question, row.add is None) not in kinds
        ]
        self.notices.append(
            Notice.of("No longer in adjustments.csv", texts, "If that is not meant, put them back.")
        )

    def _record_file(self, finder: Finder, name: str, data: bytes) -> None:
        path = self.out.path / name
        try:
            found = finder.in_file(name, data, self.out.copies(name), self.adjustments)
        except CourseError as error:
            raise CourseError(
                f"{path} was changed, and its scores cannot be read: {error} Mend it or, if it "
                "holds no decision, delete it."
            ) from None
        is_the_export = self.options.gradebook and self.options.gradebook.samefile(path)
        if found.doubtful and not is_the_export:
            self._add(found.rows, name)
            names = ", ".join(cell.student.title for cell in found.doubtful[:5] if cell.student)
            raise CourseError(
                f"{path} has an empty cell or an earlier score for {len(found.doubtful)} students "
                f"({names}), as an old copy would. If those are meant, set them in "
                "adjustments.csv, where [] keeps a cell empty. If not, delete the file: its other "
                "changes are in adjustments.csv now."
            )
        self._add(found.rows, name, accounted=data)
        texts = [clean(f"{cell.where}: {spelled(cell.value)}") for cell in found.nobodys]
        advice = "It is not clear whose these are. The file is in kept/. Use adjustments.csv."
        self.notices.append(Notice.of("Edits that are not carried over", texts, advice))

    def _add(self, rows: list[Adjustment], source: str, accounted: bytes | None = None) -> None:
        if rows:
            add_rows(self.out.path, rows)
            self._rows = read_adjustments(self.out.path, self.spec)
            self._keep_adjustments()
            title = f"Changed in {source}, and now in adjustments.csv"
            self.notices.append(Notice.of(title, (f"{r.student}: {_what(r)}" for r in rows)))
        if accounted:
            self.out.keep_copy(source, accounted)
        self.adjustments = assign(self._rows, self.roster) if rows else self.adjustments

    def _keep_adjustments(self) -> None:
        path = self.out.path / adjustments.NAME
        self.out.hide(path)
        write_whole(self.out.state / adjustments.NAME, path.read_bytes())
        self.state.adjustments = len(self._rows)
        self.state.save(self.out.path)


def _what(row: Adjustment) -> str:
    return ", ".join(
        f"{title} {spelled(cell)}"
        for title, cell in row.cells().items()
        if title not in ("student", "reason", "replaces")
    )


def _people(name: str, data: bytes) -> list[Person]:
    return [person for _, layout in lms.layouts(name, data) for person in layout.people.values()]


def _load_item(item: Item) -> bytes:
    with item.open() as stream:
        return stream.read(MAX_SIZE + 1)
