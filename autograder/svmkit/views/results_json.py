"""A result in Gradescope's format."""

from typing import Any

from svmkit.model.result import CheckResult, QuestionResult, Result
from svmkit.views.text import details, summary, written_status

NOT_YOUR_FAULT = (
    "The grader failed, and your work has not been graded. This is not your fault, and it is not "
    "a zero. Please contact the course staff."
)
_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")


def results_json(result: Result, show_hidden: str) -> dict[str, Any]:
    """The contents of results.json. `show_hidden` is the visibility of the hidden checks."""
    tests = []
    for question in result.questions:
        checks = [(check, "visible") for check in question.public]
        checks += [(check, show_hidden) for check in question.hidden]
        tests += [_test(question, n, *pair) for n, pair in enumerate(checks, 1)]
    for answer in result.written:  # its points are given in Gradescope's outline
        text = f"{written_status(answer)}\n\n{answer.prose}".strip()
        found = CheckResult("written", "An answer is there.", bool(answer.text), text)
        tests.append(_test(QuestionResult(answer.number, answer.title), 1, found, "visible"))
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
    lines = [{"place": at.place, "line": at.line, "text": at.text} for at in check.lines]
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
            **({} if check.passed else {"lines": lines}),
            **({"values": list(map(vars, check.values))} if check.values else {}),
        },
    }


def ungraded_json(cause: str = "") -> dict[str, Any]:
    """It has no score at all, so that the grader's fault cannot be booked as a zero."""
    output = f"{NOT_YOUR_FAULT} {cause}".strip()
    test = {
        "name": "Not graded",
        "status": "failed",
        "visibility": "visible",
        "output": output,
    }
    return {"output": output, **_AS_TEXT, "extra_data": {"ungraded": True}, "tests": [test]}
