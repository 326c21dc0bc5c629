"""No system: a file or folder named after each student, and a spreadsheet of the staff's own."""

import re
from collections.abc import Collection, Sequence

from svmkit.classroom.lms.system import NameHints, System
from svmkit.classroom.people.identity import called
from svmkit.classroom.people.submissions import Download, Item, Submission, SubmittedFile
from svmkit.classroom.sheets.layout import (
    MAXIMUM,
    WHO,
    Column,
    Layout,
    other_columns,
    points_rows,
    read_people,
)
from svmkit.classroom.sheets.table import SheetTable
from svmkit.upload.files import is_read

_WRONG_KIND = re.compile(r"(?i)\.(pdf|docx?|html?|rar|7z|tar|t?gz)$")  # but handed in all the same
_OUT_OF = re.compile(
    r"(?i)(?:/|\bout of|\bmax\w*\.?:?|\bvon|\bsur) *([\d.,]*\d)"
    r"|[(\[] *([\d.,]*\d) *(?:p|pts?|points?|marks?|punkte)\b"
)
_PERCENT = re.compile(r"(?i)(?<![\d ]) *%|\bpercent")  # not "(10%)", which is a weight
_BARE_NUMBER = re.compile(r"[(\[] *[\d.,]+ *[)\]]")
_GRADE = ("grade", "score", "mark", "points")


def _column(table: SheetTable, at: int, points: list[int]) -> Column:
    header = table.header[at]
    out_of = [table.cell(row, at) for row in points] + table.values(table.find(*MAXIMUM, "max"))
    out_of += ["".join(groups) for groups in _OUT_OF.findall(header)]
    out_of += ["100"] if _PERCENT.search(header) else []
    title = _BARE_NUMBER.sub("", _OUT_OF.sub("", header))
    is_unclear = bool(_BARE_NUMBER.search(header))  # its points, or an LMS's number for it
    is_the_one = re.sub(r"\W", "", title).casefold() in _GRADE
    return Column(at, title, out_of, needs_out_of=is_unclear, is_the_one=is_the_one)


def add_strays(items: Sequence[Item], download: Download) -> None:
    """Work that the staff have put into an LMS's download, under a student's name."""
    with_code = {item.top for item in items if is_read(item.name)}
    strays = Download()
    Plain().read([item for item in items if item.top in with_code], None, strays)
    download.unused += strays.unused
    for key, submission in strays.submissions.items():
        submission.is_stray = True
        download.submissions[f"{key}/"] = submission  # which is no LMS's key
    for item in (item for item in items if item.top not in with_code):
        download.skip(item, "its name does not say whose it is")


class Plain(System):
    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        return True

    def read(
        self, items: Sequence[Item], hints: NameHints | None, download: Download
    ) -> list[Item]:
        for item in items:
            who, is_inside, name = item.name.partition("/")
            if not is_inside:
                who, name = re.sub(r"(?i)(\.(py|ipynb|tar))?\.\w+$", "", item.name), item.name
            if is_inside or not item.is_link and (is_read(name) or _WRONG_KIND.search(name)):
                download.add(Submission(who, [called(who)], team=who), SubmittedFile(item, name))
            else:
                download.skip(
                    item, "links are not followed" if item.is_link else "not a submission"
                )
        return []

    def layout(self, table: SheetTable) -> Layout | None:
        if not WHO & set(table.titles):
            return None
        people = read_people(table)
        points = points_rows(table, people)
        return Layout(people, [_column(table, at, points) for at in other_columns(table)])
