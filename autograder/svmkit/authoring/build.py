"""Verify an assignment, and write its zips."""

import math
from pathlib import Path

from svmkit.authoring.archive import zipped
from svmkit.authoring.autograder_zip import autograder_files
from svmkit.authoring.notebook import solved_notebook
from svmkit.authoring.student_zip import student_files
from svmkit.authoring.verify.run import verify
from svmkit.course.folders import PUBLISHED_SEED
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import CourseError
from svmkit.model.limits import MAX_MEMORY, MB, MOST_SECONDS, SUBMISSION_SECONDS, worker_memory
from svmkit.model.storage import write_whole

_PUBLISHED = (
    "autograder.zip has the published seed, so anyone can work out its hidden inputs. "
    "`svmkit init` makes a course with a secret one."
)


def build(key: AnswerKey, out: Path) -> list[str]:
    """Write into `out`, and return the warnings. Nothing is written if grading would be unfair."""
    student = {f"{key.assignment.name}/{n}": data for n, data in student_files(key).items()}
    found = verify(key, with_mutants=False)
    if found.unfair:
        raise CourseError(f"{key.assignment.folder}: {found.unfair[0]}")
    grader = autograder_files(key)
    if _has_published_seed(key):
        grader["PUBLISHED_SEED.txt"] = f"{_PUBLISHED}\n"
    write_whole(out / "autograder.zip", zipped(grader))
    write_whole(out / "student.zip", zipped(student))
    write_whole(out / f"{key.assignment.name}-solved.ipynb", solved_notebook(key))
    return found.weak


def _has_published_seed(key: AnswerKey) -> bool:
    return key.assignment.settings.seed == PUBLISHED_SEED


def report(key: AnswerKey, out: Path) -> str:
    """What `svmkit build` says: which file goes where."""
    uploads = (
        f"{key.assignment.name}, version {key.spec.version}, {key.spec.points:g} points\n"
        f"  Give to students:      {out / 'student.zip'}\n"
        f"  Upload to Gradescope:  {out / 'autograder.zip'}\n"
        f"  For the staff only:    {out / f'{key.assignment.name}-solved.ipynb'}"
    )
    if key.spec.written:
        automatic = sum(question.points for question in key.spec.graded)
        manual = ", ".join(f"question {q.number} ({q.points:g} points)" for q in key.spec.written)
        uploads += (
            f"\n  On Gradescope, give the autograder {automatic:g} points, and tick Enable Manual "
            f"Grading.\n  Then, under Edit Outline, add {manual}, for the staff to mark."
        )
    if key.spec.variables and key.spec.asked_seconds > MOST_SECONDS:
        minutes = 10 * math.ceil(
            (SUBMISSION_SECONDS + 4 * (key.spec.asked_seconds - MOST_SECONDS)) / 250
        )
        uploads += f"\n  On Gradescope, set the autograder's timeout to {minutes} minutes."
    if (memory := worker_memory(key.spec.data_size)) > MAX_MEMORY + 100 * MB:
        uploads += (
            f"\n  On Gradescope, give the autograder {math.ceil(1.5 * memory / 2**30)} GB of "
            "memory, for its data."
        )
    return f"{uploads}\n  {_PUBLISHED}" if _has_published_seed(key) else uploads
