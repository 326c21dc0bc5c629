"""Work out whose files are whose, from the names that each LMS gives them."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import yaml

from svmkit.classroom.listing import Item
from svmkit.model.errors import CourseError
from svmkit.model.show import clean
from svmkit.submission.upload import is_read

_CANVAS = re.compile(
    r"(?:(?P<name>[^/]*?)_)??(?P<late>(?i:late)_)?(?P<id>\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<who>[^/]+?)_attempt_(?P<time>\d[\d-]+)(?:_(?P<file>.+)|\.txt)")
_GRADESCOPE = re.compile(r"(?P<id>submission_\d+)/(?P<file>.*)")
_METADATA = "submission_metadata.yml"
_WRONG_KIND = re.compile(r"(?i)\.(pdf|docx?|html?|rar|7z|tar|t?gz)$")  # but handed in all the same


@dataclass
class Person:
    name: str
    id: str = ""
    email: str = ""
    label: str = ""  # unique in the class, and safe as a file name and in a spreadsheet


@dataclass
class Submission:
    people: list[Person]
    files: list[Item] = field(default_factory=list)  # under the names that the student gave them
    late: bool = False


@dataclass
class Download:
    system: str
    submissions: dict[str, Submission] = field(default_factory=dict)
    unused: list[tuple[str, str]] = field(default_factory=list)  # (file, why)

    def add(self, key: str, people: list[Person], item: Item, name: str | None) -> Submission:
        submission = self.submissions.setdefault(key, Submission(people))
        if item.is_link:
            self.skip(item, "links are not followed")
        elif name and not item.name.endswith("/"):
            submission.files.append(replace(item, name=name))
        return submission

    def skip(self, item: Item, why: str = "its name does not say whose it is") -> None:
        if not item.name.endswith("/"):
            self.unused.append((clean(item.name, 300), why))


def recognise(items: list[Item], assignment: str) -> Download:
    items = _unwrapped(items, assignment)
    system, read = _system(items)
    download = Download(system)
    read(download, items)
    if not download.submissions:
        raise CourseError("There are no submissions in it. Expected a file or folder per student.")
    _label([person for s in download.submissions.values() for person in s.people])
    return download


def _system(items: list[Item]) -> tuple[str, Callable[[Download, list[Item]], None]]:
    tops = {"".join(item.name.partition("/")[:2]) for item in items}
    tops = {top for top in tops if top.endswith("/") or is_read(top)} or tops
    for system, pattern, read in (
        ("Moodle", _MOODLE, _moodle),
        ("Blackboard", _BLACKBOARD, _blackboard),
        ("Gradescope", _GRADESCOPE, _gradescope),
        ("Canvas", _CANVAS, _canvas),
    ):
        found = [match for top in tops if (match := pattern.fullmatch(top))]
        if found and 2 * len(found) >= len(tops) and (system != "Canvas" or _are_ids(found)):
            return system, read
    return "plain", _plain


def _are_ids(matches: list[re.Match[str]]) -> bool:
    """Not so in ann_2024_05_hw.py and bo_2024_05_hw.py, where two people share the number."""
    return len({(m["id"], m["name"]) for m in matches}) == len({m["id"] for m in matches})


def _unwrapped(items: list[Item], assignment: str) -> list[Item]:
    """Without the folders that hold the whole class."""
    own_work = re.compile(rf"(?i)({re.escape(assignment)}/)?{re.escape(assignment)}\.\w+")
    while len({item.name.partition("/")[0] for item in items}) == 1 and "/" in items[0].name:
        inner = [replace(item, name=item.name.partition("/")[2]) for item in items]
        inner = [item for item in inner if item.name]
        if (
            _system(items)[0] != "plain"
            or not inner
            or any(own_work.fullmatch(i.name) for i in inner)
        ):
            break  # it is the folder of the class's only student
        items = inner
    return items


def _plain(download: Download, items: list[Item]) -> None:
    for item in items:
        folder, is_inside, name = item.name.partition("/")
        if is_inside:
            download.add(folder, [Person(folder)], item, name)
        elif not item.is_link and (is_read(item.name) or _WRONG_KIND.search(item.name)):
            stem = re.sub(r"(?i)(\.(py|ipynb|tar))?\.\w+$", "", item.name)
            download.add(stem, [Person(stem)], item, item.name)
        else:
            download.skip(item, "links are not followed" if item.is_link else "not a submission")


def _moodle(download: Download, items: list[Item]) -> None:
    for item in items:
        if match := _MOODLE.fullmatch(item.name):
            download.add(match["id"], [Person(match["name"], match["id"])], item, match["file"])
        else:
            download.skip(item)


def _canvas(download: Download, items: list[Item]) -> None:
    newest: dict[tuple[str, str], tuple[re.Match[str], Item]] = {}
    matches = [(_CANVAS.fullmatch(item.name), item) for item in items]
    for match, item in sorted(matches, key=lambda pair: int(pair[0] and pair[0]["upload"] or 0)):
        if not match:
            download.skip(item)
            continue
        # Canvas adds -1, -2, ... to the name of a file that is handed in again.
        key = match["id"], re.sub(r"-\d+(?=\.\w+$)", "", match["file"] or match["entry"])
        if key in newest:
            download.skip(newest[key][1], "handed in again later")
        newest[key] = match, item
    for (number, original), (match, item) in newest.items():
        name = original if original.endswith(".py") else match["file"] or original  # for imports
        submission = download.add(number, [Person(match["name"] or number, number)], item, name)
        submission.late |= bool(match["late"])


def _blackboard(download: Download, items: list[Item]) -> None:
    matches = {item: match for item in items if (match := _BLACKBOARD.fullmatch(item.name))}
    latest = dict(sorted((match["who"], match["time"]) for match in matches.values()))
    title = os.path.commonprefix([who[: who.rfind("_") + 1] for who in latest])
    people = {who: Person(*[who[title.rfind("_") + 1 :]] * 2) for who in latest}
    for item in items:
        match = matches.get(item)
        if not match or match["time"] != latest[match["who"]]:
            download.skip(item, *["an earlier attempt"] * bool(match))
            continue
        person = people[match["who"]]
        if not (match["file"] or item.is_link):  # the receipt has the full name and the user name
            with item.open() as receipt:
                line = receipt.readline(1000).decode("utf-8-sig", "replace")
            if (named := re.match(r"\w+: *(.*) \((.+)\)", line)) and match["who"].endswith(
                named[2]
            ):
                person.name, person.id = named.groups()
        download.add(match["who"], [person], item, match["file"])


def _gradescope(download: Download, items: list[Item]) -> None:
    submitters = {
        k: v for item in items if item.name == _METADATA for k, v in _submitters(item).items()
    }
    for item in items:
        if match := _GRADESCOPE.fullmatch(item.name):
            people = submitters.get(match["id"]) or [Person(match["id"])]
            download.add(match["id"], people, item, match["file"])
        elif item.name != _METADATA:
            download.skip(item)
    for key in sorted(submitters.keys() - download.submissions.keys()):
        download.unused.append((clean(key), f"named in {_METADATA}, but not in the download"))


def _submitters(item: Item) -> dict[str, list[Person]]:
    with item.open() as stream:
        text = re.sub(rb"(?m)^\.\.\.\s*$", b"", stream.read())  # Gradescope leaves these in
    try:
        entries = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # text only
        return {
            key: [
                Person(*(str(who.get(f":{part}", "")) for part in ("name", "sid", "email")))
                for who in entry[":submitters"]
            ]
            for key, entry in entries.items()
        }
    except (yaml.YAMLError, AttributeError, LookupError, TypeError) as error:
        raise CourseError(f"{_METADATA} is not as Gradescope writes it: {error}") from None


def _label(people: list[Person]) -> None:
    def safe(text: str) -> str:
        text = re.sub(r'[\\/:*?"<>|\t\n]', "_", clean(text)).encode()[:100].decode(errors="ignore")
        text = text.lstrip(" .=+-@").rstrip(" .") or "student"
        return f"{text}_" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", text) else text

    shared, taken = Counter(safe(person.name).casefold() for person in people), set()
    for person in people:
        person.name, person.id, person.email = (
            clean(t, 200) for t in (person.name, person.id, person.email)
        )
        label = safe(person.name)
        if shared[label.casefold()] > 1 and (person.id or person.email):
            label += f" ({safe(person.id or person.email)})"
        person.label, number = label, 1
        while person.label.casefold() in taken:
            number += 1
            person.label = f"{label} ({number})"
        taken.add(person.label.casefold())
