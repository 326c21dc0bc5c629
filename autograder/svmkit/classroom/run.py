"""`svmkit grade-class`."""

import functools
from dataclasses import replace
from pathlib import Path

from svmkit.classroom.download import Person, recognise
from svmkit.classroom.folder import OutFolder
from svmkit.classroom.gradebook import Gradebook, new_gradebook
from svmkit.classroom.listing import list_items
from svmkit.classroom.marking import Marker
from svmkit.classroom.report import GradedClass, Row, grades_csv, report_html
from svmkit.course.folders import is_bundled
from svmkit.grading.parallel import cores, spread
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError
from svmkit.model.storage import write_whole
from svmkit.sandbox.client import Sandbox
from svmkit.views.progress import progress


def grade_class(
    folder: Path,
    submissions: Path,
    out_path: Path,
    modes: list[str],
    gradebook_path: Path | None = None,
    column: str | None = None,
) -> GradedClass:
    name, out = folder.name, OutFolder(out_path, folder.name, is_bundled(folder))
    if out.path == submissions.resolve():
        raise CourseError("--out must not be the folder of submissions itself.")
    with Sandbox(modes) as sandbox:  # all that can be refused is, before any grading
        gradebook = Gradebook(gradebook_path, name, column) if gradebook_path else None
        skip = [out.path, *filter(None, [gradebook_path])]
        download = recognise(list_items(submissions, skip), name)
        people = [person for s in download.submissions.values() for person in s.people]
        if gradebook and set(gradebook.match(people, download.system)) == {None}:
            raise CourseError(f"None of the students in {submissions} is in {gradebook_path}.")
        spec = open_key(folder).spec
        sandbox.prove()
    with out.claim() as before:
        gone = sorted(before.keys() - set(map(_key, people)))
        if 2 * len(gone) > len(before):
            raise CourseError(
                f"{out.path} holds the results of {len(gone)} students who are not in "
                f"{submissions}. Add the new work to the full download, or choose another --out."
            )
        jobs = download.submissions.values()
        marks = spread(
            functools.partial(Marker, folder, out, [sandbox.mode]), jobs, min(cores(), len(jobs))
        )
        rows = [
            Row(
                person,
                replace(mark, is_new=mark.is_new or bool(before) and _key(person) not in before),
                submission.late,
            )
            for submission, mark in progress(marks, len(jobs), "Grading")
            for person in submission.people
        ]
        rows.sort(key=lambda row: row.person.label.casefold())
        now = {_key(row.person): row.mark.score for row in rows if row.mark.score is not None}
        moved = [
            (row.person.label, before[key], now[key])
            for row in rows
            if (key := _key(row.person)) in now and before.get(key, now[key]) != now[key]
        ]
        graded = GradedClass(spec, download, rows, moved, gone, None)
        scores = [(row.person, row.mark.score) for row in rows]
        if gradebook:
            graded.gradebook = gradebook.fill(scores, graded.points, download.system)
        else:
            graded.gradebook = new_gradebook(scores, name, graded.points, download.system)
        _write(graded, out)
        out.keep_scores({key: before[key] for key in before.keys() - gone} | now)
    return graded


def _key(person: Person) -> str:
    return person.id or person.email or person.label


def _write(graded: GradedClass, out: OutFolder) -> None:
    write_whole(out.path / "grades.csv", grades_csv(graded))
    write_whole(out.path / "report.html", report_html(graded))
    (out.path / "import.csv").unlink(missing_ok=True)
    if (filled := out.path / "gradebook.csv").exists():  # its grades may be out of date
        filled.replace(out.state / "previous-gradebook.csv")
    if graded.gradebook:
        write_whole(out.path / graded.gradebook.name, graded.gradebook.data)
    out.keep_only(
        {row.person.label for row in graded.rows}, {row.mark.digest for row in graded.rows}
    )
