"""What `svmkit upgrade` would change in a course."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from svmkit.authoring.earlier import digest_of, parts, releases
from svmkit.authoring.merge import is_text, merged, plain
from svmkit.authoring.release import Files, course_files, unpack, with_fresh_seed
from svmkit.course.folders import BASE, CONFLICT
from svmkit.model.errors import CourseError

BESIDE = "new-release"  # the folder for the release's version of what cannot be merged


@dataclass
class FileChange:
    """What an upgrade does to one file."""

    name: str
    what: str
    data: bytes | None = None  # None removes the file
    is_conflict: bool = False
    is_made: bool = True  # or it is only reported


@dataclass
class Upgrade:
    """The changes, and the base that the course has after them."""

    changes: list[FileChange]
    base: Files


def plan(course: Path, release: Files) -> Upgrade:
    """Merge each part that has a recorded base. Replace any other whole, or leave it whole."""
    base = unpack(course / BASE) if (course / BASE).is_file() else {}
    yours = course_files(course)
    for name in (name for name, data in yours.items() if CONFLICT in data):
        raise CourseError(f"{course / name} still has a conflict. Settle it, or use --undo.")
    was, own, new = parts(base), parts(yours), parts(release)
    edited = _edited_without_a_base(was, own, new)
    upgrade = Upgrade([], {})
    for part in sorted(was.keys() | new.keys()):
        old, mine, theirs = (side.get(part, {}) for side in (was, own, new))
        if part in edited:
            upgrade.changes += _put_beside(course, part, theirs, edited[part])
            continue
        upgrade.base |= theirs
        is_an_assignment = part not in {*old, *theirs}
        if is_an_assignment and not mine and (old or (not base and part in releases()[0])):
            continue  # the instructor has removed or renamed it
        old = old or mine  # which is as some release had it
        for name in sorted(old.keys() | theirs.keys()):
            if change := _change(name, old.get(name), mine.get(name), theirs.get(name)):
                upgrade.changes.append(change)
    return upgrade


def _edited_without_a_base(
    was: dict[str, Files], own: dict[str, Files], new: dict[str, Files]
) -> dict[str, str]:
    """The parts that must be left whole, each with the reason."""
    edited = {
        part: "it differs from every release, and has no base to merge with"
        for part in (own.keys() & new.keys()) - was.keys()
        if digest_of(own[part]) not in {digest_of(new[part]), *(r.get(part) for r in releases())}
    }
    newer = [
        p
        for p in edited
        if p.startswith("solutions/common/") and digest_of(new[p]) != releases()[0].get(p)
    ]
    for part in new.keys() - edited.keys() - was.keys():
        for module in (PurePosixPath(name).stem for name in newer):
            if any(
                re.search(rf"(?m)^(import|from) {module}\b".encode(), text)
                for text in new[part].values()
            ):
                edited[part] = f"the new one needs the new {module}.py, and you have edited yours"
    return edited


def _put_beside(course: Path, part: str, theirs: Files, reason: str) -> list[FileChange]:
    """Nothing, if no release has ever changed this part. It is a conflict only the first time."""
    copies = {f"{BESIDE}/{name}": data for name, data in theirs.items()}
    missing = {name: data for name, data in copies.items() if read(course / name) != data}
    if {release.get(part) for release in releases()} == {digest_of(theirs)}:
        return []
    what = f"left whole, since {reason}. The release's is in {BESIDE}/{part}"
    return [
        FileChange(part, what, is_conflict=bool(missing), is_made=False),
        *(FileChange(name, "", data) for name, data in missing.items()),
    ]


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
        f"{BESIDE}/{name}",
        "the release's version of a file that you have edited",
        new,
        is_conflict=True,
    )


def diff(course: Path, change: FileChange) -> str:
    """Without the seed, which is secret."""
    sides = [
        plain(change.name, data) if data else b""
        for data in (read(course / change.name), change.data)
    ]
    if not (all(map(is_text, sides)) and change.is_made and change.what):
        return ""
    old, new = (side.decode(errors="replace").splitlines(keepends=True) for side in sides)
    return "".join(difflib.unified_diff(old, new, f"now/{change.name}", f"new/{change.name}"))


def read(path: Path) -> bytes | None:
    """A file's contents, if it is there."""
    return path.read_bytes() if path.is_file() else None
