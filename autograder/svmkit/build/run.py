"""Verify an assignment, and write its zips."""

import json
from pathlib import Path

import nbformat

from svmkit.build.archive import zipped
from svmkit.build.autograder import autograder_files
from svmkit.build.notebook import solved_notebook
from svmkit.build.student import student_files
from svmkit.cache import cache_folder, write_whole
from svmkit.course.assignment import Assignment
from svmkit.course.prepare import cache_name
from svmkit.errors import CourseError
from svmkit.verify.run import verify


def build(assignment: Assignment, out: Path) -> list[str]:
    """Write into `out`, and return the warnings. Nothing is written if grading would be unfair."""
    student = {f"{assignment.name}/{n}": data for n, data in student_files(assignment).items()}
    warnings = _verified(assignment)
    write_whole(out / "autograder.zip", zipped(autograder_files(assignment)))
    write_whole(out / "student.zip", zipped(student))
    write_whole(
        out / f"{assignment.name}-solved.ipynb", nbformat.writes(solved_notebook(assignment))
    )
    return warnings


def _verified(assignment: Assignment) -> list[str]:
    record = cache_folder() / f"{cache_name(assignment)}.verified"
    if not record.exists():
        found = verify(assignment)
        if found.unfair:
            raise CourseError(f"{assignment.folder}: {found.unfair[0]}")
        write_whole(record, json.dumps(found.weak))
    return json.loads(record.read_bytes())


def report(assignment: Assignment, out: Path) -> str:
    return (
        f"{assignment.name}, version {assignment.spec.version}\n"
        f"  Give to students:      {out / 'student.zip'}\n"
        f"  Upload to Gradescope:  {out / 'autograder.zip'}\n"
        f"  For the staff only:    {out / f'{assignment.name}-solved.ipynb'}"
    )
