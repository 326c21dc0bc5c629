"""What a student gets without doing the work: blanks, guesses and memorised answers."""

import json
from dataclasses import replace
from typing import Any

from svmkit.authoring.verify.findings import Findings
from svmkit.checks.check import checks_of
from svmkit.checks.stored import remembering
from svmkit.grading.hidden import hidden_checks, run_hidden
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.grading.recorder import Recorder
from svmkit.grading.scores import shares
from svmkit.model.outcome import Outcome, Runner
from svmkit.model.request import Request
from svmkit.model.spec import NUMERIC_FORMS, Question
from svmkit.sandbox.in_process import InProcess

MOST_WITHOUT_WORK = 0.1  # of the points for functions
TURNS = 4  # ways to guess

_GUESSES = {"number": -0.737, "fraction": 0.737, "count": 737}


class _Parrot(Runner):
    """Repeats the public checks' answers; to other inputs, always the same one of them."""

    def __init__(self, heard: list[tuple[Request, Outcome]], answers: dict[str, Any], turn: int):
        self._heard, self._answers, self._turn = heard, answers, turn
        self._known = {_spelled(request): outcome for request, outcome in heard}

    def call(self, request: Request) -> Outcome:
        if request.name in self._answers:
            return Outcome(self._answers[request.name])
        kind = request.name, request.task, request.detail
        like = [outcome for r, outcome in self._heard if (r.name, r.task, r.detail) == kind]
        return self._known.get(
            _spelled(request), like[self._turn % len(like)] if like else Outcome()
        )


def _spelled(request: Request) -> str:
    return json.dumps(replace(request, serial=0).to_json())


def test_shortcuts(key: AnswerKey, question: Question, blank: str) -> Findings:
    """`blank` is the students' .py file."""
    found, assignment = Findings(), key.assignment
    [result] = judge(key, key.program(blank), InProcess, [question]).questions
    if result.score or result.started:
        found.unfair.append(
            f"{assignment.files.master}: question {question.number}, as it is handed out, already "
            f"{'earns points' if result.score else 'counts as started'}. Put more of it between "
            "the solution markers, or let no check pass on what is given"
        )
    if not (question.functions or question.answers):
        found.parroted += [[]] * TURNS
        return found
    recorder = Recorder(key, question.number)
    public = checks_of(question.number, assignment.public)
    heard = [call for check in public for call in recorder.calls_of(check)]
    choices = [form for form in question.answers.values() if form not in NUMERIC_FORMS]
    results = []
    for turn in range(max([TURNS, *map(len, choices)])):
        answers = {
            name: _GUESSES.get(form) or form[turn % len(form)]
            for name, form in question.answers.items()
        }
        with remembering(key.known):
            results.append(
                run_hidden(key, hidden_checks(key, question.number), _Parrot(heard, answers, turn))
            )
    for turn in range(TURNS):
        found.parroted.append(
            [r.name for r in results[turn] if r.passed and r.function in key.spec.functions]
        )
    for name in question.answers:
        wrong = [r for turn in results for r in turn if r.function == name and not r.passed]
        if not (wrong or assignment.waived(question.number)) or not all(r.hint for r in wrong):
            place = assignment.place("hidden_checks").name
            found.weak.append(f"{place}: a wrong {name} is not caught, or not explained")
    return found


def earned_by_repeating(key: AnswerKey, parroted: list[list[str]]) -> list[str]:
    """`parroted` has each question's TURNS, one question after another."""
    coded = [question.number for question in key.spec.graded if question.functions]
    points = {check.name: its for number in coded for check, its in shares(key, number).items()}
    for turn in range(TURNS):
        passed = [
            name
            for names in parroted[turn::TURNS]
            for name in names
            if name not in key.assignment.settings.waive
        ]
        if sum(points.get(name, 0) for name in passed) > MOST_WITHOUT_WORK * sum(points.values()):
            place = key.assignment.place("hidden_checks").name
            return [f"{place}: the public checks' answers alone pass {', '.join(passed)}"]
    return []
