"""Grade the reference as a student's upload, since a library may need what a worker cannot have."""

import tempfile
from pathlib import Path

from svmkit.authoring.verify.entries import first_failure
from svmkit.authoring.verify.findings import Findings
from svmkit.grading.grade import grade, upload_of
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import GraderFault
from svmkit.model.storage import digest, recalled, remember
from svmkit.sandbox.client import Sandbox, confining_modes


def test_confined(key: AnswerKey) -> Findings:
    """Only for an assignment with `libraries` of its own, and on a machine that can confine."""
    name = f"confined-{digest(key.fingerprints)}"
    if not key.spec.libraries or recalled(name):
        return Findings()
    try:
        with tempfile.TemporaryDirectory() as folder, Sandbox(confining_modes()) as sandbox:
            path = Path(folder, f"{key.spec.name}.py")
            path.write_text(key.reference_text, "utf-8")
            result = grade(key, upload_of(path), sandbox)
    except GraderFault:
        return Findings()
    failure = first_failure([c for q in result.questions for c in q.public + q.hidden])
    problem = (
        f"{key.assignment.files.master}: on the grader, which has no network, processes or other "
        f"files, the reference fails {failure}"
    )
    remember(name, not failure)
    return Findings(unfair=[problem] if failure else [])
