"""What autograder.zip starts. The sandbox comes before our imports, so that both load at once."""

import json
import logging
import pickle
from pathlib import Path
from typing import Any

from svmkit.model.errors import GraderFault
from svmkit.model.storage import write_whole
from svmkit.sandbox.client import Sandbox, confining_modes
from svmkit.upload.libraries import LAST_LAYER

log = logging.getLogger(__name__)


def run(root: Path, course: Path, throwaway: bool) -> int:
    """Grade root/submission into root/results, and return the exit status.

    A `throwaway` machine, such as Gradescope's, has no files to protect outside `root`.
    If the grader fails there is no results.json, since Gradescope's format demands a score.
    """
    logging.basicConfig(format="%(message)s")  # Gradescope shows this output to the staff alone
    results, for_student = None, ""
    try:
        (root / "results/results.json").unlink(missing_ok=True)
        if throwaway:
            root.chmod(0o700)  # it holds the results of the student's earlier submissions
        with Sandbox(confining_modes() + (["user"] if throwaway else [])) as sandbox:
            results = _grade(root, course, sandbox)
        write_whole(root / "results/results.json", json.dumps(results, indent=1))
    except Exception as error:
        results, for_student = None, getattr(error, "for_student", "")
        log.exception("Not graded, through no fault of the student's.")
    from svmkit.views.results_json import ungraded_json

    for_otter = _ForOtter(results or ungraded_json(for_student))
    write_whole(root / "results/results.pkl", pickle.dumps(for_otter))
    return 0 if results else 1


def _grade(root: Path, course: Path, sandbox: Sandbox) -> dict[str, Any]:
    from svmkit.grading.grade import grade, upload_of
    from svmkit.grading.prepare import open_key
    from svmkit.views.results_json import results_json

    key = open_key(_folder(course), cache=course)
    result = grade(
        key, upload_of(root / "submission"), sandbox, [root / "submission_metadata.json"]
    )
    for look in result.looks:
        log.warning("Needs a look: %s", look)
    return results_json(result, key.assignment.settings.show_hidden)


def warm_up(course: Path) -> None:
    """Fill the cache while the image is built: matplotlib's fonts, and a jail if one is needed."""
    from svmkit.grading.prepare import open_key

    spec = open_key(_folder(course), cache=course).spec
    for modes in (["none"], confining_modes()):
        try:
            with Sandbox(modes) as sandbox:
                sandbox.prove()
                sandbox.worker(spec, LAST_LAYER).close()
        except GraderFault as fault:  # an image is not built where it will run
            log.warning("Not prepared in advance: %s", fault)


def _folder(course: Path) -> Path:
    [settings] = course.glob("solutions/*/assignment.toml")
    return settings.parent


class _ForOtter:
    """Unpickles as Otter's result type, which `otter grade` loads on the instructor's machine."""

    def __init__(self, results: dict[str, Any]) -> None:
        self.results = results

    def __reduce__(self) -> tuple:
        return _otter_results, (self.results,)


def _otter_results(results: dict[str, Any]) -> Any:
    from svmkit.otter_plugin import Results

    return Results(results)
