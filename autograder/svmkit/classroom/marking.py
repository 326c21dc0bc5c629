"""Grade one submission of a class, unless it has been already, and write its student's files."""

import contextlib
import hashlib
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from svmkit.classroom.download import Submission
from svmkit.classroom.folder import OutFolder
from svmkit.grading.grade import grade
from svmkit.grading.prepare import cache_name, open_key
from svmkit.model.errors import GraderFault
from svmkit.model.result import Result
from svmkit.model.show import clean
from svmkit.model.storage import write_whole
from svmkit.sandbox.client import Sandbox
from svmkit.submission.upload import DAMAGED, MAX_FILE, MAX_FILES, MAX_TOTAL, MB, is_read
from svmkit.views.pages import render
from svmkit.views.results_json import NOT_YOUR_FAULT, results_json, ungraded_json
from svmkit.views.text import status, summary, to_explain


@dataclass
class Mark:
    """What the class's files need to know of one result."""

    score: float | None = None  # None if the grader failed
    questions: list[float] = field(default_factory=list)
    blank: list[int] = field(default_factory=list)
    mistakes: list[tuple[int, str]] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)  # reasons for a human look
    digest: str = ""
    is_new: bool = True


class Marker:
    def __init__(self, folder: Path, out: OutFolder, modes: list[str]) -> None:
        self.out, self.modes = out, modes
        self.sandbox: Sandbox | None = None
        self.key = open_key(folder)

    def __call__(self, submission: Submission) -> Mark:
        try:
            with tempfile.TemporaryDirectory(dir=self.out.staging) as staging:
                upload, digest = self._stage(submission, Path(staging))
                saved = self.out.saved / f"{digest}.json"
                if is_new := not saved.exists():
                    result = self._grade(upload)
                    write_whole(saved, json.dumps(result, default=vars))
                else:
                    result = Result.from_json(json.loads(saved.read_bytes()))
        except (GraderFault, *DAMAGED) as fault:
            self._write(submission, None)
            return Mark(concerns=[clean(f"Not graded: {fault}")])
        self._write(submission, result)
        questions = result.questions
        return Mark(
            result.score,
            [question.score for question in questions],
            [question.number for question in questions if not question.started],
            [(question.number, mistake) for question in questions for mistake in question.mistakes],
            _concerns(result),
            digest,
            is_new,
        )

    def _grade(self, upload: list[tuple[str, str]]) -> Result:
        self.sandbox = self.sandbox or Sandbox(self.modes)
        try:
            return grade(self.key, upload, self.sandbox)
        except GraderFault:
            sandbox, self.sandbox = self.sandbox, None  # the next student gets a new one
            with contextlib.suppress(OSError):
                sandbox.__exit__()
            raise

    def _stage(self, submission: Submission, staging: Path) -> tuple[list[tuple[str, str]], str]:
        """Copy the files under names of our own, and no further than the loader would read."""
        upload, total = [], 0
        digest = hashlib.sha256(
            f"{cache_name(self.key.assignment)} {self.modes == ['none']}".encode()
        )
        for number, item in enumerate(submission.files[: MAX_FILES + 1]):
            path, size = staging / str(number), 0
            with path.open("wb") as copy:
                if is_read(item.name):
                    with item.open() as stream:
                        while (
                            size <= MAX_FILE and total <= MAX_TOTAL and (block := stream.read(MB))
                        ):
                            digest.update(block)
                            size, total = size + copy.write(block), total + len(block)
            digest.update(repr((item.name, size)).encode())
            upload.append((item.name, str(path)))
        return upload, digest.hexdigest()[:32]

    def _write(self, submission: Submission, result: Result | None) -> None:
        assignment = self.key.assignment
        results = (
            results_json(result, assignment.settings.show_hidden) if result else ungraded_json()
        )
        views = {"summary": summary, "status": status, "to_explain": to_explain}
        for person in submission.people:
            folder = self.out.students / person.label
            page = render(
                "feedback.html",
                spec=self.key.spec,
                name=person.name,
                result=result,
                apology=NOT_YOUR_FAULT,
                **views,
            )
            write_whole(folder / "results.json", json.dumps(results))
            write_whole(folder / "feedback.html", page)
            write_whole(folder / "code.py", result.code if result else "")


def _concerns(result: Result) -> list[str]:
    if not result.file:
        return [f"Nothing to grade. {result.notes[0]}"]
    concerns = list(result.looks)
    if limited := [str(q.number) for q in result.questions if q.hit_limit]:
        concerns.append(f"Hit a limit or crashed in question {', '.join(limited)}.")
    if not any(question.started for question in result.questions):
        concerns.append(f"No question is started in {result.file}.")
    return concerns
