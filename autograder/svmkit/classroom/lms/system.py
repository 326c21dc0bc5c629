"""What there is to know of a system. Nothing outside its module asks which one it is."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from svmkit.classroom.people.identity import Directory, Person
from svmkit.classroom.people.submissions import Download, Item
from svmkit.classroom.sheets.files import Value
from svmkit.classroom.sheets.layout import Layout
from svmkit.classroom.sheets.table import SheetTable


@dataclass
class NameHints:
    """What helps to read a download's names."""

    assignment: str
    known: Directory  # the people of the gradebook and the roster


@dataclass
class ImportRow:
    """One student's row of a new file to import."""

    person: Person
    score: Value
    comment: str


class System:
    """An LMS, or another source of submissions."""

    name = ""
    gradebook = "the gradebook"  # what to export and pass as --gradebook
    upload = ""  # where feedback.zip goes
    takes_comments = False
    roster_file = ""  # one that is used if it lies in the download
    late_advice = "Give late work a row in adjustments.csv, with its deduction under add."
    team_advice = ""  # how to let the members of a team have different grades

    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        """Whether a download with these files and folders at its top is this system's."""
        raise NotImplementedError

    def read(self, items: Sequence[Item], hints: NameHints, download: Download) -> list[Item]:
        """Add to `download`, and return the items whose names are not this system's."""
        raise NotImplementedError

    def layout(self, table: SheetTable) -> Layout | None:
        """The shape of `table`, if it is this system's gradebook or roster."""
        return None

    def import_rows(
        self, entries: Sequence[ImportRow], title: str, points: float
    ) -> list[list[Value]]:
        """A file that makes a new column. Nothing, if only the system's own export is safe."""
        return []

    def advice(self, download: Download) -> str:
        """How to get the grades in, when no gradebook was given or none of its rows fits."""
        return f"Export {self.gradebook} for this assignment, and pass it with --gradebook."


def shared_prefix(names: Collection[str], separator: str, is_known: Callable[[str], bool]) -> str:
    """The start of all `names`, cut where most of the rests are known, or else at its longest."""
    common = os.path.commonprefix(list(names))
    cuts = [at + 1 for at, letter in enumerate(common) if letter == separator]
    best = max(cuts[::-1], key=lambda cut: sum(is_known(name[cut:]) for name in names), default=0)
    return common[:best]
