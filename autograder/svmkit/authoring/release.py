"""The bundled course's files, as `init` copies them and as a course records them."""

import os
import re
import secrets
import zipfile
import zlib
from pathlib import Path

from svmkit.course.files import is_litter
from svmkit.course.folders import bundled_course
from svmkit.model.errors import CourseError

SEED = re.compile(rb"""(?m)^[ \t]*seed[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w+-]+)""")

Files = dict[str, bytes]  # by path in the course


def course_files(course: Path) -> Files:
    """The solutions and the data of a course, also through links."""
    walks = (os.walk(course / part, followlinks=True) for part in ("solutions", "datasets"))
    paths = [Path(folder, name) for walk in walks for folder, _, names in walk for name in names]
    named = {path.relative_to(course).as_posix(): path for path in paths if path.is_file()}
    return {name: named[name].read_bytes() for name in sorted(named) if not is_litter(name)}


def released_files() -> Files:
    """The files of the bundled course."""
    return course_files(bundled_course())


def with_seed(name: str, data: bytes, line: bytes) -> bytes:
    """A file with `line` in place of its seed's, if it is an assignment.toml."""
    return SEED.sub(lambda _: line, data, 1) if name.endswith("assignment.toml") else data


def with_fresh_seed(name: str, data: bytes) -> bytes:
    """A file with a new secret seed, if it is an assignment.toml."""
    return with_seed(name, data, f'seed = "{secrets.token_hex(16)}"'.encode())


def unpack(path: Path) -> Files:
    """The files in one of the zips that a course keeps for upgrades."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error):
        raise CourseError(f"{path} is damaged. Restore it from a backup, or delete it.") from None
