"""Grade an upload: files -> source -> worker -> judge -> result."""

import logging
from collections.abc import Sequence
from pathlib import Path

from svmkit.course.files import HIDDEN
from svmkit.feedback.lines import LineFinder
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.grading.looks import refuse_if_python_is_too_old
from svmkit.model.errors import GraderFault, WorkerLost
from svmkit.model.limits import MAX_SCRATCH, MB, PARSER_SECONDS
from svmkit.model.outcome import RAISED
from svmkit.model.result import Result
from svmkit.sandbox.client import Sandbox
from svmkit.upload.choose import refuse
from svmkit.upload.program import Program

_TOO_MUCH = "The upload is too large or too deeply nested to read. Clear the notebook's outputs."

log = logging.getLogger(__name__)


def upload_of(path: Path) -> list[tuple[str, str]]:
    """A file, folder or zip, as `grade` takes it: (the name to call it by, its path)."""
    return [("" if path.is_dir() else path.name, str(path.resolve()))]


def grade(
    key: AnswerKey,
    upload: Sequence[tuple[str, str]],
    sandbox: Sandbox,
    secrets: Sequence[Path] = (),
) -> Result:
    """Returns a result whatever the upload does. Raises `GraderFault` if the fault is ours.

    No student code runs unless it is shown to be unable to read the hidden checks and `secrets`.
    """
    try:
        program = prepared(key, upload, sandbox, secrets)
        result = judge(key, program, sandbox.worker, finder=LineFinder(key.public_sources))
    except GraderFault:
        raise
    except Exception as error:
        raise GraderFault(key.assignment.files.blame(error)) from error
    refuse_if_python_is_too_old(program, result)
    _refuse_if_it_could_not_write(result, sandbox)
    return result


def prepared(
    key: AnswerKey,
    upload: Sequence[tuple[str, str]],
    sandbox: Sandbox,
    secrets: Sequence[Path] = (),
) -> Program:
    """An upload's program, once the sandbox is shown to be fit to run it."""
    files = key.assignment.files
    hidden = [files.paths[name] for name in files.group(HIDDEN)]
    sandbox.prove([*hidden, *secrets], key.spec.libraries)
    log.debug("student code is confined in mode %s", sandbox.mode)
    sandbox.lacked_room = False
    program = _parse(key, upload, sandbox)
    _log_choice(program)
    return program


def _parse(key: AnswerKey, upload: Sequence[tuple[str, str]], sandbox: Sandbox) -> Program:
    """`choose.read_program`, in a process that an upload can exhaust without harm."""
    request = {"paths": upload, "spec": key.spec.outline(), "provided": key.provided}
    parser = sandbox.parser()
    try:
        parser.send(request, PARSER_SECONDS)
        sandbox.get_ready(key.spec)  # whose failure is a GraderFault
        reply = parser.receive(PARSER_SECONDS, limit=64 * MB)
    except WorkerLost as stop:
        log.debug("the parser was stopped: %r", stop)
        reply = {}
    sandbox.drop_swollen_parser()
    if "fault" in reply:
        raise GraderFault(f"the parser failed: {reply['fault']}")
    return Program.from_json(reply) if reply else refuse(key.spec, _TOO_MUCH)


def _log_choice(program: Program) -> None:
    log.debug("chose %s", program.file or "no file")
    for file, numbers in program.files.items():
        log.debug("%s has %d statements", file, len(numbers))
    for note in program.notes:
        log.debug("%s", note)


def _refuse_if_it_could_not_write(result: Result, sandbox: Sandbox) -> None:
    failed = [c for q in result.questions for c in q.public + q.hidden if not c.passed]
    if not (sandbox.lacked_room and failed):
        return
    if sandbox.mode != "user":
        raise GraderFault(
            f"it writes a file, and the disk of {sandbox.scratch} is full: it has less than "
            f"{MAX_SCRATCH // MB} MB free. Make room, and grade it again."
        )
    if any(check.problem == RAISED for check in failed):
        cause = "Your code writes a file, which this machine cannot allow."
        raise GraderFault("it writes a file, which needs Landlock or chroot.", cause)
