"""Turn verdicts into points. No student code runs here, so saved verdicts can be scored again."""

from dataclasses import replace

from svmkit.checks.check import CHANGED_ARGUMENT, Check, checks_of
from svmkit.grading.key import AnswerKey
from svmkit.model.outcome import LIBRARY, LIMIT, NOT_RUN
from svmkit.model.result import CheckResult, QuestionResult, Result, Written


def scored(key: AnswerKey, result: Result) -> Result:
    """`result`, with the points, titles and waivers that the assignment has now."""
    return replace(
        result,
        version=key.spec.version,
        questions=[_scored(key, question) for question in result.questions],
        written=[_with_settings(key, answer) for answer in result.written],
        waived=list(key.assignment.settings.waive),
    )


def _with_settings(key: AnswerKey, answer: Written) -> Written:
    [asked] = [q for q in key.spec.questions if q.number == answer.number]
    return replace(answer, title=asked.title, points=asked.points, max_words=asked.max_words)


def _scored(key: AnswerKey, question: QuestionResult) -> QuestionResult:
    [asked] = [q for q in key.spec.questions if q.number == question.number]
    waived, verdicts = key.assignment.settings.waive, {r.name: r for r in question.hidden}
    hidden = []
    for check, points in shares(key, asked.number).items():
        note = "This check is waived for all who started the question."
        verdict = (
            CheckResult(check.name, check.title, question.started, note)
            if check.name in waived
            else verdicts[check.name]
        )
        hidden.append(replace(verdict, points=points))
    return replace(question, title=asked.title, hidden=hidden)


def shares(key: AnswerKey, number: int) -> dict[Check, float]:
    """The points of each of a question's hidden checks."""
    [points] = [question.points for question in key.spec.questions if question.number == number]
    checks = checks_of(number, key.assignment.hidden)
    weights = [check.weight for check in checks]
    # Rounding the running total makes the shares add up to the question's points.
    totals = [round(points * sum(weights[:n]) / sum(weights), 2) for n in range(len(weights) + 1)]
    return {check: round(totals[at + 1] - totals[at], 2) for at, check in enumerate(checks)}


def still_holds(key: AnswerKey, result: Result) -> bool:
    """Whether the other verdicts would be the same had the checks waived since not been run."""
    now = set(key.assignment.settings.waive)
    for question in result.questions:
        added = [check for check in question.hidden if check.name in now - set(result.waived)]
        if added and any(check.problem in (LIMIT, NOT_RUN) for check in question.hidden):
            return False  # they took from its time
        if any(check.mistake == CHANGED_ARGUMENT for check in added):
            return False  # which another check would then be charged for
        if added and question.passed and any(check.problem == LIBRARY for check in added):
            return False
    return set(result.waived) <= now
