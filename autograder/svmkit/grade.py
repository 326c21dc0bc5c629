"""Grade an upload: files -> source -> worker -> judge -> result."""

from collections.abc import Sequence
from pathlib import Path

from svmkit.checks.result import Result
from svmkit.course.assignment import Assignment
from svmkit.errors import GraderFault
from svmkit.judge import RETRY_SHARE, judge
from svmkit.loader import Program
from svmkit.sandbox.client import Sandbox
from svmkit.sandbox.worker import Budget, Worker, load_apart


def upload_of(path: Path) -> list[tuple[str, str]]:
    """A file, folder or zip, as the loader takes it."""
    return [("" if path.is_dir() else path.name, str(path.resolve()))]


def grade(
    assignment: Assignment,
    upload: Sequence[tuple[str, str]],
    sandbox: Sandbox,
) -> Result:
    """Returns a result whatever the upload does. Raises `GraderFault` if the fault is ours."""
    spec = assignment.spec
    try:
        sandbox.prove([assignment.folder / "hidden_checks.py"])
        program = load_apart(sandbox, upload, spec, assignment.provided)
        budget = Budget(spec)

        def start(reference: Program | None) -> Worker:
            time = Budget(spec, RETRY_SHARE) if reference else budget
            return Worker(sandbox, program, spec, time, reference)

        return judge(assignment, program, start)
    except GraderFault:
        raise
    except Exception as error:
        raise GraderFault(assignment.files.blame(error)) from error
