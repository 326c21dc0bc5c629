"""Verify an assignment, and write its zips."""

from pathlib import Path

import nbformat

from svmkit.build.archive import zipped
from svmkit.build.autograder import autograder_files
from svmkit.build.notebook import solved_notebook
from svmkit.build.student import student_files
from svmkit.cache import write_whole
from svmkit.course.assignment import Assignment
from svmkit.errors import CourseError
from svmkit.verify.run import verified


def build(assignment: Assignment, out: Path) -> list[str]:
    """Write into `out`, and return the warnings. Nothing is written if grading would be unfair."""
    student = {f"{assignment.name}/{n}": data for n, data in student_files(assignment).items()}
    found = verified(assignment)
    if found.unfair:
        raise CourseError(f"{assignment.folder}: {found.unfair[0]}")
    write_whole(out / "autograder.zip", zipped(autograder_files(assignment)))
    write_whole(out / "student.zip", zipped(student))
    write_whole(
        out / f"{assignment.name}-solved.ipynb", nbformat.writes(solved_notebook(assignment))
    )
    return found.weak


def report(assignment: Assignment, out: Path) -> str:
    return (
        f"{assignment.name}, version {assignment.spec.version}, {assignment.spec.points:g} points\n"
        f"  Give to students:      {out / 'student.zip'}\n"
        f"  Upload to Gradescope:  {out / 'autograder.zip'}\n"
        f"  For the staff only:    {out / f'{assignment.name}-solved.ipynb'}"
    )
