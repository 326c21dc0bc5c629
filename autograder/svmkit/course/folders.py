"""Find the course and its assignments."""

import json
import os
import re
import stat
from pathlib import Path

from svmkit.model.errors import CourseError

ENGINE = Path(__file__).parents[1]

PUBLISHED_SEED = "published"  # that of every bundled assignment

BASE = ".svmkit/base.zip"  # in a course: the release that it was made from, or last merged

UNFINISHED = ".svmkit/unfinished.zip"  # while an upgrade is being made: all that it is to write
CONFLICT = b"<<<<<<< your course"  # begins the lines between which an upgrade could not choose
HOST_PATHS = "SVMKIT_HOST_PATHS"  # set in a container: what the user calls each mounted path

_MARKS = ("assignment.toml", "hidden_checks.py", "hidden_checks")


def bundled_course() -> Path:
    """In a wheel the course is inside the package; in a checkout, at the top."""
    return ENGINE / "bundled" if (ENGINE / "bundled").is_dir() else ENGINE.parents[1]


def is_bundled(assignment: Path) -> bool:
    """Whether an assignment's folder is in the bundled course."""
    return assignment.parents[1] == bundled_course()


def course_here() -> Path | None:
    """The course in this folder or one above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if folder != Path.cwd() and folder.stat().st_mode & stat.S_ISVTX:
            break  # a shared folder such as /tmp, where anyone can plant a course
        if (folder / BASE).is_file() or any(any(folder.glob(f"solutions/*/{n}")) for n in _MARKS):
            return folder
    return None


def chosen_course(bundled: bool) -> Path:
    """The course for a command whose output goes to a class, which never falls back."""
    more = " To use the bundled course, with its published seed and points, pass --bundled."
    return bundled_course() if bundled else own_course(more)


def own_course(advice: str = "") -> Path:
    """The instructor's course. If there is none, the error ends with `advice`."""
    if (course := course_here()) is None:
        raise CourseError(
            f"There is no course in or above {Path.cwd()}. Run this in your course's folder, or "
            f"make one with `svmkit init FOLDER`.{advice}"
        )
    return course


def which_course(assignment: Path) -> str:
    """The line by which a command or a report says what it used."""
    if is_bundled(assignment):
        return "Course: the bundled one, with its published seed and points"
    return as_on_host(f"Course: {assignment.parents[1]}")


def as_on_host(text: str) -> str:
    """`text`, with a container's paths as its user knows them."""
    shown = json.loads(os.environ.get(HOST_PATHS, "{}"))
    longest_first = "|".join(map(re.escape, sorted(shown, key=len, reverse=True)))
    return re.sub(longest_first, lambda path: shown[path[0]], text) if shown else text


def assignment_folders(name: str | None, course: Path | None = None) -> list[Path]:
    """The folder of the named assignment, or of all of them."""
    solutions = (course or course_here() or bundled_course()) / "solutions"
    folders = [
        folder
        for folder in sorted(solutions.iterdir())
        if folder.is_dir() and folder.name != "common" and folder.name[0] not in "._"
    ]
    if not folders:
        raise CourseError(f"{solutions} has no assignment. Start one with `svmkit new NAME`.")
    if name is None:
        return folders
    if solutions / name not in folders:
        known = ", ".join(folder.name for folder in folders)
        raise CourseError(f"There is no assignment {name!r} in {solutions}. It has: {known}.")
    return [solutions / name]
