"""Check a saved file, or the cells that have been run, by the grader's own rules."""

import contextlib
import glob
import re
from collections.abc import Sequence
from pathlib import Path

from svmkit.feedback.lines import SECONDS, LineFinder, is_worth_a_search
from svmkit.feedback.public import PublicRun
from svmkit.local import kernel, subprocess_worker
from svmkit.local.kit import kit
from svmkit.model.result import CheckResult, QuestionResult, Result
from svmkit.model.spec import Question
from svmkit.sandbox.session import Session
from svmkit.upload.choose import load_upload, refuse
from svmkit.upload.files import Refused, Upload, read_upload
from svmkit.upload.program import Program
from svmkit.upload.project import FIGURES
from svmkit.upload.written import written_answers

NEAR = 0.5  # of a time limit


def load_file(path: Path) -> Program:
    try:
        upload = read_upload([(path.name, str(path))])
    except Refused as refusal:
        return refuse(kit().spec, str(refusal))
    program = _load(upload, path.parent)
    needed = [
        file
        for file, statements in program.own(program.influencing(program.homes)).items()
        if not all(s.imports for s in statements) or file.split("/")[0] not in kit().spec.folders
    ]
    others = [file for file in needed if file not in (path.name, FIGURES)]
    if helpers := [file for file in others if (path.parent / file).is_file()]:
        program.notes.append(f"Upload {', '.join(helpers)} too: your functions need it.")
    return program


def load_history() -> Program:
    return _load(Upload({"the notebook": kernel.history()}), kernel.folders()[0])


def _load(upload: Upload, folder: Path) -> Program:
    """With the files beside it that it, or one of them, mentions by name."""
    # Unlike Path.glob, glob.glob passes over a folder that vanishes while it is searched.
    beside = {
        Path(name).as_posix(): folder / name
        for pattern in ("*.py", "*.ipynb", "*/*.py", "*/*/*.py")
        for name in glob.glob(pattern, root_dir=folder)
        if Path(name).parts[0] != "tests"
    }
    helpers, todo = Upload(), list(upload.code.values())
    while todo:
        lines = [line for cell in todo.pop() if cell.is_code for line in cell.text.split("\n")]
        text = "\n".join(line for line in lines if re.search("import|run", line)).lower()
        for name, path in list(beside.items()):
            word = path.parent.name if path.stem == "__init__" else path.stem
            if word.lower() in text and name not in upload.code:
                with contextlib.suppress(Refused, OSError):
                    found = read_upload([(name, str(beside.pop(name)))]).code
                    helpers.code |= found
                    todo += found.values()
    return load_upload(upload, kit().spec, kit().provided, helpers)


def check(program: Program, questions: Sequence[Question]) -> tuple[Result, list[str]]:
    """The public results, and a warning for each function that is near its time limit."""
    spec = kit().spec
    with Session(program, spec, subprocess_worker.start) as session:
        run = PublicRun(kit().checks, session, spec)
        results = [run.question(question) for question in questions]
        checks = [check for result in results for check in result.public]
        LineFinder(kit().sources).add_lines(session, checks, run.at_fault)
    warnings = [warning for result in results for warning in _too_slow(result, session)]
    notes = program.notes + session.notes(checks)
    result = Result(spec.name, spec.version, results, program.file, notes)
    result.written = written_answers(program, spec)
    return result, warnings


def add_lines(checks: list[CheckResult], names: list[str]) -> None:
    """Find lines for what fails in the notebook, in the cells that have been run."""
    spec = kit().spec
    if is_worth_a_search([check for check in checks if check.function in names], spec):
        with Session(load_history(), spec, subprocess_worker.start) as session:
            LineFinder(kit().sources, SECONDS).add_lines(session, checks, names)
        subprocess_worker.keep_one_ready(spec)


def _too_slow(result: QuestionResult, session: Session) -> list[str]:
    spec, warnings = session.spec, []
    for name in dict.fromkeys(check.function for check in result.public):
        if name in spec.workload and all(c.passed for c in result.public if c.function == name):
            spent = session.spent[session.taken[name], name]
            if spent * spec.workload[name] > NEAR * spec.seconds(name):
                warnings.append(
                    f"{name} is slow: it may run out of time on the grader. The public checks took "
                    f"{spent:.2f} s, so all its checks could take {spent * spec.workload[name]:.1f}"
                    f" s, and the limit is {spec.seconds(name):g} s. Take out any waiting or "
                    "needless output, and use numpy for inner loops."
                )
    return warnings
