"""What autograder.zip starts. The sandbox comes before our imports, so that both load at once."""

import contextlib
import traceback
from pathlib import Path
from typing import Any

from svmkit.errors import GraderFault
from svmkit.sandbox.client import Sandbox, confining_modes


def run(root: Path, course: Path, throwaway: bool) -> int:
    """Grade root/submission into root/results, and return the exit status.

    A `throwaway` machine, such as Gradescope's, has no files to protect outside `root`.
    """
    results = None
    try:
        with Sandbox(confining_modes() + ["user"] * throwaway) as sandbox:
            results = _grade(root, course, sandbox)
    except Exception:
        traceback.print_exc()  # Gradescope shows this to the staff alone
    from svmkit.gradescope import save, ungraded_json

    save(results or ungraded_json(), root / "results")
    return int(not results)


def _grade(root: Path, course: Path, sandbox: Sandbox) -> dict[str, Any]:
    from svmkit.course.prepare import open_assignment
    from svmkit.grade import grade, upload_of
    from svmkit.gradescope import results_json, save, ungraded_json

    save(ungraded_json(), root / "results")  # in case we are killed
    [settings] = course.glob("solutions/*/assignment.toml")
    assignment = open_assignment(settings.parent, cache=course)
    result = grade(assignment, upload_of(root / "submission"), sandbox)
    return results_json(result, assignment.settings.show_hidden)


def warm_up() -> None:
    """Fill the cache while the image is built: matplotlib's fonts, and a jail if one is needed."""
    with Sandbox(["none"]) as sandbox:
        sandbox.prove()
        sandbox.child("work", ["matplotlib"]).close()
    with contextlib.suppress(GraderFault), Sandbox(confining_modes()) as sandbox:
        sandbox.prove()
