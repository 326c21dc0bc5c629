"""What an LMS's download holds: whose files are whose, as far as their names say."""

import functools
import os
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO

from svmkit.classroom.people.identity import Person
from svmkit.model.show import clean


@dataclass(frozen=True)
class Item:
    """A file or folder in the download."""

    name: str  # a folder's ends with "/"
    source: str  # the file, or the zip that holds it
    index: int | None = None  # in that zip
    is_link: bool = False

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    @property
    def top(self) -> str:
        """The file or folder at the top that this is, or is in."""
        return "".join(self.name.partition("/")[:2])

    def open(self) -> IO[bytes]:
        if self.index is None:
            return open(self.source, "rb")
        archive = _archive(self.source, os.stat(self.source).st_mtime_ns)
        return archive.open(archive.infolist()[self.index])


@functools.lru_cache(1)
def _archive(path: str, modified: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


@dataclass(eq=False)
class SubmittedFile:
    """One of a student's files, with what the LMS says of it."""

    item: Item
    name: str  # as the student called it
    attempt: int = 0  # a later one is higher
    upload: int = 0  # likewise, within the attempt; 0 if the LMS does not say
    is_late: bool = False
    time: datetime | None = None  # of its upload, by the LMS's clock, and perhaps without a zone
    reply: str = ""  # the name under which the LMS takes feedback on it
    is_chosen: bool = False  # by the staff


@dataclass(eq=False)
class Submission:
    """The work of one student or team, in all its attempts."""

    key: str  # what the download calls it
    people: list[Person]
    team: str = ""  # the name to look for among the teams
    is_stray: bool = False  # put into the LMS's download by hand
    files: list[SubmittedFile] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # reasons for a look
    may_be_a_team: bool = False  # then others read what is sent back to it
    is_unconfirmed: bool = False  # no list of the class says whether it is a team's
    has_one_grade: bool = False  # if it is a team's, the LMS gives all its members the same


@dataclass
class Download:
    """The submissions, by their keys."""

    submissions: dict[str, Submission] = field(default_factory=dict)
    unused: list[tuple[str, str]] = field(default_factory=list)  # (file, why)

    def add(self, new: Submission, file: SubmittedFile) -> Submission:
        """Add a file to the submission with `new`'s key. A folder only makes that exist."""
        submission = self.submissions.setdefault(new.key, new)
        if file.item.is_link:
            self.skip(file.item, "links are not followed")
        elif file.name and not file.item.is_folder:
            submission.files.append(file)
        return submission

    def skip(self, item: Item, why: str) -> None:
        if not item.is_folder:
            self.unused.append((clean(item.name, 300), why))
