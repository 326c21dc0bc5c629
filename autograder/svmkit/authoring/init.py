"""`svmkit init` and `svmkit new`."""

import keyword
import sys
from pathlib import Path

from svmkit.authoring.archive import zipped
from svmkit.authoring.release import released_files, with_fresh_seed
from svmkit.course.files import GROUPS
from svmkit.course.folders import BASE, bundled_course
from svmkit.model.errors import CourseError
from svmkit.model.storage import write_whole
from svmkit.upload.libraries import IDLE, PERMITTED

STARTER = "stats1"  # the example that `new` copies


def copy_course(target: Path) -> None:
    """Copy the bundled course, with a fresh secret seed in each assignment."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise CourseError(f"{target} already exists and is not an empty folder.")
    target.mkdir(parents=True, exist_ok=True)
    target.chmod(0o700)  # it holds the solutions and the seeds
    files = released_files()
    for name, data in files.items():
        write_whole(target / name, with_fresh_seed(name, data))
    write_whole(target / BASE, zipped(files))


def new_assignment(course: Path, name: str) -> Path:
    """Start a small assignment that works. Its name is also that of the students' module."""
    common = {path.stem for path in course.glob("solutions/common/*.py")}
    taken = {"common", "data", "figures", "sklearn", "tests", *GROUPS, *common}
    taken |= {*PERMITTED, *IDLE, *sys.stdlib_module_names, *keyword.kwlist}
    if not (name.isascii() and name.isidentifier() and name[0].isalpha()):
        raise CourseError(f"{name!r} cannot be imported. Use letters, digits and _, as in hw5.")
    if name in taken:
        raise CourseError(f"{name!r} is the name of something else that is imported. Try hw5.")
    folder = course / "solutions" / name
    if any(other.name.lower() == name.lower() for other in course.glob("solutions/*")):
        raise CourseError(f"{folder} already exists.")
    example = bundled_course() / "docs/example" / STARTER
    for path in [*example.glob("*.*"), *example.glob("data/*")]:
        data = with_fresh_seed(
            path.name, path.read_bytes().replace(STARTER.encode(), name.encode())
        )
        write_whole(folder / path.relative_to(example).as_posix().replace(STARTER, name), data)
    return folder
