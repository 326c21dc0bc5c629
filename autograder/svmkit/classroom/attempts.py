"""Which of a student's attempts and uploads is graded. The grader knows nothing of their order."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from svmkit.classroom.people.submissions import SubmittedFile
from svmkit.model.result import Result
from svmkit.model.show import clean
from svmkit.upload.files import is_read

MAX_TRIES = 5  # other versions, or earlier attempts, of one submission

Grader = Callable[[list[SubmittedFile]], Result]


@dataclass
class Choice:
    result: Result
    files: list[SubmittedFile]  # those that the grader was given
    looks: list[str] = field(default_factory=list)

    @property
    def main(self) -> SubmittedFile | None:
        return next((file for file in self.files if _holds(file, self.result.file)), None)

    @property
    def used(self) -> list[SubmittedFile]:
        places = {self.result.file, *(excerpt.place for excerpt in self.result.excerpts)}
        return [file for file in self.files if any(_holds(file, place) for place in places)]

    @property
    def started(self) -> set[int]:
        coded = {question.number for question in self.result.questions if question.started}
        return coded | {answer.number for answer in self.result.written if answer.text}


def _holds(file: SubmittedFile, place: str) -> bool:
    """Whether a place is this file, one of its cells, or in it if it is a zip."""
    name = clean(file.name, 200)
    return place == name or place.startswith((f"{name}/", f"{name}, "))


def choose(files: list[SubmittedFile], grade: Grader) -> Choice:
    if any(file.is_chosen for file in files):
        return _the_staffs(files, grade)
    numbers = sorted({file.attempt for file in files}, reverse=True) or [0]
    latest, *earlier = ([file for file in files if file.attempt == n] for n in numbers)
    choice = _newest_version(latest, grade)
    for attempt in earlier[:MAX_TRIES]:
        if len(choice.started) == len(choice.result.questions) + len(choice.result.written):
            break
        other = _newest_version(attempt, grade)
        if other.started and not choice.started:
            note = f"There is nothing to grade in {_listed(latest)}, so an earlier attempt counts."
            other.looks.append(note)
            other.result.notes.append(note)
            return other
        if other.started - choice.started:
            choice.looks.append(
                f"The latest attempt counts, but an earlier one starts questions that it does not: "
                f"{_listed(attempt)}."
            )
            break
    return choice


def _listed(files: list[SubmittedFile]) -> str:
    return clean(", ".join(file.item.name for file in files[:3]), 600)


def _the_staffs(files: list[SubmittedFile], grade: Grader) -> Choice:
    """The chosen files, with the helpers that came with them."""
    attempts = {file.attempt for file in files if file.is_chosen}
    pool = [file for file in files if file.attempt in attempts]
    choice = Choice(grade(pool), pool)
    while (main := choice.main) and not main.is_chosen:
        pool = [file for file in pool if file is not main]
        choice = Choice(grade(pool), pool)
    newest = max((file.attempt, file.upload) for file in files if file.is_chosen)
    if later := [file for file in files if (file.attempt, file.upload) > newest]:
        choice.looks.append(
            f"Handed in after the file that the staff chose: {_listed(later[::-1])}."
        )
    return choice


def _newest_version(files: list[SubmittedFile], grade: Grader) -> Choice:
    """Of two versions, the later upload counts, unless it leaves out a question."""
    best = tried = Choice(grade(files), files)
    newest = max((file.upload for file in files if is_read(file.name)), default=0)
    for _ in range(MAX_TRIES):
        main, rival = best.main, tried.main
        if not (main and rival and tried.result.ambiguous) or main.upload == newest:
            break
        rest = [file for file in tried.files if file is not rival]
        tried = Choice(grade(rest), rest)
        if tried.main and tried.main.upload > main.upload and tried.started >= best.started:
            note = clean(f"{main.name} has another version. The later {tried.main.name} counts.")
            tried.result.notes.append(note)
            best = tried
            best.looks = [note]
    if not best.looks:
        best.looks = _unreadable(best, grade)
    return best


def _unreadable(choice: Choice, grade: Grader) -> list[str]:
    """A look for each file that may have been meant to replace the graded one, but has no work."""
    main, used = choice.main, choice.used
    others = [file for file in choice.files if is_read(file.name) and file not in used]
    suspects = [file for file in others if main and _may_replace(file, main)]
    return [
        clean(f"There is nothing to grade in {file.name}, so {main.name} counts.")
        for file in suspects[:MAX_TRIES]
        if main and not grade([file]).file
    ]


def _may_replace(file: SubmittedFile, main: SubmittedFile) -> bool:
    def stem(file: SubmittedFile) -> str:
        return re.sub(r"(-\d+| ?\(.*\))+$", "", PurePosixPath(file.name.lower()).stem)

    is_later = file.upload > main.upload and not file.name.endswith(".py")  # that could be a helper
    return is_later or file.upload >= main.upload and stem(file) == stem(main)
