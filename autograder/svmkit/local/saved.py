"""The notebook's last cell: the public checks on the saved file, and whether it is saved."""

import time
from pathlib import Path

from svmkit.local import files, kernel
from svmkit.local.kit import kit
from svmkit.local.shown import Shown
from svmkit.model.result import Result
from svmkit.upload.program import Program
from svmkit.views.text import result_text

JUST_SAVED = 10  # seconds

_checked: dict[Path, float] = {}  # when each file had been saved, as of its last check


def check_file(name: str | None) -> Shown:
    """The verdict on the file of this name, or on the open notebook."""
    spec = kit().spec
    named = [folder / name for folder in kernel.folders() if name and (folder / name).is_file()]
    path = next(iter(named), None) if name else kernel.open_notebook(spec)
    if path is None:
        return Shown(
            f"There is no {name or 'saved notebook'} in this folder. On Colab, choose File > "
            "Download > Download .ipynb, add that file to the Files pane, and run this again.",
            False,
        )
    doubts = [] if name else _unsaved_words(path)
    age = max(0, time.time() - path.stat().st_mtime)
    saved = files.saved_program(path)
    result, warnings = files.check(saved, spec.graded)
    if result.file and not name:
        warnings += _unsaved_code(path, saved, result) + doubts
    are_answered = all(answer.text and not answer.is_too_long for answer in result.written)
    passed = all(question.passed for question in result.questions) and are_answered
    blocks = [*warnings, _what_was_checked(path, age, result), result_text(result)]
    return Shown("\n\n".join(blocks), passed and not warnings)


def _what_was_checked(path: Path, age: float, result: Result) -> str:
    """A kernel cannot see what has been typed and not run, so the student is shown enough to."""
    when = f"{age:.0f} s" if age < 120 else f"{age / 60:.0f} minutes"
    lines = [f"This is {path.name} as saved {when} ago, without what you have typed since."]
    for answer in (answer for answer in result.written if answer.words):
        ending = " ".join(answer.prose.split()[-8:])[-100:]
        lines.append(f'There, your answer to question {answer.number} ends "... {ending}"')
    return "\n".join(lines)


def _unsaved_code(path: Path, saved: Program, result: Result) -> list[str]:
    changed, missing = kernel.unsaved(files.kernel_program(), saved)
    outputs = " ".join(check.output for question in result.questions for check in question.public)
    warnings = []
    if changed:
        warnings.append(
            f"It seems that {path.name} is not saved: its {', '.join(changed[:5])} is not what you "
            f"last ran. Save it or, if you have, run the cell that sets {changed[0]}. Then run "
            "this last cell again."
        )
    if missing := [word for word in missing if f"'{word}'" in outputs]:
        warnings.append(
            f"{', '.join(missing[:5])} was run, but is not in {path.name}. Is the notebook not "
            "saved, or have you deleted the cell that defines or imports it?"
        )
    return warnings


def _unsaved_words(path: Path) -> list[str]:
    """A kernel never sees a text cell, so only a fresh save shows that the file has the answer."""
    saved_at = path.stat().st_mtime
    is_fresh = time.time() - saved_at < JUST_SAVED and saved_at != _checked.get(path)
    _checked[path] = saved_at
    if is_fresh or not (kit().spec.written and kernel.has_a_person()):
        return []
    return [
        f"This cell cannot see whether you have changed your answer in words since {path.name} "
        "was last saved. Save the notebook now, and run this cell again straight away."
    ]
