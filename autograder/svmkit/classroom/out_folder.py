"""The --out folder. svmkit overwrites or removes only what it wrote, and as it wrote it."""

import contextlib
import hashlib
import itertools
import logging
import os
import re
import shutil
import stat
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import filelock

from svmkit.classroom.lms.listing import STATE
from svmkit.model.errors import CourseError
from svmkit.model.storage import write_whole

SHEETS = ("grades.csv", "gradebook.csv", "gradebook.xlsx", "import.csv")
QUIZZES = ("quiz.html", "quiz-key.html")
OURS = (*SHEETS, *QUIZZES, "report.html", "written.html", "feedback.zip", "students")

_A_STUDENTS = re.compile(r"(students/[^./][^/]{0,250}|answers)/\w+\.\w+")

log = logging.getLogger(__name__)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class OutFolder:
    """The folder's files, and a ledger of the digests with which svmkit wrote them."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.state = self.path / STATE
        self.saved, self.staging = self.state / "results", self.state / "staging"
        self.kept: list[str] = []  # files that this run has moved to `kept_in`
        self.kept_in: Path | None = None
        self._ledger = self.state / "written.txt"
        self._ours: dict[str, set[str]] = defaultdict(set)  # the digests that a file may have
        self._written: dict[str, str] = {}  # by this run

    @contextlib.contextmanager
    def claim(self) -> Iterator[None]:
        """Take the folder for this run. One that is refused before it writes leaves no trace."""
        made = [path for path in (self.state, self.path) if not path.exists()]
        self.state.mkdir(0o700, parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.state / "lock").acquire(blocking=False)
        except filelock.Timeout:
            raise CourseError(f"Another svmkit is grading into {self.path}.") from None
        try:
            with lock:
                if self._ledger.exists():
                    for line in self._ledger.read_text("utf-8", "replace").split("\n"):
                        its, _, name = line.partition(" ")
                        self._ours[name].add(its)
                yield
        finally:
            if made and set(os.listdir(self.state)) <= {"lock"}:
                (self.state / "lock").unlink(missing_ok=True)
                for path in made:
                    path.rmdir()

    def prepare(self) -> None:
        """Make the folder private, and remove what an interrupted run left half-written."""
        is_shared = self.path.stat().st_mode & stat.S_ISVTX or Path.cwd().is_relative_to(self.path)
        for folder in [self.path / "students", self.state] + ([] if is_shared else [self.path]):
            folder.mkdir(0o700, exist_ok=True)
            self.hide(folder)
        shutil.rmtree(self.staging, ignore_errors=True)
        self.staging.mkdir(exist_ok=True)
        for pattern in ("", "students/*/", f"{STATE}/", f"{STATE}/*/"):
            for partial in self.path.glob(f"{pattern}.*.[0-9]*.partial"):
                partial.unlink()

    def hide(self, path: Path) -> None:
        """Let only its owner read a file or folder."""
        try:
            path.chmod(path.stat().st_mode & 0o700)
        except PermissionError:
            log.debug("%s is another user's, or on a drive without modes", path)

    def read(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if path.is_file() else None

    def is_ours(self, name: str, data: bytes) -> bool:
        return digest(data) in self._ours.get(name, ())

    def write(self, name: str, data: bytes) -> None:
        old, self._written[name] = self.read(name), digest(data)
        if old != data:
            self.make_way(name)
        if not self.is_ours(name, data):  # first, so that an interrupted run knows it
            with self._ledger.open("a", encoding="utf-8") as ledger:
                ledger.write(f"{self._written[name]} {name}\n")
        if name in SHEETS:  # to show what was changed in it
            write_whole(self.state / "sheets" / f"{digest(data)}-{name}", data)
        if old != data:
            write_whole(self.path / name, data)
        self.hide(self.path / name.partition("/")[0])

    def make_way(self, name: str) -> None:
        """Move what has this name to kept/, unless svmkit wrote it just so."""
        old = self.read(name)
        if not os.path.lexists(self.path / name) or old is not None and self.is_ours(name, old):
            return
        if self.kept_in is None:
            (self.path / "kept").mkdir(0o700, exist_ok=True)
            numbered = (self.path / "kept" / str(number) for number in itertools.count(1))
            self.kept_in = next(path for path in numbered if not path.exists())
        (self.kept_in / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).rename(self.kept_in / name)
        self.kept.append(name)

    def last_copy(self, name: str) -> bytes | None:
        """A sheet as svmkit last wrote it, if that is known."""
        paths = sorted(self.state.glob(f"sheets/*-{name}"), key=lambda path: path.stat().st_mtime)
        pairs = [(path.name, path.read_bytes()) for path in reversed(paths)]
        return next((data for its, data in pairs if its.startswith(digest(data))), None)

    def retire(self, names: Collection[str]) -> None:
        """Take away those of these files that this run did not write, as they are out of date."""
        for name in (name for name in names if name not in self._written):
            self.make_way(name)
            (self.path / name).unlink(missing_ok=True)

    def finish(self, results: Collection[str]) -> None:
        """Remove our files for students and submissions that are no longer in the class."""
        current = {name.casefold(): self.path / name for name in self._written}
        stale = [name for name in self._ours.keys() - self._written if _A_STUDENTS.fullmatch(name)]
        for name in stale:
            path, old = self.path / name, self.read(name)
            twin = current.get(name.casefold())  # the same file, where case does not count
            if old is not None and self.is_ours(name, old) and not (twin and twin.samefile(path)):
                path.unlink()
                if not any(path.parent.iterdir()):
                    path.parent.rmdir()
        # Quizzes stay until the next --quiz, since their key must fit what was printed.
        ours = [
            (name, its) for name in QUIZZES for its in self._ours[name] if name not in self._written
        ]
        ours += self._written.items()
        write_whole(self._ledger, "".join(f"{its} {name}\n" for name, its in ours))
        for path in self.saved.glob("*.json"):
            if path.name.partition(".")[0] not in results:
                path.unlink()
        for path in self.state.glob("sheets/*-*"):
            its, _, name = path.name.partition("-")
            if self._written.get(name) != its:
                path.unlink()
