"""Make an upgrade's changes so that they can be finished after a kill, and taken back.

The way back is written first, as a zip in UNDO. Then UNFINISHED gets all that is to be written,
and is removed when that is done.
"""

import json
import os
from pathlib import Path

from svmkit.authoring.archive import zipped
from svmkit.authoring.release import unpack
from svmkit.authoring.upgrade import Upgrade, read
from svmkit.course.folders import BASE, UNFINISHED
from svmkit.model.errors import CourseError
from svmkit.model.storage import digest, rewrite, write_whole

UNDO = ".svmkit/undo"  # a zip for each upgrade, with the files as they were
AFTER = "after.json"  # in such a zip: a digest of each file as the upgrade left it
REMOVED = "removed.json"  # likewise: the mode of each file that it removed, or where it linked to


def apply(course: Path, upgrade: Upgrade) -> None:
    """Make the changes."""
    after = {change.name: change.data for change in upgrade.changes if change.is_made}
    after[BASE] = zipped(upgrade.base)
    before = {name: data for name in after if (data := read(course / name)) is not None}
    records = {
        AFTER: json.dumps({name: digest(data) for name, data in after.items()}),
        REMOVED: json.dumps({n: _kind(course / n) for n in before if after[n] is None}),
    }
    number = 1 + max(_undos(course), default=0)
    write_whole(course / UNDO / f"{number}.zip", zipped({**before, **records}), 0o600)
    written = {name: data for name, data in after.items() if data is not None}
    write_whole(course / UNFINISHED, zipped(written), 0o600)
    finish(course)


def _kind(path: Path) -> str | int:
    return os.readlink(path) if path.is_symlink() else path.stat().st_mode


def finish(course: Path) -> list[str]:
    """Write what UNFINISHED holds. Returns the files whose edits since were set aside."""
    aside = _restore(course, unpack(_latest(course)), unpack(course / UNFINISHED))
    (course / UNFINISHED).unlink()
    return aside


def undo(course: Path) -> list[str]:
    """Take back the latest upgrade. Returns the files whose later edits were set aside."""
    path = _latest(course)
    before = unpack(path)
    aside = _restore(course, before, before)
    for name, kind in json.loads(before.get(REMOVED, "{}")).items():
        if isinstance(kind, int):
            (course / name).chmod(kind & 0o7777)
        elif not (course / name).is_symlink():
            (course / name).unlink()
            (course / name).symlink_to(kind)
    (course / UNFINISHED).unlink(missing_ok=True)
    path.unlink()
    return aside


def _restore(course: Path, before: dict[str, bytes], wanted: dict[str, bytes]) -> list[str]:
    """Give each file of an upgrade its `wanted` contents, and remove those that have none."""
    aside = []
    for name, left in json.loads(before[AFTER]).items():
        now = read(course / name)
        if now is not None and now != before.get(name) and digest(now) != left:
            aside.append(f".svmkit/edited/{digest(now)[:8]}/{name}")
            write_whole(course / aside[-1], now)
        if name not in wanted:
            _remove(course, name)
        elif now != wanted[name]:
            rewrite(course / name, wanted[name])
    return aside


def _latest(course: Path) -> Path:
    if not _undos(course):
        raise CourseError("There is no upgrade to undo.")
    return course / UNDO / f"{max(_undos(course))}.zip"


def _undos(course: Path) -> list[int]:
    return [int(path.stem) for path in (course / UNDO).glob("*.zip") if path.stem.isdecimal()]


def _remove(course: Path, name: str) -> None:
    path = course / name
    path.unlink(missing_ok=True)
    for folder in path.parents[: name.count("/")]:
        if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
            folder.rmdir()
