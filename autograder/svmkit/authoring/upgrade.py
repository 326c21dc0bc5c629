"""`svmkit upgrade`: bring this release's changes into a course, and take them out again."""

import difflib
import json
from dataclasses import dataclass
from pathlib import Path

from svmkit.authoring.archive import zipped
from svmkit.authoring.merge import YOURS, is_text, merged, plain
from svmkit.authoring.release import Files, course_files, unpack, with_fresh_seed
from svmkit.course.folders import BASE
from svmkit.model.errors import CourseError
from svmkit.model.storage import digest, write_whole

UNDO = ".svmkit/undo"  # a zip for each upgrade, with the files as they were
AFTER = "after.json"  # in such a zip: a digest of each file as the upgrade left it
BESIDE = ".new"  # is added to the name of the release's version, where no merge can be made


@dataclass
class FileChange:
    """What an upgrade does to one file."""

    name: str
    what: str
    data: bytes | None = None  # None removes the file
    is_conflict: bool = False
    is_made: bool = True  # or it is only reported


def differences(course: Path, release: Files) -> list[FileChange]:
    """All that can be said of a course that has no record of its base."""
    yours = course_files(course)
    found = [
        FileChange(
            name, "differs" if name in yours else "only in this release", data, is_made=False
        )
        for name, data in release.items()
        if name not in yours or plain(name, yours[name]) != plain(name, data)
    ]
    ours = {_assignment(name) for name in release}
    others = [name for name in yours if name not in release and _assignment(name) in ours]
    return found + [FileChange(name, "only in your course", is_made=False) for name in others]


def plan(course: Path, release: Files) -> list[FileChange]:
    """The changes that would merge `release` into a course that has a recorded base."""
    base, yours = unpack(course / BASE), course_files(course)
    for name in (name for name, data in yours.items() if YOURS.strip() in data):
        raise CourseError(f"{course / name} still has a conflict. Settle it, or use --undo.")
    in_base, kept = ({_assignment(name) for name in files} for files in (base, yours))
    changes = {}
    for name in sorted(base.keys() | release.keys()):
        folder = _assignment(name)
        if folder in kept - in_base:
            what = "not added: you have an assignment of this name. Rename yours to get it"
            changes[folder] = FileChange(folder, what, is_conflict=True, is_made=False)
        elif folder in in_base - kept:
            continue  # the instructor has removed or renamed it
        elif change := _change(name, base.get(name), yours.get(name), release.get(name)):
            changes[name] = change
    return list(changes.values())


def _assignment(name: str) -> str:
    """The folder of the assignment that a file belongs to, or ""."""
    parts = name.split("/")
    is_own = parts[0] == "solutions" and len(parts) > 2 and parts[1] != "common"
    return "/".join(parts[:2]) if is_own else ""


def _change(
    name: str, base: bytes | None, yours: bytes | None, new: bytes | None
) -> FileChange | None:
    was, own, now = (None if data is None else plain(name, data) for data in (base, yours, new))
    if now in (was, own):
        return None
    if new is None:
        if own == was:
            return FileChange(name, "removed")
        what = "kept: you have edited it, and the release has removed it"
        return FileChange(name, what, is_conflict=True, is_made=False)
    if yours is None and base is None:
        return FileChange(name, "added", with_fresh_seed(name, new))
    if yours is None:
        return FileChange(name, "stays deleted, though the release has changed it", is_made=False)
    if base is not None and all(map(is_text, (base, yours, new))):
        data, has_conflict = merged(name, base, yours, new)
        what = "updated" if own == was else "merged with your edits"
        what = "choose between the marked lines" if has_conflict else what
        return FileChange(name, what, data, has_conflict)
    if own == was:
        return FileChange(name, "updated", new)
    return FileChange(
        name + BESIDE, "the release's version, put beside yours", new, is_conflict=True
    )


def diff(course: Path, change: FileChange) -> str:
    """Without the seed, which is secret."""
    sides = [
        plain(change.name, data) if data else b""
        for data in (_read(course / change.name), change.data)
    ]
    if not all(map(is_text, sides)) or not (change.is_made or change.data):
        return ""
    old, new = (side.decode(errors="replace").splitlines(keepends=True) for side in sides)
    return "".join(difflib.unified_diff(old, new, f"now/{change.name}", f"new/{change.name}"))


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def apply(course: Path, changes: list[FileChange], release: Files) -> None:
    """The way back is written first, so that an interrupted upgrade can be undone too."""
    skipped = {change.name for change in changes if not change.is_made}
    base = {name: data for name, data in release.items() if _assignment(name) not in skipped}
    after = {change.name: change.data for change in changes if change.is_made}
    after[BASE] = zipped(base)
    before = {name: data for name in after if (data := _read(course / name)) is not None}
    record = json.dumps({name: digest(data) for name, data in after.items()})
    number = 1 + max(_undos(course), default=0)
    write_whole(course / UNDO / f"{number}.zip", zipped({**before, AFTER: record}))
    for name, data in after.items():
        _put(course, name, data)


def undo(course: Path) -> list[str]:
    """Take back the latest upgrade. Returns the files whose later edits were set aside."""
    if not _undos(course):
        raise CourseError("There is no upgrade to undo.")
    path = course / UNDO / f"{max(_undos(course))}.zip"
    before, aside = unpack(path), []
    for name, left in json.loads(before[AFTER]).items():
        now = _read(course / name)
        if now is not None and now != before.get(name) and digest(now) != left:
            aside.append(f".svmkit/edited/{digest(now)[:8]}/{name}")
            write_whole(course / aside[-1], now)
        _put(course, name, before.get(name))
    path.unlink()
    return aside


def _undos(course: Path) -> list[int]:
    return [int(path.stem) for path in (course / UNDO).glob("*.zip") if path.stem.isdecimal()]


def _put(course: Path, name: str, data: bytes | None) -> None:
    path = course / name
    if data is not None:
        write_whole(path, data)
        return
    path.unlink(missing_ok=True)
    for folder in path.parents[: name.count("/") - 1]:
        if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
            folder.rmdir()
