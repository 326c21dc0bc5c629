"""The files in a class's folder or zip."""

import re
import unicodedata
import zipfile
from pathlib import Path

from svmkit.classroom.people.submissions import Item
from svmkit.model.errors import CourseError
from svmkit.model.limits import MAX_FOLDER_DEPTH
from svmkit.upload.files import DAMAGED, is_clutter, is_link, member_name

MAX_CLASS_FILES = 500_000
STATE = ".svmkit"  # in a folder of results


def list_items(path: Path, skip: list[Path]) -> list[Item]:
    """Everything but clutter, folders of results, and the paths in `skip`."""
    path = path.resolve()
    items = _in_folder(path, {p.resolve() for p in skip}) if path.is_dir() else _in_zip(path)
    if len(items) > MAX_CLASS_FILES:
        raise CourseError(f"{path} has more than {MAX_CLASS_FILES:,} files. Grade it in parts.")
    return sorted((item for item in items if not is_clutter(item.name)), key=lambda i: i.name)


def _tidy(name: str) -> str:
    return re.sub(r"^(\.?/)+", "", unicodedata.normalize("NFC", name))


def _in_zip(path: Path) -> list[Item]:
    try:
        with zipfile.ZipFile(path) as archive:
            infos = archive.infolist()
    except DAMAGED:
        raise CourseError(f"{path} is neither a folder nor a whole zip file.") from None
    items = [Item(_tidy(member_name(i)), str(path), at, is_link(i)) for at, i in enumerate(infos)]
    return [item for item in items if item.name]


def _in_folder(folder: Path, skip: set[Path]) -> list[Item]:
    items: list[Item] = []
    todo = [("", folder)]
    while todo and len(items) <= MAX_CLASS_FILES:
        prefix, here = todo.pop()
        for path in (path for path in here.iterdir() if path not in skip):
            name = _tidy(prefix + path.name)
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                items.append(Item(name, str(path), is_link=True))
            elif path.is_file() or name.count("/") > 2 * MAX_FOLDER_DEPTH:  # the parser refuses it
                items.append(Item(name, str(path)))
            elif not is_clutter(name) and not (path / STATE / "scores.json").exists():
                items.append(Item(f"{name}/", str(path)))
                todo.append((f"{name}/", path))
    return items
