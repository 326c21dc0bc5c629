"""Find the course and its assignments."""

import stat
from pathlib import Path

from svmkit.model.errors import CourseError

ENGINE = Path(__file__).parents[1]

_MARKS = ("assignment.toml", "hidden_checks.py")


def bundled_course() -> Path:
    """In a wheel the course is inside the package; in a checkout, at the top."""
    return ENGINE / "bundled" if (ENGINE / "bundled").is_dir() else ENGINE.parents[1]


def is_bundled(assignment: Path) -> bool:
    return assignment.parents[1] == bundled_course()


def current_course() -> Path:
    """The course in this folder or one above it, or else the bundled one."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if folder != Path.cwd() and folder.stat().st_mode & stat.S_ISVTX:
            break  # a shared folder such as /tmp, where anyone can plant a course
        if any(any(folder.glob(f"solutions/*/{name}")) for name in _MARKS):
            return folder
    return bundled_course()


def assignment_folders(name: str | None) -> list[Path]:
    """The folder of the named assignment, or of all of them."""
    solutions = current_course() / "solutions"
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
