"""Grade an upload: files -> source -> worker -> judge -> result."""

from collections.abc import Sequence
from pathlib import Path

from svmkit.course.files import HIDDEN
from svmkit.feedback.lines import LineFinder
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.grading.looks import refuse_if_python_is_too_old
from svmkit.model.errors import GraderFault, Stopped
from svmkit.model.limits import LOADER_SECONDS, MAX_SCRATCH, MB
from svmkit.model.outcome import RAISED
from svmkit.model.result import Result
from svmkit.sandbox.client import Sandbox
from svmkit.upload.choose import refuse
from svmkit.upload.program import Program


def upload_of(path: Path) -> list[tuple[str, str]]:
    """A file, folder or zip, as the loader takes it."""
    return [("" if path.is_dir() else path.name, str(path.resolve()))]


def grade(key: AnswerKey, upload: Sequence[tuple[str, str]], sandbox: Sandbox) -> Result:
    """Returns a result whatever the upload does. Raises `GraderFault` if the fault is ours."""
    files = key.assignment.files
    try:
        sandbox.prove([files.paths[name] for name in files.group(HIDDEN)], key.spec.libraries)
        sandbox.lacked_room = False
        program = _load_apart(key, upload, sandbox)
        result = judge(key, program, sandbox.worker, finder=LineFinder(key.public_sources))
    except GraderFault:
        raise
    except Exception as error:
        raise GraderFault(files.blame(error)) from error
    refuse_if_python_is_too_old(program, result)
    _refuse_if_it_could_not_write(result, sandbox)
    return result


def _load_apart(key: AnswerKey, upload: Sequence[tuple[str, str]], sandbox: Sandbox) -> Program:
    """`choose.load`, in a process that an upload can exhaust without harm."""
    request = {"paths": upload, "spec": key.spec.outline(), "provided": key.provided}
    try:
        (loader := sandbox.loader()).send(request, LOADER_SECONDS)
        sandbox.get_ready(key.spec)
        reply = loader.receive(LOADER_SECONDS, limit=64 * MB)
    except Stopped:
        reply = {}
    if "fault" in reply:
        raise GraderFault(f"the loader failed: {reply['fault']}")
    if not reply:
        return refuse(key.spec, "The upload is too large or too deeply nested to read.")
    return Program.from_json(reply)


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
