"""What a handout's cells call."""

import contextlib
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from svmkit.checks.figure import collecting
from svmkit.checks.student import Student
from svmkit.feedback.public import PublicRun
from svmkit.local import files, kernel, protection, subprocess_worker
from svmkit.local.interrupt import interrupted
from svmkit.local.kit import kit
from svmkit.local.live import Live
from svmkit.local.saved import check_file
from svmkit.local.shown import Shown, drawn
from svmkit.model.errors import GraderFault
from svmkit.model.result import QuestionResult
from svmkit.model.spec import Question, top
from svmkit.views.text import question_text
from svmkit.worker.calls.arguments import copied


class Grader:
    """The notebook's `grader`."""

    def __init__(self) -> None:
        kernel.file_at_start()
        protection.note_kernels_own()
        subprocess_worker.keep_one_ready(kit().spec)
        if shell := kernel.shell():
            shell.events.register("post_run_cell", self._take_its_name_back)

    def _take_its_name_back(self, result: Any) -> None:
        """`%run` of the student's script brings in that script's idle class `grader`."""
        if isinstance(kernel.shell().user_ns.get("grader"), type):
            kernel.shell().user_ns["grader"] = self

    def check(self, question: Any, global_env: dict[str, Any] | None = None) -> Shown:
        """Run one question's public checks, as in `grader.check("q1")`."""
        return _check(question, global_env or sys._getframe(1).f_globals)

    def check_all(self) -> Shown:
        """Run the public checks of every question."""
        scope = sys._getframe(1).f_globals
        return _interruptible(lambda: _verdict(kit().spec.graded, scope))

    def arguments(self, check: str) -> list[Any]:
        """The arguments of the last call that a public check makes: the failing one, if any."""
        checks = {one.name: one for one in kit().checks}
        if check not in checks:
            raise ValueError(f"There is no public check {check!r}.")
        student = Student(
            Live(sys._getframe(1).f_globals, kit().spec), kit().spec, checks[check].question
        )
        with contextlib.suppress(Exception):  # which grader.check explains
            checks[check].function(student)
        [*_, request] = (call.request for call in student._calls if not call.request.has_objects)
        return [copied(argument, {}, []) for argument in request.arguments]

    def export(self, *args: Any, **kwargs: Any) -> Shown:
        """Say that there is no need, to a student who knows Otter."""
        return Shown("There is nothing to export. Save the notebook, and upload that file.", True)


def _check(asked: Any, scope: dict[str, Any]) -> Shown:
    spec = kit().spec
    if question := spec.question_meant(str(getattr(asked, "__name__", asked))):
        if question.written and not question.supplied:
            return Shown(f"Question {question.number} is marked by the staff.", True)
        if question.supplied:
            return Shown(f"Question {question.number} is supplied, and not graded.", True)
        return _interruptible(lambda: _verdict([question], scope))
    first, last = spec.questions[0].number, spec.questions[-1].number
    return Shown(
        f"There is no question {asked!r:.40} in {spec.name}.\n"
        f'They go from grader.check("q{first}") to grader.check("q{last}").',
        False,
    )


@dataclass
class _Checked:
    """The public results of some questions, and what goes with them."""

    results: list[QuestionResult]
    notes: list[str] = field(default_factory=list)
    picture: bytes = b""


def _run_checks(questions: Sequence[Question], scope: dict[str, Any], explains: bool) -> _Checked:
    """Check in this process or, where a function would write a file, in one of its own."""
    live, has_cells = Live(scope, kit().spec), bool(kernel.history())
    has_cells = has_cells and any(question.functions for question in questions)
    if not (has_cells and live.could_write_unseen):
        run = PublicRun(kit().checks, live, kit().spec)
        with collecting() as drawings:
            checked = _Checked([run.question(question) for question in questions])
        if not (has_cells and live.fence.was_hit):
            at_fault = [name for q in questions for name in q.functions if name in run.at_fault]
            if explains and at_fault:
                checks = [check for result in checked.results for check in result.public]
                checked.notes = files.add_lines(checks, at_fault) if has_cells else []
                checked.picture = drawn(drawings[0]) if drawings else b""
            return checked
    results = files.check(files.kernel_program(), questions)[0].questions
    subprocess_worker.keep_one_ready(kit().spec)
    return _Checked(results)


def _verdict(questions: Sequence[Question], scope: dict[str, Any]) -> Shown:
    checked, blocks = _run_checks(questions, scope, explains=True), list[str]()
    passed = all(result.passed for result in checked.results)
    for question, result in zip(questions, checked.results, strict=True):
        if errors := kernel.syntax_errors(dict.fromkeys(map(top, question.names))):
            blocks, passed = [*blocks, *errors], False
            if result.started:
                blocks += [
                    "\nThis is about the version that you ran before:",
                    question_text(result),
                ]
        else:
            blocks.append(question_text(result))
            if not result.started:
                blocks.append(f"  If you have written {question.names[0]}, run its cell again.")
    return Shown("\n".join(blocks + checked.notes), passed, checked.picture)


def _interruptible(work: Callable[[], Shown]) -> Shown:
    try:
        return work()
    except GraderFault as fault:
        return Shown(str(fault), False)
    except KeyboardInterrupt as interrupt:
        return Shown(interrupted(interrupt), False)


def ready(*numbers: int) -> bool:
    """Whether these questions pass their checks. If not, say which one is being waited for."""
    scope, asked = sys._getframe(1).f_globals, [q for q in kit().spec.graded if q.number in numbers]

    def verdict() -> Shown:
        waiting = [r for r in _run_checks(asked, scope, explains=False).results if not r.passed]
        names = ", ".join(f"question {q.number} ({q.title})" for q in waiting)
        text = f"This experiment is waiting for {names}. Run it again when the checks pass."
        return Shown(text, not waiting)

    shown = _interruptible(verdict)
    if not shown.passed_all:
        print(shown.text)
    return shown.passed_all


def check_saved(path: str | None = None) -> Shown:
    """Run the public checks on the open notebook as it is saved, by the grader's own rules."""
    return _interruptible(lambda: check_file(path))


def for_otter(number: int, scope: dict[str, Any]) -> str:
    """What fails, if anything. Otter puts it into a page as it is, so no tag is left whole."""
    shown = _check(number, scope)
    return "" if shown.passed_all else "\n" + re.sub(r"<(?=[\w/!?])", "<\u200b", shown.text)
