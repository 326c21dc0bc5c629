"""A result in Gradescope's format, and the runner that autograder.zip starts."""

import contextlib
import json
import pickle
import traceback
from pathlib import Path
from typing import Any

from svmkit.cache import write_whole
from svmkit.checks.result import CheckResult, QuestionResult, Result
from svmkit.checks.text import details, summary
from svmkit.course.prepare import open_assignment
from svmkit.errors import GraderFault
from svmkit.grade import grade, upload_of
from svmkit.sandbox.client import Sandbox, confining_modes

NOT_YOUR_FAULT = (
    "The grader failed, and your work has not been graded. This is not your fault, and it is not "
    "a zero. Please contact the course staff."
)
_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")


def results_json(result: Result, show_hidden: str) -> dict[str, Any]:
    tests = []
    for question in result.questions:
        checks = [(check, "visible") for check in question.public]
        checks += [(check, show_hidden) for check in question.hidden]
        tests += [_test(question, n, *pair) for n, pair in enumerate(checks, 1)]
    return {
        "score": result.score,
        "output": summary(result),
        **_AS_TEXT,
        "stdout_visibility": "hidden",
        "extra_data": {
            "assignment": result.assignment,
            "version": result.version,
            "file": result.file,
        },
        "tests": tests,
    }


def _test(
    question: QuestionResult, number: int, check: CheckResult, visibility: str
) -> dict[str, Any]:
    return {
        "number": f"{question.number}.{number}",
        "name": f"{question.title}: {check.title}",
        "score": check.score,
        "max_score": check.points,
        "status": "passed" if check.passed else "failed",
        "visibility": visibility,
        "output": details(check),
        "output_format": "text",
        "extra_data": {
            "check": check.name,
            **({"mistake": check.mistake} if check.mistake else {}),
        },
    }


def ungraded_json() -> dict[str, Any]:
    """It has no score at all, so that the grader's fault cannot be booked as a zero."""
    test = {
        "name": "Not graded",
        "status": "failed",
        "visibility": "visible",
        "output": NOT_YOUR_FAULT,
    }
    return {"output": NOT_YOUR_FAULT, **_AS_TEXT, "extra_data": {"ungraded": True}, "tests": [test]}


def run(root: Path, course: Path, throwaway: bool) -> int:
    """Grade root/submission into root/results, and return the exit status.

    A `throwaway` machine, such as Gradescope's, has no files to protect outside `root`.
    """
    results = ungraded_json()
    write_whole(root / "results/results.json", json.dumps(results))  # in case we are killed
    try:
        with Sandbox(confining_modes() + ["user"] * throwaway) as sandbox:
            [settings] = course.glob("solutions/*/assignment.toml")
            assignment = open_assignment(settings.parent, cache=course)
            result = grade(assignment, upload_of(root / "submission"), sandbox)
        results = results_json(result, assignment.settings.show_hidden)
    except Exception:
        traceback.print_exc()  # Gradescope shows this to the staff alone
    write_whole(root / "results/results.json", json.dumps(results, indent=1))
    write_whole(root / "results/results.pkl", pickle.dumps(_ForOtter(results)))
    return int("score" not in results)


def warm_up() -> None:
    """Fill the cache while the image is built: matplotlib's fonts, and a jail if one is needed."""
    with Sandbox(["none"]) as sandbox:
        sandbox.prove()
        sandbox.child("work", ["matplotlib"]).close()
    with contextlib.suppress(GraderFault), Sandbox(confining_modes()) as sandbox:
        sandbox.prove()


class _ForOtter:
    """Unpickles as Otter's result type, which `otter grade` loads on the instructor's machine."""

    def __init__(self, results: dict[str, Any]) -> None:
        self.results = results

    def __reduce__(self) -> tuple:
        return _otter_results, (self.results,)


def _otter_results(results: dict[str, Any]) -> Any:
    from svmkit.otter_plugin import Results

    return Results(results)
