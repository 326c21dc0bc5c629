"""Grade an upload: files -> source -> worker -> judge -> result."""

from collections.abc import Sequence
from pathlib import Path

from svmkit.grading.judge import RETRY_SHARE, judge
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import GraderFault
from svmkit.model.result import Result
from svmkit.sandbox.client import Sandbox
from svmkit.sandbox.remote import Budget, Worker, load_apart
from svmkit.submission.program import Program


def upload_of(path: Path) -> list[tuple[str, str]]:
    """A file, folder or zip, as the loader takes it."""
    return [("" if path.is_dir() else path.name, str(path.resolve()))]


def grade(
    key: AnswerKey,
    upload: Sequence[tuple[str, str]],
    sandbox: Sandbox,
) -> Result:
    """Returns a result whatever the upload does. Raises `GraderFault` if the fault is ours."""
    spec = key.spec
    try:
        sandbox.prove([key.assignment.folder / "hidden_checks.py"])
        program = load_apart(sandbox, upload, spec, key.provided)
        budget = Budget(spec)

        def start(reference: Program | None) -> Worker:
            time = Budget(spec, RETRY_SHARE) if reference else budget
            return Worker(sandbox, program, spec, time, reference)

        return judge(key, program, start)
    except GraderFault:
        raise
    except Exception as error:
        raise GraderFault(key.assignment.files.blame(error)) from error
