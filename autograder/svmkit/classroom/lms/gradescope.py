"""Gradescope. Its export has submission_<id>/, and says whose each is in a YAML file."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, timezone
from typing import Any

from svmkit.classroom.lms.system import NameHints, System
from svmkit.classroom.people.identity import EMAIL, NUMBER, Person, called
from svmkit.classroom.people.submissions import Download, Item, Submission, SubmittedFile
from svmkit.classroom.sheets.layout import Column, Layout, read_people
from svmkit.classroom.sheets.table import SheetTable
from svmkit.model.errors import CourseError
from svmkit.model.show import clean

_NAME = re.compile(r"(?P<id>submission_\d+)/(?P<file>.*)")
_METADATA = "submission_metadata.yml"


def _person(fields: dict[str, str]) -> Person:
    name, sid, email = (fields.get(f":{part}", "") for part in ("name", "sid", "email"))
    sid = "" if sid in ("~", "null") else sid
    return Person(name, {NUMBER: sid, EMAIL: email})


def _time(created: Any) -> datetime | None:
    """It is a YAML time, or a Ruby object that has one. Without an offset, it is in UTC."""
    import yaml

    text = created.get("utc") if isinstance(created, dict) else created
    try:
        time = yaml.safe_load(text) if isinstance(text, str) else None
    except (yaml.YAMLError, ValueError):
        return None
    if not isinstance(time, datetime):
        return None
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)


def _metadata(item: Item) -> dict[str, tuple[list[Person], datetime | None]]:
    """Who handed in each submission, and when."""
    import yaml

    with item.open() as stream:
        text = re.sub(rb"(?m)^\.\.\.\s*$", b"", stream.read())  # Gradescope leaves these in
    try:
        entries = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # text only
        return {
            key: (list(map(_person, entry[":submitters"])), _time(entry.get(":created_at")))
            for key, entry in entries.items()
        }
    except yaml.YAMLError as error:
        raise CourseError(clean(f"{_METADATA} is not as Gradescope writes it: {error}")) from None
    except (AttributeError, LookupError, TypeError):
        raise CourseError(f"{_METADATA} does not list each submission's :submitters:.") from None


class Gradescope(System):
    name = "Gradescope"
    gradebook = "your LMS's gradebook"

    def owns(self, tops: Collection[str], hints: NameHints) -> bool:
        return 2 * sum(bool(_NAME.fullmatch(top)) for top in tops) >= max(len(tops), 1)

    def read(self, items: Sequence[Item], hints: NameHints, download: Download) -> list[Item]:
        metadata = next((_metadata(item) for item in items if item.name == _METADATA), {})
        matches = {item: match for item in items if (match := _NAME.fullmatch(item.name))}
        for item, match in matches.items():
            people, time = metadata.get(match["id"], ([], None))
            new = Submission(match["id"], people or [called(match["id"])])
            download.add(new, SubmittedFile(item, match["file"], time=time))
        for key in sorted(metadata.keys() - download.submissions.keys()):
            download.unused.append((clean(key), f"named in {_METADATA}, but not in the download"))
        return [item for item in items if item not in matches and item.name != _METADATA]

    def layout(self, table: SheetTable) -> Layout | None:
        """The grades of one assignment, or of a course."""
        columns = []
        for at, title in enumerate(table.titles):
            is_the_one = title == "total score"
            maximum = table.find("max points" if is_the_one else f"{title} max points")
            if title and maximum is not None:
                out_of = table.values(maximum)
                columns.append(Column(at, table.header[at], out_of, True, is_the_one=is_the_one))
        people = read_people(table) if columns else {}
        return Layout(people, columns) if people else None
