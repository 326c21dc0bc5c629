"""Run one question's checks on the reference, and its mistakes on their inputs."""

import json
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from svmkit.checks.check import BrokenCheck, Check, checks_of, run_checks
from svmkit.checks.responses import alike, response
from svmkit.checks.stored import remembering
from svmkit.grading.hidden import hidden_checks
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import CourseError
from svmkit.model.outcome import Outcome, Runner
from svmkit.model.request import Request
from svmkit.model.spec import Question
from svmkit.sandbox.in_process import InProcess
from svmkit.worker.calls.forbidden import resolve
from svmkit.worker.steps import StepCounter

Calls = list[tuple[Request, Outcome]]  # of one check


class Recorder(Runner):
    """The reference. It notes each call, and counts what a solution's time goes by."""

    def __init__(self, key: AnswerKey) -> None:
        self.key, self._run, self._calls = key, key.run_reference(), Calls()
        self.counts: Counter[tuple[str, str]] = Counter()

    def calls_of(self, check: Check) -> Calls:
        """Run a check, and return the calls that it has made."""
        self._calls = []
        run_checks([check], self, self.key.spec, self.key.extras)
        return self._calls

    def call(self, request: Request) -> Outcome:
        counter = StepCounter(self._run.builtins)
        with counter:
            outcome = self._run.call(request)
        size = sum(item.size for item in request.arguments if isinstance(item, np.ndarray))
        if self.key.spec.libraries:  # whose overhead outweighs small arrays
            size = 0
        measures = {"calls": 1, "lines": counter.lines, "data": counter.lines * (size + 100)}
        self.counts.update({(request.name, measure): n for measure, n in measures.items()})
        self._calls.append((request, outcome))
        return outcome


def work_out(key: AnswerKey, question: Question) -> dict[str, Any]:
    """A question's part of the key. Raises `CourseError` if the reference fails a check."""
    _refuse_unknown_bans(key, question)
    _grade_reference(key, question)
    recorder = Recorder(key)
    public = {c: recorder.calls_of(c) for c in checks_of(question.number, key.assignment.public)}
    counted = recorder.counts.copy()
    with remembering(key.known):
        hidden = {check: recorder.calls_of(check) for check in hidden_checks(key, question.number)}
    subjects = {check: _subject(calls, question) for check, calls in (public | hidden).items()}
    several = [
        check for check, calls in (public | hidden).items() if len({r.name for r, _ in calls}) > 1
    ]
    scripts: dict[str, list[list[Request]]] = {name: [] for name in question.functions}
    for check, calls in ((check, calls) for check, calls in public.items() if check.diagnose):
        if any(request.has_objects for request, _ in calls):
            scripts.get(subjects[check], []).append([request for request, _ in calls])
        else:
            for request, _ in calls:
                scripts.get(request.name, []).append([replace(request, serial=0)])
    return {
        "known": key.known,
        "subjects": {check.id: subjects[check] for check in several},
        "workload": _workload(counted, recorder.counts, question),
        "responses": {name: _responses(key, name, own) for name, own in scripts.items() if own},
    }


def _refuse_unknown_bans(key: AnswerKey, question: Question) -> None:
    for path in question.forbidden:
        try:
            is_a_function = callable(resolve(path)[2])
        except (ImportError, AttributeError, ValueError):
            is_a_function = False
        if not is_a_function:
            raise CourseError(
                f"{key.assignment.folder / 'assignment.toml'}: {path!r}, under forbidden, is no "
                "function. Give its whole name, as in sorted, list.sort or numpy.linalg.lstsq."
            )


def _grade_reference(key: AnswerKey, question: Question) -> None:
    assignment = key.assignment
    try:
        [result] = judge(key, key.reference, InProcess, [question]).questions
    except BrokenCheck as error:
        raise CourseError(assignment.files.blame(error)) from None
    for group, checks in (("public_checks", result.public), ("hidden_checks", result.hidden)):
        for check in (check for check in checks if not check.passed):
            raise CourseError(
                f"{assignment.place(group)}: the reference in {assignment.files.master} fails "
                f"{check.name}: {check.output}"
            )


def _subject(calls: Calls, question: Question) -> str:
    names = [request.name for request, _ in calls]
    return next((name for name in reversed(names) if name in question.names), names[-1])


def _workload(public: Counter, everything: Counter, question: Question) -> dict[str, float]:
    """How many times longer all its checks take than the public ones, which students can time.

    It is counted, not timed, so that every build gives the same.
    """
    ratios = dict.fromkeys(question.functions, 1.0)
    for (name, measure), count in public.items():
        if count and name in ratios:
            ratios[name] = max(ratios[name], float(f"{everything[name, measure] / count:.2g}"))
    return ratios


def _responses(key: AnswerKey, name: str, scripts: list[list[Request]]) -> dict[str, Any]:
    """What feedback/diagnosis.py recognises this function's mistakes by."""
    spelled = [json.dumps([request.to_json() for request in script]) for script in scripts]
    requests = [json.loads(text) for text in dict.fromkeys(spelled)]

    def returned(solution: list[str], labels: bool) -> list[Any]:
        with key.session(key.program(*solution), InProcess) as session:
            return [response(name, script, session, labels)[0] for script in requests]

    entries = [e for e in key.assignment.entries if e.function == name and e.diagnose]
    if not any(entry.mistake for entry in entries):
        return {}
    right = returned(key.solution, labels=True)
    labels = not alike(right, returned(key.solution, labels=False))
    theirs = [(e.mistake, returned(e.put_into(key.solution), labels)) for e in entries]
    agreed = [
        at
        for at in range(len(requests))
        if all(alike(values[at], right[at]) for mistake, values in theirs if not mistake)
    ]
    right = [right[at] for at in agreed]
    wrong = [[mistake, [values[at] for at in agreed]] for mistake, values in theirs if mistake]
    return {
        "labels": labels,
        "requests": [requests[at] for at in agreed],
        "right": right,
        # An exception on every input says too little to name a mistake by.
        "wrong": [
            [mistake, values]
            for mistake, values in wrong
            if not alike(values, right) and not all(isinstance(value, dict) for value in values)
        ],
    }
