"""Check a saved file, or the cells that have been run, by the grader's own rules."""

import glob
import logging
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from svmkit.feedback.lines import SECONDS, LineFinder, is_worth_a_search
from svmkit.feedback.public import PublicRun
from svmkit.feedback.stops import stop_notes
from svmkit.local import kernel, subprocess_worker
from svmkit.local.kit import kit
from svmkit.model.result import CheckResult, QuestionResult, Result
from svmkit.model.spec import Question
from svmkit.sandbox.session import Session, open_session
from svmkit.upload.choose import program_in, refuse
from svmkit.upload.files import Refused, Upload, read_upload
from svmkit.upload.program import Program
from svmkit.upload.written import written_answers

NEAR = 0.5  # of a time limit

log = logging.getLogger(__name__)


def saved_program(path: Path) -> Program:
    """The program in a saved notebook or script."""
    try:
        upload = read_upload([(path.name, str(path))])
    except Refused as refusal:
        return refuse(kit().spec, str(refusal))
    program = _with_helpers(upload, path.parent)
    needed = program.by_file(program.behind_all(program.homes))
    if helpers := [file for file in needed if file != path.name and (path.parent / file).is_file()]:
        program.notes.append(f"Upload {', '.join(helpers)} too: your functions need it.")
    return program


def kernel_program() -> Program:
    """The code behind the graded names, in the cells that this kernel has run.

    The rest is left out, since it holds every run of every experiment.
    """
    program = _with_helpers(Upload({"the notebook": kernel.cells_that_ran()}), kernel.folders()[0])
    return program.only(program.behind_all(program.homes))


def _with_helpers(upload: Upload, folder: Path) -> Program:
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
        text = "\n".join(line for line in lines if re.search("import|run|open", line)).lower()
        for name, path in list(beside.items()):
            word = path.parent.name if path.stem == "__init__" else path.stem
            if word.lower() in text and name not in upload.code:
                try:
                    found = read_upload([(name, str(beside.pop(name)))]).code
                except (Refused, OSError) as error:
                    log.debug("passing over %s: %s", name, error)
                    continue
                helpers.code |= found
                todo += found.values()
    return program_in(upload, kit().spec, kit().provided, helpers)


def _session(program: Program) -> AbstractContextManager[Session]:
    return open_session(program, kit().spec, subprocess_worker.start, kit().handout_files())


def check(program: Program, questions: Sequence[Question]) -> tuple[Result, list[str]]:
    """The public results, and a warning for each function that is near its time limit."""
    spec, finder = kit().spec, LineFinder(kit().sources)
    with _session(program) as session:
        run = PublicRun(kit().checks, session, spec)
        results = [run.question(question) for question in questions]
        checks = [check for result in results for check in result.public]
        finder.add_lines(session, checks, run.at_fault)
    notes = program.notes + stop_notes(session, checks) + _unfinished_searches(finder)
    result = Result(spec.name, spec.version, results, program.file, notes)
    result.written = written_answers(program, spec)
    slow = [warning for result in results for warning in _too_slow(result, session)]
    return result, slow + _slow_statements(session)


def add_lines(checks: list[CheckResult], names: list[str]) -> list[str]:
    """Find lines for what fails in the notebook. Returns a note on each search that was cut off."""
    spec, finder = kit().spec, LineFinder(kit().sources, SECONDS)
    if is_worth_a_search([check for check in checks if check.function in names], spec):
        with _session(kernel_program()) as session:
            finder.add_lines(session, checks, names)
        subprocess_worker.keep_one_ready(spec)
    return _unfinished_searches(finder)


def _unfinished_searches(finder: LineFinder) -> list[str]:
    return [
        f"The search for the line to look at in {name} ran out of time."
        for name in dict.fromkeys(finder.ran_out)
    ]


def _slow_statements(session: Session) -> list[str]:
    needed = session.program.behind_all(session.spec.variables)
    return [
        f"{session.program.statements[number].where} is slow: it may run out of time on the grader."
        for number in sorted(session.state.slow.intersection(needed))
    ]


def _too_slow(result: QuestionResult, session: Session) -> list[str]:
    spec, warnings = session.spec, []
    for name in dict.fromkeys(check.function for check in result.public):
        if name in spec.workload and all(c.passed for c in result.public if c.function == name):
            spent = session.spent[name]
            if spent * spec.workload[name] > NEAR * spec.seconds(name):
                warnings.append(
                    f"{name} is slow: it may run out of time on the grader. The public checks took "
                    f"{spent:.2f} s, so all its checks could take {spent * spec.workload[name]:.1f}"
                    f" s, and the limit is {spec.seconds(name):g} s. Take out any waiting or "
                    "needless output, and use numpy for inner loops."
                )
    return warnings
