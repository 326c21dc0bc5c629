"""Grade a set of files, unless a result for the same files and checks is saved."""

import hashlib
import json
import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from svmkit.classroom.people.submissions import SubmittedFile
from svmkit.course.fingerprints import of_verdicts
from svmkit.grading.grade import grade
from svmkit.grading.key import AnswerKey
from svmkit.grading.quiz import make_quiz
from svmkit.grading.scores import scored, still_holds
from svmkit.model.errors import GraderFault
from svmkit.model.limits import MAX_FILE, MAX_FILES, MAX_TOTAL, MB
from svmkit.model.quiz import QuizQuestion
from svmkit.model.result import Result
from svmkit.model.storage import write_whole
from svmkit.sandbox.client import Sandbox
from svmkit.upload.files import is_read

Made = TypeVar("Made")

log = logging.getLogger(__name__)


class SavedResults:
    """The results and quizzes in `folder`, each under a digest of its files and the checks."""

    def __init__(self, key: AnswerKey, modes: list[str], folder: Path, staging: Path) -> None:
        self.key, self.modes, self.folder, self.staging = key, modes, folder, staging
        self.version = f"{of_verdicts(key.assignment)} {modes == ['none']}"
        self.sandbox: Sandbox | None = None

    def result(self, files: list[SubmittedFile]) -> tuple[Result, str]:
        """The result, and the name that it is saved under."""
        with tempfile.TemporaryDirectory(dir=self.staging) as staging:
            upload, digest = self._stage(files, Path(staging))
            path = self.folder / f"{digest}.json"
            if not (result := self._read(path)):
                result = self._confined(lambda sandbox: grade(self.key, upload, sandbox))
                write_whole(path, json.dumps(result, default=vars))
        return result, digest

    def quiz(self, files: list[SubmittedFile], result: Result) -> list[QuizQuestion]:
        """The quiz on the files that gave this result."""
        with tempfile.TemporaryDirectory(dir=self.staging) as staging:
            upload, digest = self._stage(files, Path(staging))
            path = self.folder / f"{digest}.quiz.json"
            try:
                return msgspec.json.decode(path.read_bytes(), type=list[QuizQuestion])
            except (OSError, msgspec.DecodeError):
                quiz = self._confined(lambda sandbox: make_quiz(self.key, upload, result, sandbox))
        write_whole(path, msgspec.json.encode(quiz))
        return quiz

    def _read(self, path: Path) -> Result | None:
        """None also for one that is damaged, which is then made again."""
        try:
            result = Result.from_json(json.loads(path.read_bytes()))
            if [q.number for q in result.questions] == [q.number for q in self.key.spec.graded]:
                return scored(self.key, result) if still_holds(self.key, result) else None
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            log.debug("%s is not used: %r", path.name, error)
        return None

    def _confined(self, make: Callable[[Sandbox], Made]) -> Made:
        self.sandbox = self.sandbox or Sandbox(self.modes)
        try:
            return make(self.sandbox)
        except GraderFault:
            sandbox, self.sandbox = self.sandbox, None  # the next student gets a new one
            sandbox.__exit__()
            raise

    def _stage(
        self, files: list[SubmittedFile], staging: Path
    ) -> tuple[list[tuple[str, str]], str]:
        """Copy the files under names of our own, and no further than the parser would read."""
        upload, total = [], 0
        digest = hashlib.sha256(self.version.encode())
        for number, file in enumerate(files[: MAX_FILES + 1]):
            path, size = staging / str(number), 0
            with path.open("wb") as copy:
                if is_read(file.name):
                    with file.item.open() as stream:
                        while (
                            size <= MAX_FILE and total <= MAX_TOTAL and (block := stream.read(MB))
                        ):
                            digest.update(block)
                            size, total = size + copy.write(block), total + len(block)
            digest.update(repr((file.name, size)).encode())
            upload.append((file.name, str(path)))
        return upload, digest.hexdigest()[:32]
