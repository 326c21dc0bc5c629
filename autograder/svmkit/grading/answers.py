"""Run one question's checks on the reference, and its mistakes on their inputs."""

import json
from collections import Counter
from dataclasses import replace
from typing import Any

from svmkit.checks.check import BrokenCheck, checks_of
from svmkit.checks.responses import alike, response
from svmkit.checks.stored import IN_A_FILE, remembering
from svmkit.grading.hidden import hidden_checks
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.grading.recorder import Calls, Recorder
from svmkit.grading.variables import facts_of_variables
from svmkit.model.errors import CourseError
from svmkit.model.outcome import BLANK
from svmkit.model.request import Request
from svmkit.model.spec import Question
from svmkit.model.storage import keep
from svmkit.sandbox.in_process import InProcess
from svmkit.worker.calls.forbidden import resolve

LARGE = 100_000  # characters


def work_out(key: AnswerKey, question: Question) -> dict[str, Any]:
    """A question's part of the key. Raises `CourseError` if the reference fails a check."""
    _refuse_unknown_bans(key, question)
    recorder = Recorder(key, question.number)
    try:
        with remembering(key.known):
            facts = facts_of_variables(key, question, recorder)
    except BrokenCheck as error:
        raise CourseError(key.assignment.files.blame(error)) from None
    secrets = key.spec.secrets | facts["secrets"]
    key = key.with_spec(replace(key.spec, forms=facts["forms"], secrets=secrets))
    recorder.counts.clear()
    _grade_reference(key, question)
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
        if any(request.name in key.spec.variables for request, _ in calls):
            continue  # students get these calls, with what the reference returns
        if any(request.has_objects for request, _ in calls):
            scripts.get(subjects[check], []).append([request for request, _ in calls])
        else:
            for request, _ in calls:
                scripts.get(request.name, []).append([replace(request, serial=0)])
    return {
        **facts,
        "known": {name: _aside(text, key) for name, text in key.known.items()},
        "subjects": {check.id: subjects[check] for check in several},
        "workload": _workload(counted, recorder.counts, question),
        "responses": {name: _responses(key, name, own) for name, own in scripts.items() if own},
    }


def _aside(text: str, key: AnswerKey) -> str:
    """A large value goes into a file, which is read only when it is needed."""
    return text if len(text) < LARGE else IN_A_FILE + keep(text.encode(), key.cache)


def _refuse_unknown_bans(key: AnswerKey, question: Question) -> None:
    for path in set(question.forbidden).difference(key.spec.functions):
        try:
            is_a_function = callable(resolve(path)[2])
        except (ImportError, AttributeError, ValueError):
            is_a_function = False
        if not is_a_function:
            raise CourseError(
                f"{key.assignment.folder / 'assignment.toml'}: {path!r}, under forbidden, is no "
                "function. Give its whole name, as in sorted, list.sort or numpy.linalg.lstsq, "
                "or that of a graded one."
            )


def _grade_reference(key: AnswerKey, question: Question) -> None:
    assignment = key.assignment
    try:
        whole = judge(key, key.up_to(question.number), InProcess, [question])
    except BrokenCheck as error:
        raise CourseError(assignment.files.blame(error)) from None
    [result] = whole.questions
    stop = next((note for note in whole.notes if "was stopped" in note), "")
    for group, checks in (("public_checks", result.public), ("hidden_checks", result.hidden)):
        for check in (check for check in checks if not check.passed):
            if check.function in question.variables and check.problem == BLANK:
                raise CourseError(
                    f"{assignment.files.paths[assignment.files.master]}: no code behind "
                    f"{check.function} has a solution marker, so students would get it. Add one."
                )
            if check.function in question.variables and stop:
                raise CourseError(
                    f"{assignment.folder / 'assignment.toml'}: in the reference, "
                    f"{key.in_the_master(stop)} Give "
                    f"question {question.number} more seconds."
                )
            if check.name == f"{check.function}_is_right" and check.function in question.variables:
                raise CourseError(
                    f"{assignment.place('hidden_checks')}: {check.function} differs from one run "
                    f"of the reference to the next: {check.output.splitlines()[0]}. Fix its "
                    "seed, or write a check that reads only what is always the same."
                )
            raise CourseError(
                f"{assignment.place(group)}: the reference in {assignment.files.master} fails "
                f"{check.name}: {key.in_the_master(check.output)}"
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
        with key.session(
            key.up_to(key.spec.question_of[name].number, key.program(*solution)), InProcess
        ) as session:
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
