"""The --out folder. svmkit removes from it only files that it wrote itself."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import filelock

from svmkit.model.errors import CourseError
from svmkit.model.storage import write_whole

FORMAT = 1
_OURS = ("grades.csv", "gradebook.csv", "import.csv", "report.html", "students")
_A_STUDENTS = ("results.json", "feedback.html", "code.py")


class OutFolder:
    def __init__(self, path: Path, assignment: str, is_bundled: bool) -> None:
        self.path, self.assignment, self.is_bundled = path.resolve(), assignment, is_bundled
        self.students, self.state = self.path / "students", self.path / ".svmkit"
        self.saved, self.staging = self.state / "results", self.state / "staging"
        self.record = self.state / "scores.json"

    @contextlib.contextmanager
    def claim(self) -> Iterator[dict[str, float]]:
        """Take the folder for this run, and give the scores of the last finished one."""
        in_the_way = [name for name in _OURS if (self.path / name).exists()]
        if in_the_way and not self.state.is_dir():
            raise CourseError(
                f"{self.path / in_the_way[0]} is not svmkit's, and would be overwritten. "
                "Choose another --out folder."
            )
        self.state.mkdir(0o700, parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.state / "lock").acquire(blocking=False)
        except filelock.Timeout:
            raise CourseError(f"Another svmkit is grading into {self.path}.") from None
        with lock:
            if not self.record.exists():
                self.keep_scores({})
            record = json.loads(self.record.read_bytes())
            if record["assignment"] != self.assignment:
                raise CourseError(
                    f"{self.path} holds the grades of {record['assignment']}. "
                    "Choose another --out folder."
                )
            if self.is_bundled and not record.get("bundled", True):  # optional in format 1
                raise CourseError(
                    f"{self.path} was graded with a course of your own. Run this from its folder."
                )
            self._clear_up()
            yield record["scores"]

    def _clear_up(self) -> None:
        """Remove what an interrupted run left half-written."""
        shutil.rmtree(self.staging, ignore_errors=True)
        self.staging.mkdir(exist_ok=True)
        for folder in ("", "students/*/", ".svmkit/", ".svmkit/results/"):
            for partial in self.path.glob(f"{folder}.*.[0-9]*.partial"):
                partial.unlink()

    def keep_scores(self, scores: dict[str, float]) -> None:
        record = {
            "format": FORMAT,
            "assignment": self.assignment,
            "bundled": self.is_bundled,
            "scores": scores,
        }
        write_whole(self.record, json.dumps(record))

    def keep_only(self, labels: set[str], digests: set[str]) -> None:
        """Remove our files for students and submissions that are no longer in the class."""
        for saved in self.saved.glob("*.json"):
            if saved.stem not in digests:
                saved.unlink()
        current = {(self.students / label).stat().st_ino for label in labels}  # in any letter case
        for folder in self.students.iterdir():
            if folder.stat().st_ino not in current and (folder / _A_STUDENTS[0]).exists():
                for name in _A_STUDENTS:
                    (folder / name).unlink(missing_ok=True)
                with contextlib.suppress(OSError):  # the instructor keeps something there
                    folder.rmdir()
