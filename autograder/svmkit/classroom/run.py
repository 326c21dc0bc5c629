"""`svmkit grade-class`."""

import functools
import io
import zipfile
from collections import defaultdict
from pathlib import Path

from svmkit.classroom.decisions.seen import Shown
from svmkit.classroom.export import Export, fill, grades_csv, new_file
from svmkit.classroom.grade_one import Job, Member, SubmissionGrader
from svmkit.classroom.graded import (
    GradedClass,
    GradedStudent,
    Notice,
    Output,
    flag_copies,
    review_decisions,
)
from svmkit.classroom.inputs import Options, RunInputs
from svmkit.classroom.out_folder import SHEETS, OutFolder
from svmkit.classroom.pages import notices
from svmkit.classroom.pages.feedback import add_to_zip
from svmkit.classroom.pages.quiz import quiz_pages, short_quizzes
from svmkit.classroom.pages.report import report_html
from svmkit.classroom.pages.written import written_html
from svmkit.classroom.people.roster import RosterEntry
from svmkit.classroom.run_state import StudentState
from svmkit.grading.parallel import cores, spread
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError
from svmkit.sandbox.client import Sandbox
from svmkit.views.progress import progress


def grade_class(folder: Path, options: Options, modes: list[str]) -> GradedClass:
    """Grade the assignment in `folder`, and write all that goes into --out."""
    out = OutFolder(options.out)
    if out.path == options.submissions.resolve():
        raise CourseError("--out must not be the folder of submissions itself.")
    with out.claim():
        with Sandbox(modes) as sandbox:  # all that can be refused is, before any grading
            inputs = RunInputs(open_key(folder).assignment, options, out)
            sandbox.prove()
        out.prepare()
        inputs.save_adjustments()
        rows, replies = _grade(inputs, [sandbox.mode])
        graded = GradedClass(inputs.assignment, inputs.system.name, rows)
        graded.absent = [s for s in inputs.roster.absent if not inputs.adjustments[s]]
        flag_copies(graded)
        for row in rows:
            review_decisions(row, inputs.spec)
        _write(graded, inputs, replies)
    return graded


def _jobs(inputs: RunInputs) -> dict[Job, list[RosterEntry]]:
    """One for each submission, and for each student without one whom the staff have decided on."""
    teams = defaultdict(list)
    for student in inputs.students:
        if student.submission or inputs.adjustments[student]:
            teams[student.submission or student].append(student)
    jobs = {}
    for team in teams.values():
        members = [
            Member(s.label, s.title, inputs.adjustments[s], inputs.all_rows[s]) for s in team
        ]
        jobs[Job(team[0].submission, members)] = team
    return jobs


def _grade(inputs: RunInputs, modes: list[str]) -> tuple[list[GradedStudent], bytes | None]:
    """Grade, and write each student's files. Returns the rows, and feedback.zip if there is one."""
    out, jobs = inputs.out, _jobs(inputs)
    with_comments = inputs.system.takes_comments or bool(
        inputs.gradebook and inputs.gradebook.column.comment is not None
    )
    grader = functools.partial(
        SubmissionGrader,
        inputs.assignment.folder,
        modes,
        out.saved,
        out.staging,
        with_comments,
        inputs.options.quiz,
    )
    saved = {path.stem for path in out.saved.glob("*.json")}
    rows, replies = [], io.BytesIO()
    with zipfile.ZipFile(replies, "w") as archive:
        done = spread(grader, jobs, min(cores(), len(jobs)))
        for job, outcome in progress(done, len(jobs), "Grading"):
            for name, data in outcome.files.items():
                out.write(name, data)
            if outcome.reply:
                add_to_zip(archive, *outcome.reply)
            members = zip(jobs[job], outcome.grades, outcome.comments, strict=True)
            for student, grade, comment in members:
                record = inputs.records.get(student) or StudentState("", "", student.person)
                row = GradedStudent(
                    student, record, inputs.adjustments[student], outcome.findings, grade, comment
                )
                row.has_reply = bool(outcome.reply) and not student.is_guest
                row.is_new = _is_new(row, saved, is_first_run=not inputs.records)
                rows.append(row)
        has_replies = bool(archive.infolist())
    rows.sort(key=lambda row: row.student.label.casefold())
    return rows, replies.getvalue() if has_replies else None


def _is_new(row: GradedStudent, saved: set[str], is_first_run: bool) -> bool:
    """Work is unchanged if an earlier run graded it, and not just the same file of another's."""
    digests = row.findings.digests
    was_graded = bool(digests) and saved.issuperset(digests)
    return not (was_graded and (is_first_run or row.record.digest == digests[0]))


def _write(graded: GradedClass, inputs: RunInputs, replies: bytes | None) -> None:
    out, book, system = inputs.out, inputs.gradebook, inputs.system
    for name in (name for name in SHEETS if out.read(name) != inputs.sheets[name]):
        raise CourseError(f"{out.path / name} was changed during this run. Run it again.")
    export = fill(graded, book, system, inputs.records) if book else new_file(graded, system)
    found = [
        *notices.looks(graded),
        notices.unmarked(graded),
        notices.placing(graded, has_gradebook=bool(book)),
        *(export.notices if export else []),
        notices.split_teams(graded, system),
        *inputs.notices,
        notices.strays(inputs.strays),
        *notices.late_work(graded, system),
        *notices.decisions(graded),
        *notices.changes(graded, inputs.roster, inputs.gone),
        *([notices.unreturned(graded)] if system.upload else []),
    ]
    if inputs.options.quiz:
        found.append(short_quizzes(graded))
    _remember(graded, inputs)  # first, so that a score that gets out is known as svmkit's
    out.write("grades.csv", grades_csv(graded))
    if export:
        out.write(export.name, export.data)
    if replies:
        out.write("feedback.zip", replies)
    if inputs.spec.written:
        out.write("written.html", written_html(graded, inputs))
    for name, page in quiz_pages(graded).items() if inputs.options.quiz else ():
        out.write(name, page)
    out.retire([*SHEETS, "feedback.zip", "written.html"])
    out.make_way("report.html")
    if out.kept_in:
        title = f"Moved to {out.kept_in.relative_to(out.path)}, as they may hold your changes"
        found.append(Notice.of(title, sorted(out.kept)))
    graded.outputs = _outputs(inputs, export, has_replies=bool(replies))
    graded.notices = [notice for notice in found if notice.items]
    out.write("report.html", report_html(graded))
    out.finish({digest for row in graded.rows for digest in row.findings.digests})


def _outputs(inputs: RunInputs, export: Export | None, has_replies: bool) -> list[Output]:
    system = inputs.system
    outputs = [
        Output("Report", "report.html"),
        Output("Grades", "grades.csv"),
        Output("Decisions", "adjustments.csv"),
        Output("Feedback", "students"),
    ]
    if inputs.spec.written:
        outputs.append(Output("To mark", "written.html"))
    if inputs.options.quiz:
        outputs += [Output("To print", "quiz.html"), Output("Its key", "quiz-key.html")]
    if export:
        outputs.append(Output("To import", export.name, export.notes))
    elif system.name:
        outputs.append(Output("To import", "", [system.advice(inputs.roster.download)]))
    if has_replies:
        outputs.append(Output("To return", "feedback.zip", [system.upload]))
    return outputs


def _remember(graded: GradedClass, inputs: RunInputs) -> None:
    state = inputs.state
    current = {id(row.record) for row in graded.rows}
    others = [record for record in state.records if id(record) not in current]
    for record in others:  # they may be back, and their scores may be in the LMS
        record.has_work, record.total, record.seen = False, None, {}
    for row in graded.rows:
        record, student = row.record, row.student
        record.key, record.label, record.person = student.key, student.label, student.person
        record.total, record.has_work = row.grade.score, bool(student.submission)
        record.digest = row.findings.digests[0] if row.findings.digests else ""
        record.note(row.grade.total, inputs.spec.points)
        record.last = Shown(row.findings.work or record.last.work, row.all_looks, row.kept)
        record.seen = row.review.seen
    state.records = [row.record for row in graded.rows] + others
    if inputs.gradebook:
        state.column, state.out_of = inputs.gradebook.header, inputs.gradebook.out_of
    state.save(inputs.out.path)
