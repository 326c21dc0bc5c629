"""Read the code out of uploaded files, folders and zips. No archive is ever extracted."""

import errno
import os
import re
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from svmkit.model.limits import (
    MAX_ALL_CODE,
    MAX_CODE,
    MAX_FILE,
    MAX_FILES,
    MAX_FOLDER_DEPTH,
    MAX_TOTAL,
    MAX_ZIP_DEPTH,
    MB,
)
from svmkit.upload.cells import Cell, cells_of

# A browser may add a number and an ending of its own, as in "hw1.py (1).html".
_CODE = re.compile(r"(?i)\.(py|ipynb)([ -]*\(?\d*\)?\.(txt|json|html?|download))?$")
_CLUTTER = re.compile(
    r"(^|/)(\.[^/.][^/]*|__MACOSX|__pycache__|site-packages|node_modules|tests/kit)(/|$)"
)
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class Refused(Exception):
    """An upload is past a limit."""


@dataclass
class Upload:
    """The code in an upload, and what else it holds."""

    code: dict[str, list[Cell]] = field(default_factory=dict)  # by file name
    unreadable: list[str] = field(default_factory=list)  # a sentence for each
    others: list[str] = field(default_factory=list)  # names of files that are not code
    files: int = 0
    size: int = 0
    code_size: int = 0


Visit = Callable[[Upload, str, IO[bytes]], None]


def is_read(name: str) -> bool:
    """Whether a file of this name is looked into."""
    return name.lower().endswith(".zip") or bool(_CODE.search(name))


def is_clutter(name: str) -> bool:
    """Whether a path is something that tools leave behind, and not a student's work."""
    return bool(_CLUTTER.search(name))


def read_upload(paths: Sequence[tuple[str, str]]) -> Upload:
    """Read files and folders, each given as (the name to call it by, its path)."""
    upload = Upload()
    for name, path in paths:
        for inner, file in _in_folder(Path(path)) if os.path.isdir(path) else [("", Path(path))]:
            with file.open("rb") as stream:
                walk(upload, "/".join(filter(None, [name, inner])), stream, _add)
    return upload


def _in_folder(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """The ordinary files under `folder`. Links are not followed."""
    _check_depth(prefix)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name = prefix + entry.name
        if is_clutter(name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _in_folder(Path(entry.path), name + "/")
        elif entry.is_file(follow_symlinks=False):
            yield name, Path(entry.path)


def _check_depth(name: str) -> None:
    if name.count("/") > MAX_FOLDER_DEPTH:
        raise Refused(f"Its folders are nested more than {MAX_FOLDER_DEPTH} deep.")


def member_name(info: zipfile.ZipInfo) -> str:
    """A label for a file in a zip, never to be used as a path."""
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 without this flag, which means cp437
        try:
            return name.encode("cp437").decode()
        except UnicodeError:
            return name  # it really is cp437
    return name


def is_link(info: zipfile.ZipInfo) -> bool:
    """Whether a member of a zip is a symbolic link."""
    return stat.S_ISLNK(info.external_attr >> 16)


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    for info in sorted(archive.infolist(), key=lambda info: info.filename):
        name = member_name(info)
        if not (name.endswith("/") or is_clutter(name) or is_link(info)):
            yield name, info


def walk(upload: Upload, name: str, stream: IO[bytes], visit: Visit, depth: int = 0) -> None:
    """Visit a file or, if it is a zip, each file in it. Raises `Refused` past a limit."""
    _check_depth(name)
    upload.files += 1
    if upload.files > MAX_FILES:
        raise Refused(f"It has more than {MAX_FILES:,} files.")
    if name.lower().endswith(".zip"):
        _walk_zip(upload, name, stream, visit, depth + 1)
    else:
        visit(upload, name, stream)


def _add(upload: Upload, name: str, stream: IO[bytes]) -> None:
    if _CODE.search(name):
        _add_code(upload, name, stream)
    else:
        upload.others.append(name)


def _read(upload: Upload, name: str, stream: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while block := stream.read(MB):
        size += len(block)
        upload.size += len(block)
        if size > MAX_FILE:
            raise Refused(f"{name} is larger than {MAX_FILE // MB} MB. Clear its outputs.")
        if upload.size > MAX_TOTAL:
            raise Refused(f"Unpacked, it is larger than {MAX_TOTAL // MB} MB.")
        yield block


def _walk_zip(upload: Upload, name: str, stream: IO[bytes], visit: Visit, depth: int) -> None:
    if depth > MAX_ZIP_DEPTH:
        raise Refused(f"It has zips within zips, more than {MAX_ZIP_DEPTH} deep.")
    with tempfile.TemporaryFile() as copy:  # seeking within a zip's member is slow
        copy.writelines(_read(upload, name, stream))
        try:
            archive = zipfile.ZipFile(copy)
        except DAMAGED as error:
            _raise_if_ours(error)
            upload.unreadable.append(f"{name} is a damaged zip file.")
            return
        for inner, info in _members(archive):
            try:
                with archive.open(info) as member:
                    walk(upload, f"{name}/{inner}", member, visit, depth)
            except DAMAGED as error:
                _raise_if_ours(error)
                upload.unreadable.append(f"{name}/{inner} is damaged, or needs a password.")


def _raise_if_ours(error: Exception) -> None:
    """A full or failing disk is no damage in the upload."""
    if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
        raise error


def _add_code(upload: Upload, name: str, stream: IO[bytes]) -> None:
    cells = cells_of(name, b"".join(_read(upload, name, stream)))
    if cells is None:
        if name.lower().endswith((".html", ".htm")):  # a real web page
            upload.others.append(name)
        else:
            upload.unreadable.append(f"{name} is not a whole notebook. Save it again.")
        return
    size = sum(len(cell.text) for cell in cells if cell.is_code)
    upload.code_size += size
    if upload.code_size > MAX_ALL_CODE:
        raise Refused(f"It holds more than {MAX_ALL_CODE // MB} MB of code.")
    if size > MAX_CODE:
        upload.unreadable.append(f"{name} holds more than {MAX_CODE // MB} MB of code.")
        return
    upload.code[name] = cells
