"""Find the course and its assignments."""

import stat
from pathlib import Path

from svmkit.model.errors import CourseError

ENGINE = Path(__file__).parents[1]

PUBLISHED_SEED = "published"  # that of every bundled assignment

_MARKS = ("assignment.toml", "hidden_checks.py", "hidden_checks")


def bundled_course() -> Path:
    """In a wheel the course is inside the package; in a checkout, at the top."""
    return ENGINE / "bundled" if (ENGINE / "bundled").is_dir() else ENGINE.parents[1]


def is_bundled(assignment: Path) -> bool:
    return assignment.parents[1] == bundled_course()


def course_here() -> Path | None:
    """The course in this folder or one above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if folder != Path.cwd() and folder.stat().st_mode & stat.S_ISVTX:
            break  # a shared folder such as /tmp, where anyone can plant a course
        if any(any(folder.glob(f"solutions/*/{name}")) for name in _MARKS):
            return folder
    return None


def chosen_course(bundled: bool) -> Path:
    """The course for a command whose output goes to a class, which never falls back."""
    course = bundled_course() if bundled else course_here()
    if course is None:
        raise CourseError(
            f"There is no course in or above {Path.cwd()}. Run this in your course's folder, or "
            "make one with `svmkit init FOLDER`. To use the bundled course, with its published "
            "seed and points, pass --bundled."
        )
    return course


def which_course(assignment: Path) -> str:
    """The line by which a command or a report says what it used."""
    if is_bundled(assignment):
        return "Course: the bundled one, with its published seed and points"
    return f"Course: {assignment.parents[1]}"


def assignment_folders(name: str | None, course: Path | None = None) -> list[Path]:
    """The folder of the named assignment, or of all of them."""
    solutions = (course or course_here() or bundled_course()) / "solutions"
    folders = [
        folder
        for folder in sorted(solutions.iterdir())
        if folder.is_dir() and folder.name != "common" and folder.name[0] not in "._"
    ]
    if name is None:
        return folders
    if solutions / name not in folders:
        known = ", ".join(folder.name for folder in folders)
        raise CourseError(f"There is no assignment {name!r} in {solutions}. It has: {known}.")
    return [solutions / name]
