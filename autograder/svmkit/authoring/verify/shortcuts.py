"""What a student gets without doing the work: blanks, guesses and memorised answers."""

import json
from collections.abc import Sequence
from typing import Any

from svmkit.authoring.verify.findings import Findings
from svmkit.checks.check import run_checks
from svmkit.checks.stored import remembering
from svmkit.grading.judge import hidden_checks, judge, run_hidden, score
from svmkit.grading.key import AnswerKey
from svmkit.grading.prepare import Recorder
from svmkit.model.outcome import Outcome, Runner
from svmkit.model.plain import encode
from svmkit.model.result import QuestionResult
from svmkit.model.spec import NUMERIC_FORMS
from svmkit.submission.here import Here
from svmkit.submission.program import Program

MOST_WITHOUT_WORK = 0.1  # of the points for functions

_GUESSES = {"number": -0.737, "fraction": 0.737, "count": 737}


class _Parrot(Runner):
    """Repeats the public checks' answers; to other inputs, always the same one of them."""

    def __init__(self, recorder: Recorder, answers: dict[str, Any], fallback: int) -> None:
        self.calls, self.answers, self.fallback = recorder.calls, answers, fallback

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        if name in self.answers:
            return Outcome(self.answers[name])
        known = self.calls.get(name) or {"": ((), Outcome())}
        default = list(known.values())[self.fallback % len(known)]
        return known.get(json.dumps(encode(args)), default)[1]


def test_shortcuts(key: AnswerKey, blank: Program) -> Findings:
    found, spec = Findings(), key.spec
    for question in (q for q in judge(key, blank, Here).questions if q.score or q.started):
        found.unfair.append(
            f"{key.assignment.files.master}: blank question {question.number} counts as started"
        )
    recorder = Recorder(key)
    run_checks(key.assignment.public, recorder, spec)

    def parrot(turn: int) -> list[QuestionResult]:
        answers = {
            n: _GUESSES[form] if form in NUMERIC_FORMS else form[turn % len(form)]
            for n, form in spec.answers.items()
        }
        runner = _Parrot(recorder, answers, turn)
        questions = [QuestionResult(question.number, question.title) for question in spec.graded]
        with remembering(key.known):
            for question in questions:
                question.hidden = run_hidden(key, hidden_checks(key, question.number), runner)
                score(key, question)
        return questions

    turns = max([4, *(len(form) for form in spec.answers.values() if form not in NUMERIC_FORMS)])
    results = [parrot(turn) for turn in range(turns)]
    for result in results:
        coded = [c for q in result for c in q.hidden if c.function in spec.functions]
        if sum(c.score for c in coded) > MOST_WITHOUT_WORK * sum(c.points for c in coded):
            names = ", ".join(check.name for check in coded if check.passed)
            found.weak.append(f"hidden_checks.py: the public checks' answers alone pass {names}")
            break
    hidden = [check for result in results for q in result for check in q.hidden]
    for name in (name for question in spec.graded for name in question.answers):
        wrong = [check for check in hidden if check.function == name and not check.passed]
        is_excused = key.assignment.has_waiver(spec.question_of[name].number)
        if not (wrong or is_excused) or not all(check.hint for check in wrong):
            found.weak.append(f"hidden_checks.py: a wrong {name} is not caught, or not explained")
    return found
