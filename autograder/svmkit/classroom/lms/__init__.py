"""One module for each system, and which of them a download or a sheet is from."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from svmkit.classroom.lms.blackboard import Blackboard
from svmkit.classroom.lms.brightspace import Brightspace
from svmkit.classroom.lms.canvas import Canvas
from svmkit.classroom.lms.github import GitHubClassroom
from svmkit.classroom.lms.gradescope import Gradescope
from svmkit.classroom.lms.moodle import Moodle
from svmkit.classroom.lms.plain import Plain, add_strays
from svmkit.classroom.lms.system import NameHints, System
from svmkit.classroom.people.identity import Directory
from svmkit.classroom.people.submissions import Download, Item, Submission
from svmkit.classroom.sheets.files import readings
from svmkit.classroom.sheets.layout import WHO, Layout
from svmkit.classroom.sheets.table import SheetTable, tables
from svmkit.model.errors import CourseError
from svmkit.upload.files import DAMAGED, is_clutter, is_read, member_name

# Those with the least mistakable names come first.
SYSTEMS = (Moodle(), Blackboard(), Brightspace(), Gradescope(), Canvas(), GitHubClassroom())
PLAIN = Plain()

_EXPECTED = "Expected an LMS's download, or one file or folder for each student."
_FEW = 10  # submissions, which could really be sections or downloads


def _system(names: Sequence[str], hints: NameHints) -> System:
    tops = {"".join(name.partition("/")[:2]) for name in names}
    tops = {top for top in tops if top.endswith("/") or is_read(top)} or tops
    return next((system for system in SYSTEMS if system.owns(tops, hints)), PLAIN)


def _recurs_in_folders(names: Sequence[str]) -> bool:
    """Whether several folders have a file of code with the same name, as students' folders do."""
    folders = defaultdict(set)
    for name in (name for name in names if "/" in name and is_read(name)):
        folders[name.rpartition("/")[2]].add(name.rpartition("/")[0])
    return any(len(holders) > 1 for holders in folders.values())


def unwrapped(items: list[Item], assignment: str) -> list[Item]:
    """Without the folders that hold the whole class. Files that lie beside those are kept."""
    own_work = re.compile(rf"(?i)({re.escape(assignment)}/)?{re.escape(assignment)}\.\w+")
    beside: list[Item] = []
    while len(tops := {i.top for i in items if "/" in i.name or is_read(i.name)}) == 1:
        top = tops.pop()
        inner = [replace(i, name=i.name.removeprefix(top)) for i in items if i.top == top]
        names = [item.name for item in inner if item.name]
        has_work = any(own_work.fullmatch(name) and is_read(name) for name in names)
        is_a_student = has_work and not _recurs_in_folders([n for n in names if "/" in n])
        is_named = any(s.owns([top], NameHints(assignment, Directory([]))) for s in SYSTEMS[:-1])
        if not names or is_a_student or is_named:
            break
        beside += [item for item in items if item.top != top]
        items = [item for item in inner if item.name]
    return items + [replace(item, name=f"../{item.name}") for item in beside]


def roster_in(items: Sequence[Item]) -> Item | None:
    names = {system.roster_file for system in SYSTEMS}
    return next((i for i in items if i.name.removeprefix("../") in names and not i.is_link), None)


def recognise(items: Sequence[Item], hints: NameHints) -> tuple[System, Download]:
    download = Download()
    for item in (item for item in items if item.top == "../"):
        download.skip(item, "not in the folder of submissions")
    items = [item for item in items if item.top != "../"]
    system = _system([item.name for item in items], hints)
    add_strays(system.read(items, hints, download), download)
    submissions = list(download.submissions.values())
    if not submissions:
        raise CourseError(f"There are no submissions in it. {_EXPECTED}")
    if system is PLAIN and len(submissions) <= _FEW:
        _refuse_whole_classes(submissions, hints)
    return system, download


def _refuse_whole_classes(submissions: list[Submission], hints: NameHints) -> None:
    """A section's folder, or a download inside the download, must not be graded as one student."""
    verdicts = Counter[bool]()
    example = ""
    for submission in submissions:
        names = list(_contents(submission))
        is_download = _system(names, hints) in SYSTEMS[:-1]
        in_folders = all("/" in name for name in names if is_read(name))
        is_class = is_download or in_folders and _recurs_in_folders(names)
        verdicts[is_class] += 1
        example = submission.key if is_class else example
    if verdicts[True] >= verdicts[False]:
        raise CourseError(
            f"{example} seems to hold the work of several students. {_EXPECTED} Grade it by "
            "itself, or move all the students into one folder."
        )


def _contents(submission: Submission) -> Iterator[str]:
    for file in submission.files:
        if file.item.name != file.name or not file.name.lower().endswith(".zip"):
            yield file.name
            continue
        try:
            with file.item.open() as stream, zipfile.ZipFile(stream) as archive:
                names = [member_name(info) for info in archive.infolist()]
        except DAMAGED:
            continue  # its result will say so
        yield from (name for name in names if not is_clutter(name))


def layouts(name: str, data: bytes) -> list[tuple[SheetTable, Layout]]:
    """The table of people in a text file, or in each tab of a workbook that has one."""
    found = []
    for sheets in readings(name, data):
        fits = ((t, s.layout(t)) for t in tables(sheets, WHO) for s in (*SYSTEMS, PLAIN))
        if fit := next(((table, layout) for table, layout in fits if layout), None):
            fit[0].refuse_broken_rows()
            found += [fit] if fit[1].people else []
    if not found:
        raise CourseError(
            f"{name} has no header row with a column such as ID, Username, Email or Name, or no "
            "students below it."
        )
    return found
