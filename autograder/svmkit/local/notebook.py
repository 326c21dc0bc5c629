"""What a handout's cells call."""

import re
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from svmkit.checks.figure import collecting
from svmkit.feedback.public import PublicRun
from svmkit.local import files, kernel, subprocess_worker
from svmkit.local.kit import kit
from svmkit.local.live import Live
from svmkit.local.shown import Shown, drawn
from svmkit.model.errors import GraderFault
from svmkit.model.result import QuestionResult
from svmkit.model.spec import Question, top
from svmkit.upload.python.bytecode import is_students
from svmkit.views.text import question_text, result_text
from svmkit.worker.errors import place_of


class Grader:
    """The notebook's `grader`."""

    def __init__(self) -> None:
        kernel.file_at_start()
        subprocess_worker.keep_one_ready(kit().spec)

    def check(self, question: Any, global_env: dict[str, Any] | None = None) -> Shown:
        """Run one question's public checks, as in `grader.check("q1")`."""
        return _check(question, global_env or sys._getframe(1).f_globals)

    def check_all(self) -> Shown:
        scope = sys._getframe(1).f_globals
        return _interruptible(lambda: _verdict(kit().spec.graded, scope))

    def export(self, *args: Any, **kwargs: Any) -> Shown:
        return Shown("There is nothing to export. Save the notebook, and upload that file.", True)


def _check(asked: Any, scope: dict[str, Any]) -> Shown:
    spec = kit().spec
    number = re.fullmatch(r"(?i)\s*(?:q|question)?[ _]*(\d+)[a-z]?\s*", str(asked))
    name = str(getattr(asked, "__name__", asked))
    for question in spec.questions:
        if (number and question.number == int(number[1])) or name in [
            *question.names,
            *map(top, question.names),
        ]:
            if question.written and not question.supplied:
                return Shown(f"Question {question.number} is marked by the staff.", True)
            if question.supplied:
                return Shown(f"Question {question.number} is supplied, and not graded.", True)
            return _interruptible(lambda: _verdict([question], scope))  # noqa: B023
    first, last = spec.questions[0].number, spec.questions[-1].number
    return Shown(
        f"There is no question {asked!r:.40} in {spec.name}.\n"
        f'They go from grader.check("q{first}") to grader.check("q{last}").',
        False,
    )


def _verdict(questions: Sequence[Question], scope: dict[str, Any]) -> Shown:
    spec, blocks = kit().spec, []
    with Live(scope, spec) as live:
        run = PublicRun(kit().checks, live, spec)
        with collecting() as drawings:
            results = [run.question(question) for question in questions]
        at_fault = [
            name for question in questions for name in question.functions if name in run.at_fault
        ]
        picture = drawn(drawings[0]) if drawings and at_fault else b""
    if live.wanted_to_write and kernel.history():  # which it can do in a process of its own
        results, picture = files.check(files.load_history(), questions)[0].questions, b""
    elif kernel.history():
        files.add_lines([check for result in results for check in result.public], at_fault)
    for question, result in zip(questions, results, strict=True):
        blocks.append(question_text(result))
        if not result.started:
            blocks.append(f"  If you have written {question.names[0]}, run its cell again.")
    return Shown("\n".join(blocks), all(result.passed for result in results), picture)


def _waited_for(questions: Sequence[Question], scope: dict[str, Any]) -> list[QuestionResult]:
    with Live(scope, kit().spec) as live:
        run = PublicRun(kit().checks, live, kit().spec)
        results = [run.question(question) for question in questions]
    if live.wanted_to_write and kernel.history():
        results = files.check(files.load_history(), questions)[0].questions
    return [result for result in results if not result.passed]


def _interruptible(work: Callable[[], Shown]) -> Shown:
    try:
        return work()
    except GraderFault as fault:
        return Shown(str(fault), False)
    except KeyboardInterrupt as interrupt:
        frames = traceback.extract_tb(interrupt.__traceback__)
        lines = ["The check was interrupted."]
        for frame in [frame for frame in frames if is_students(frame.filename)][-1:]:
            where = f"{place_of(frame.filename)}, line {frame.lineno}"
            lines = [f"The check was interrupted in {frame.name} ({where}):", f"    {frame.line}"]
        return Shown("\n".join([*lines, "Is there a loop that never ends?"]), False)


def ready(*numbers: int) -> bool:
    """Whether these questions pass their checks. If not, say which one is being waited for."""
    scope, asked = sys._getframe(1).f_globals, [q for q in kit().spec.graded if q.number in numbers]

    def verdict() -> Shown:
        waiting = _waited_for(asked, scope)
        names = ", ".join(f"question {q.number} ({q.title})" for q in waiting)
        text = f"This experiment is waiting for {names}. Run it again when the checks pass."
        return Shown(text, not waiting)

    shown = _interruptible(verdict)
    if not shown.passed_all:
        print(shown.text)
    return shown.passed_all


def check_saved(path: str | None = None) -> Shown:
    """Run the public checks on the open notebook as it is saved, by the grader's own rules."""
    return _interruptible(lambda: _check_saved(path))


def _check_saved(name: str | None) -> Shown:
    spec = kit().spec
    named = [folder / name for folder in kernel.folders() if name and (folder / name).is_file()]
    path: Path | None = next(iter(named), None) if name else kernel.open_notebook(spec)
    if path is None:
        return Shown(
            f"There is no {name or 'saved notebook'} in this folder. On Colab, choose File > "
            "Download > Download .ipynb, add that file to the Files pane, and run this again.",
            False,
        )
    result, warnings = files.check(saved := files.load_file(path), spec.graded)
    if not name and result.file:
        changed, missing = kernel.unsaved(files.load_history(), saved)
        outputs = " ".join(check.output for q in result.questions for check in q.public)
        if changed:
            warnings.append(
                f"{path.name} is not saved: its {', '.join(changed[:5])} is not what you last ran. "
                "Save the notebook, and run this cell again. (If it is saved, run that cell first.)"
            )
        if missing := [word for word in missing if f"'{word}'" in outputs]:
            warnings.append(
                f"{', '.join(missing[:5])} was run, but is not in {path.name}. Is the notebook not "
                "saved, or have you deleted that cell?"
            )
        if not all(answer.text for answer in result.written):
            warnings.append("If you have typed your answer in words, save the notebook first.")
    passed = all(q.passed for q in result.questions) and all(w.text for w in result.written)
    return Shown("\n\n".join([*warnings, result_text(result)]), passed and not warnings)


def for_otter(number: int, scope: dict[str, Any]) -> str:
    """What fails, if anything. Otter puts it into a page as it is, so no tag is left whole."""
    shown = _check(number, scope)
    return "" if shown.passed_all else "\n" + re.sub(r"<(?=[\w/!?])", "<\u200b", shown.text)
