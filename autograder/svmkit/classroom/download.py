"""What an LMS's download holds: whose files are whose, as far as their names say."""

from dataclasses import dataclass, field

from svmkit.classroom.listing import Item
from svmkit.classroom.people import Person
from svmkit.model.show import clean


@dataclass(eq=False)
class File:
    item: Item
    name: str  # as the student called it
    attempt: int = 0  # a later one is higher
    upload: int = 0  # likewise, within the attempt; 0 if the LMS does not say
    is_late: bool = False
    reply: str = ""  # the name under which the LMS takes feedback on it
    is_chosen: bool = False  # by the staff


@dataclass(eq=False)
class Submission:
    key: str  # what the download calls it
    people: list[Person]
    team: str = ""  # the name to look for among the teams
    is_stray: bool = False  # put into the LMS's download by hand
    files: list[File] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # reasons for a look


@dataclass
class Download:
    submissions: dict[str, Submission] = field(default_factory=dict)
    unused: list[tuple[str, str]] = field(default_factory=list)  # (file, why)

    def add(self, new: Submission, file: File) -> Submission:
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
