"""The file that goes back to the LMS: the instructor's own gradebook, filled in, or a new one."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import charset_normalizer

from svmkit.classroom.download import Person
from svmkit.classroom.sheets import csv_bytes
from svmkit.model.errors import CourseError
from svmkit.model.show import clean

MAX_SIZE = 50 * 2**20

_OWN_ID = {"Canvas": "id", "Moodle": "identifier", "Blackboard": "username"}
_IDS = (
    "id",
    "identifier",
    "username",
    "sid",
    "student id",
    "sis user id",
    "sis login id",
    "id number",
)
_EMAILS = ("email", "email address", "e mail")
_NAMES = ("student", "name", "full name", "student name", "first name", "last name", "surname")
_NOT_A_GRADE = re.compile(
    r".*((current|final) (score|points|grade))|section|sections|status|group|notes?|availability"
    r"|last (access|modified.*)|feedback.*|maximum grade|grade can be changed|(weighted )?total.*"
    r"|integration id|root account|.* (max points|submission time|lateness h m s)"
)


@dataclass
class Filled:
    data: bytes
    name: str
    notes: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # in the gradebook, with no submission
    unmatched: list[str] = field(default_factory=list)  # the other way round
    conflicts: list[str] = field(default_factory=list)  # cells that held another grade


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def _id(text: str) -> str:
    """Excel drops leading zeros."""
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", text.strip().casefold())


def _number(text: str) -> float | None:
    is_number = re.fullmatch(r"\d+([.,]\d+)?([eE]\+?\d\d?)?", text)
    return float(text.replace(",", ".")) if is_number else None


def _name(text: str) -> str:
    """The same for "Ann Lee", "Lee, Ann" and "ann_lee"."""
    return " ".join(sorted(_words(text).split()))


def _is_points_row(row: list[str]) -> bool:
    return any(cell.strip().casefold() == "points possible" for cell in row)


class Gradebook:
    def __init__(self, path: Path, assignment: str, column: str | None) -> None:
        self.path = path
        self.encoding, self.delimiter, (self.header, *self.rows) = _read(path)
        self.titles = [_words(title) for title in self.header]
        self.column = self._find_column(assignment, column)
        for row in self.rows:
            row += [""] * (len(self.header) - len(row))
        for row in self._students():
            self._maximum(row)  # to refuse a bad one before the grading, not after

    def _find_column(self, assignment: str, asked: str | None) -> int:
        others = [
            at
            for at, title in enumerate(self.titles)
            if title and title not in _IDS + _EMAILS + _NAMES and not _NOT_A_GRADE.fullmatch(title)
        ]
        if asked:
            found = [at for at, title in enumerate(self.titles) if title == _words(asked)]
            found = found or [at for at in others if f" {_words(asked)} " in f" {self.titles[at]} "]
        else:
            spelled = re.sub(r"(\d+)", r" ?0?\1", assignment).replace("hw", "(hw|home ?work)")
            found = [at for at in others if re.search(rf"\b{spelled}\b", self.titles[at])]
            found = found or [at for at in others if self.titles[at] in ("grade", "score")]
            if not others:
                self.header.append(assignment)
                return len(self.header) - 1
            if len(others) == 1 and not any(
                "".join(row[others[0] :][:1]).strip() for row in self._students()
            ):
                found = others
        if len(found) != 1:
            choices = ", ".join(repr(self.header[at]) for at in (found or others)[:30])
            raise CourseError(
                f"{self.path}: which column is {assignment}'s? Name one of {choices} with --column."
            )
        return found[0]

    def _cells(self, row: list[str], titles: tuple[str, ...]) -> list[str]:
        return [
            c.strip() for t, c in zip(self.titles, row, strict=False) if t in titles and c.strip()
        ]

    def _students(self) -> list[list[str]]:
        rows = [row for row in self.rows if not _is_points_row(row)]
        return [row for row in rows if self._cells(row, _IDS + _EMAILS + _NAMES)]

    def _maximum(self, row: list[str]) -> str:
        """What the assignment is out of, as Canvas, Moodle or Blackboard says it; or ""."""
        canvas = [r[self.column].strip() for r in self.rows[:3] if _is_points_row(r)]
        blackboard = re.findall(r"Total Pts: *([\d.,]+)", self.header[self.column])
        stated = next(filter(None, canvas + self._cells(row, ("maximum grade",)) + blackboard), "")
        if stated and _number(stated) is None:
            raise CourseError(f"{self.path}: the assignment is out of {stated!r}, not a number.")
        return stated

    def fill(self, scores: list[tuple[Person, float | None]], points: float, system: str) -> Filled:
        rows, filled = self._students(), Filled(b"", "gradebook.csv")
        filled.notes.append(clean(f"The grades are in its column {self.header[self.column]!r}."))
        places = self.match([person for person, _ in scores], system)
        for (person, score), place in zip(scores, places, strict=True):
            if place is None:
                filled.unmatched.append(person.label)
            elif score is not None:
                self._enter(rows[place], person, score, points, filled)
        for place in sorted(set(range(len(rows))) - set(places)):
            ids = [f"({cell})" for cell in self._cells(rows[place], _IDS + _EMAILS)[:1]]
            filled.absent.append(clean(" ".join(self._cells(rows[place], _NAMES) + ids), 200))
        filled.data = csv_bytes([self.header, *self.rows], self.delimiter, self.encoding)
        return filled

    def _enter(self, row: list[str], who: Person, score: float, points: float, to: Filled) -> None:
        stated, old = self._maximum(row), row[self.column].strip(" -")
        maximum = _number(stated) or points
        if maximum != points:
            to.notes[1:] = [f"That is out of {maximum:g}, so the scores are scaled to it."]
        grade = round(score * maximum / points, 2)
        if old and _number(old) != grade:
            # "EX", or a grade for work that svmkit gave nothing, was entered on purpose.
            is_kept = _number(old) is None or not score
            change = f"kept {old}, not {grade:g}" if is_kept else f"replaced {old} with {grade:g}"
            to.conflicts.append(clean(f"{who.label}: {change}", 200))
            if is_kept:
                return
        has_commas = "," in stated or (self.delimiter == ";" and "." not in stated)
        row[self.column] = f"{grade:g}".replace(".", "," if has_commas else ".")

    def match(self, people: list[Person], system: str) -> list[int | None]:
        """Each person's row among the students'. A grade never goes where two could be meant."""
        own = _OWN_ID.get(system, "")
        index: dict[str, set[int]] = defaultdict(set)
        for at, row in enumerate(self._students()):
            for cell in self._cells(row, (own,) if own and own in self.titles else _IDS + _EMAILS):
                # Moodle writes "Participant 12", in the course's language.
                index[_id(cell.split()[-1] if own == "identifier" else cell)].add(at)
            if not (own and own in self.titles):
                index[f"name {_name(' '.join(self._cells(row, _NAMES)))}"].add(at)

        def place(person: Person) -> int | None:
            keys = [_id(person.email), _id(person.id or person.name), f"name {_name(person.name)}"]
            if own and own not in self.titles and system != "Blackboard":
                del keys[1]  # that LMS's numbers mean nothing in another gradebook
            found = next(
                (index[key] for key in keys if key.strip() not in ("", "name") and key in index),
                set(),
            )
            return min(found) if len(found) == 1 else None

        places = [place(person) for person in people]
        claims = Counter(places)
        return [at if claims[at] == 1 else None for at in places]


def _read(path: Path) -> tuple[str, str, list[list[str]]]:
    """The encoding, the separator, and the rows from the header on."""
    if path.stat().st_size > MAX_SIZE:
        raise CourseError(f"{path} is larger than {MAX_SIZE // 2**20} MB.")
    data = path.read_bytes()
    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
    best = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1).best()
    if best is None or data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is not a CSV file. In Excel, use Save As > CSV UTF-8.")
    encoding = "utf-8-sig" if best.encoding == "utf_8" and best.bom else best.encoding
    for delimiter in ",;\t|":
        try:
            lines = io.StringIO(str(best), newline="")
            rows = [r for r in csv.reader(lines, delimiter=delimiter) if "".join(r).strip()]
        except csv.Error as error:
            raise CourseError(f"{path}: {error}") from None
        for at, row in enumerate(rows[:20]):
            titles = [_words(cell) for cell in row if cell.strip()]
            if len(titles) > 1 and set(titles) & {*_IDS, *_EMAILS, *_NAMES}:
                return encoding, delimiter, rows[at:]
    raise CourseError(
        f"{path} has no header row with a column such as ID, Identifier, Username, Email or Name."
    )


def new_gradebook(
    scores: list[tuple[Person, float | None]], assignment: str, points: float, system: str
) -> Filled | None:
    """What an LMS imports, when the instructor gave no gradebook."""
    rows: list[list[object]]
    if system == "Canvas":
        rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment]]
        rows += [["Points Possible", "", "", "", "", points]]
        rows += [[person.name, person.id, "", "", "", score] for person, score in scores]
    elif system == "Moodle":
        rows = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
        rows += [[f"Participant {person.id}", person.name, score, "-"] for person, score in scores]
    elif system == "Blackboard":
        rows = [["Username", assignment]]
        rows += [[person.id, score] for person, score in scores]
    else:
        return None
    note = f"To fill an existing column, export {system}'s own file and pass it with --gradebook."
    return Filled(csv_bytes(rows), "import.csv", [note])
