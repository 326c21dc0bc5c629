"""The public checks on a student's own machine: in the notebook, under pytest, on a saved file."""

import functools
import html
import importlib
import inspect
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svmkit.checks.check import Check
from svmkit.checks.public import PublicRun, public_checks
from svmkit.model.outcome import LIBRARY, Outcome, Runner
from svmkit.model.result import QuestionResult, Result
from svmkit.model.spec import Spec
from svmkit.submission.call import NotAllowed, Unavailable, call
from svmkit.submission.choose import load
from svmkit.submission.program import Program
from svmkit.submission.reach import reach
from svmkit.submission.runtime import Loaded
from svmkit.submission.timed import Timed
from svmkit.views.text import question_text, result_text

KIT = Path(__file__).parents[2]  # the folder that holds svmkit.zip


@functools.cache
def assignment() -> tuple[Spec, list[Check], dict[str, str]]:
    data = json.loads((KIT / "assignment.json").read_text("utf-8"))
    spec = Spec.from_json(data["spec"])
    return spec, public_checks(importlib.import_module("public_checks"), spec), data["provided"]


class Live:
    """A `Runner` for what a notebook has defined at this moment."""

    def __init__(self, scope: dict[str, Any], spec: Spec) -> None:
        self.scope, self.spec = scope, spec

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        if name in self.spec.answers:
            return call(lambda: self.scope.get(name), None)
        if "sklearn" in reach(self.scope.get(name))[1]:
            return Outcome(problem=LIBRARY, message=str(NotAllowed.library("sklearn")))
        return call(lambda: self._function(name), args)

    def _function(self, name: str) -> Any:
        if name not in self.scope:
            raise NotImplementedError
        if not callable(self.scope[name]):
            raise Unavailable(
                f"{name} is no longer your function: a later cell used the name for a variable. "
                "Rename that variable, and run the function's cell again."
            )
        return self.scope[name]

    def uses(self, name: str) -> set[str]:
        return reach(self.scope.get(name))[0].keys() & set(self.spec.functions) - {name}


@dataclass
class Shown:
    """Text that a notebook displays as it is."""

    text: str
    passed: bool

    def __repr__(self) -> str:
        return self.text

    def summary(self, public_only: bool = False) -> str:
        return self.text

    def _repr_html_(self) -> str:
        edge = f"border-left: 4px solid {'#2a8a4a' if self.passed else '#c8452f'}"
        style = f"{edge}; padding: 0.3em 0.8em; white-space: pre-wrap"
        return f'<pre style="{style}">{html.escape(self.text)}</pre>'


def _run(runner: Runner) -> PublicRun:
    spec, checks, _ = assignment()
    return PublicRun(checks, Timed(runner, spec), spec)


def _passed(question: QuestionResult) -> bool:
    return all(check.passed for check in question.public)


def otter_test(number: int) -> dict[str, Any]:
    """The globals of the Otter test file for one question."""
    from otter.test_files import TestFile, test_case

    spec = assignment()[0]
    [question] = [q for q in spec.questions if q.number == number]

    def public_checks_pass(env: dict[str, Any]) -> None:
        shown = Shown(f"Question {number} is supplied, and not graded.", True)
        if not question.supplied:
            result = _run(Live(env, spec)).question(question)
            shown = Shown(question_text(result), _passed(result))
            if not result.started:
                shown.text += f"\n  If you have written {question.names[0]}, run its cell again."
        # Otter's own display adds a line of the test's source and does not escape HTML. It has no
        # hook for another, so the test file that is running us is given ours.
        for frame in inspect.stack(0)[1:4]:
            if isinstance(file := frame.frame.f_locals.get("self"), TestFile):
                vars(file).update(summary=shown.summary, _repr_html_=shown._repr_html_)
        assert shown.passed, shown.text

    case = test_case(name=f"q{number}")(public_checks_pass)
    return {"OK_FORMAT": False, "name": f"q{number}", "case": case}


def ready(*numbers: int) -> bool:
    """Whether these questions pass their checks. If not, say which one is being waited for."""
    spec = assignment()[0]
    run = _run(Live(inspect.stack(0)[1].frame.f_globals, spec))
    waiting = [q for q in spec.graded if q.number in numbers and not _passed(run.question(q))]
    if waiting:
        names = ", ".join(f"question {q.number} ({q.title})" for q in waiting)
        print(f"This experiment is waiting for {names}. Run it again when the checks pass.")
    return not waiting


def open_file(path: str | Path) -> tuple[Program, PublicRun]:
    """Load a saved file as the grader does, with the modules that lie beside it."""
    spec, _, provided = assignment()
    path = Path(path)
    beside = {
        file.relative_to(path.parent).as_posix(): file.read_text("utf-8-sig", "replace")
        for pattern in ("*.py", "*/*.py")
        for file in path.parent.glob(pattern)
        if file.is_file()
    }
    program = load([(path.name, str(path))], spec, provided | beside)
    if helpers := sorted({step.file for step in program.steps} - {path.name, *provided}):
        program.notes.append(f"Upload {', '.join(helpers)} too: your functions need it.")
    return program, _run(Loaded(program, spec.functions))


def check_saved(path: str | None = None) -> Shown:
    """Run the public checks on the saved file, through the grader's own loader."""
    spec = assignment()[0]
    saved = (
        [Path(path)] if path else sorted(Path().glob("*.ipynb"), key=lambda p: p.stat().st_mtime)
    )
    if not saved or not saved[-1].is_file():
        return Shown(
            f"There is no {path or 'saved notebook'} in this folder. On Colab, choose File > "
            "Download > Download .ipynb, add that file to the Files pane, and run this again.",
            False,
        )
    program, run = open_file(saved[-1])
    questions = [run.question(question) for question in spec.graded]
    result = Result(spec.name, spec.version, questions, program.file, program.notes)
    return Shown(result_text(result), all(map(_passed, questions)))
