"""What autograder.zip starts. The sandbox comes before our imports, so that both load at once."""

import contextlib
import json
import pickle
import traceback
from pathlib import Path
from typing import Any

from svmkit.model.errors import GraderFault
from svmkit.model.storage import write_whole
from svmkit.sandbox.client import Sandbox, confining_modes
from svmkit.upload.libraries import LAST_LAYER


def run(root: Path, course: Path, throwaway: bool) -> int:
    """Grade root/submission into root/results, and return the exit status.

    A `throwaway` machine, such as Gradescope's, has no files to protect outside `root`.
    """
    results, for_student = None, ""
    try:
        with Sandbox(confining_modes() + ["user"] * throwaway) as sandbox:
            results = _grade(root, course, sandbox)
    except Exception as error:
        for_student = error.for_student if isinstance(error, GraderFault) else ""
        traceback.print_exc()  # Gradescope shows this to the staff alone
    from svmkit.views.results_json import ungraded_json

    save(results or ungraded_json(for_student), root / "results")
    return int(not results)


def _grade(root: Path, course: Path, sandbox: Sandbox) -> dict[str, Any]:
    from svmkit.grading.grade import grade, upload_of
    from svmkit.grading.prepare import open_key
    from svmkit.views.results_json import results_json, ungraded_json

    save(ungraded_json(), root / "results")  # in case we are killed
    key = open_key(_folder(course), cache=course)
    result = grade(key, upload_of(root / "submission"), sandbox)
    return results_json(result, key.assignment.settings.show_hidden)


def warm_up(course: Path) -> None:
    """Fill the cache while the image is built: matplotlib's fonts, and a jail if one is needed."""
    from svmkit.grading.prepare import open_key

    spec = open_key(_folder(course), cache=course).spec
    for modes in (["none"], confining_modes()):
        with contextlib.suppress(GraderFault), Sandbox(modes) as sandbox:
            sandbox.prove()
            sandbox.worker(spec, LAST_LAYER).close()


def _folder(course: Path) -> Path:
    [settings] = course.glob("solutions/*/assignment.toml")
    return settings.parent


def save(results: dict[str, Any], folder: Path) -> None:
    write_whole(folder / "results.json", json.dumps(results, indent=1))
    write_whole(folder / "results.pkl", pickle.dumps(_ForOtter(results)))


class _ForOtter:
    """Unpickles as Otter's result type, which `otter grade` loads on the instructor's machine."""

    def __init__(self, results: dict[str, Any]) -> None:
        self.results = results

    def __reduce__(self) -> tuple:
        return _otter_results, (self.results,)


def _otter_results(results: dict[str, Any]) -> Any:
    from svmkit.otter_plugin import Results

    return Results(results)
