"""What is worked out once of a question's variables: their forms, sizes, copies and mistakes.

`Spec.forms` has the form of each that no public check reads, and students get it. `Spec.secrets`,
which they do not get, has for each variable:

    is_compared  whether no hidden check reads it, so that it gets the default one
    size         of the reference's value as a message, in bytes
    copy         the file in the cache that holds that value, pickled; "" if it cannot be
    wrong        each listed mistake's id, with a digest of the value that it gives
"""

import json
import pickle
from typing import Any

from svmkit.checks.check import Check, checks_of
from svmkit.checks.defaults import AN_OBJECT, ANY, Form, form_of
from svmkit.feedback.diagnosis import value_digest
from svmkit.grading.key import AnswerKey
from svmkit.grading.recorder import Recorder
from svmkit.model.coerce import coerce
from svmkit.model.encoding import encode
from svmkit.model.errors import CourseError
from svmkit.model.plain import Handle, has_handles
from svmkit.model.request import READ, Request
from svmkit.model.spec import Question
from svmkit.model.storage import keep
from svmkit.worker.run import ProgramRun

MAX_RECOGNISED = 2**22  # bytes of a value, above which a mistake must be named by a check


def facts_of_variables(key: AnswerKey, question: Question, recorder: Recorder) -> dict[str, Any]:
    """This question's part of `forms` and of `secrets`."""
    assignment, run = key.assignment, recorder.run
    forms, secrets = {}, {}
    values = {name: _value(key, name, run) for name in question.variables}
    copies = {name: _copy(key, name, run) for name in question.variables}

    def read_by(checks: list[Check]) -> set[str]:
        own = checks_of(question.number, checks)
        return {request.name for check in own for request, _ in recorder.calls_of(check)}

    public, hidden = (read_by(c) if values else set() for c in assignment.own_checks)
    for name, value in values.items():
        if has_handles(value) and name not in hidden:
            raise CourseError(
                f"{assignment.place('hidden_checks')}: {name} is an object, or holds one, so it "
                f"needs a check of question {question.number} that reads student.{name}."
            )
        if name not in public:
            forms[name] = _form(value)
        size = len(json.dumps(encode(value)))
        wrong = _wrong_values(key, question, name, run) if size < MAX_RECOGNISED else []
        secrets[name] = {
            "is_compared": name not in hidden,
            "size": size,
            "copy": copies[name],
            "wrong": wrong,
        }
    return {"forms": forms, "secrets": secrets}


def facts_of_supplied(key: AnswerKey) -> dict[str, Any]:
    """The `secrets` of dropped questions, whose variables a student may still have changed."""
    secrets = {}
    for question in (q for q in key.spec.questions if q.supplied and q.variables):
        run = key.run_reference(question.number)
        for name in question.variables:
            size = len(json.dumps(encode(_value(key, name, run))))
            secrets[name] = {"size": size, "copy": _copy(key, name, run)}
    return secrets


def _value(key: AnswerKey, name: str, run: ProgramRun) -> Any:
    outcome = run.call(Request(name, task=READ))
    if outcome.problem:
        files = key.assignment.files
        advice = " Put it in data/, and list it under data." * ("FileNotFound" in outcome.message)
        raise CourseError(
            f"{files.paths[files.master]}: at its grader.check, the reference has no {name}. "
            f"{key.in_the_master(outcome.message)}{advice}"
        )
    return outcome.value


def _form(value: Any) -> Form:
    if type(value) is Handle:
        return AN_OBJECT, []
    return (ANY, []) if has_handles(value) else form_of(coerce(value))


def _copy(key: AnswerKey, name: str, run: ProgramRun) -> str:
    with run.active():
        try:
            return keep(pickle.dumps(run.variables.value(name, moment="")), key.cache)
        except (pickle.PicklingError, AttributeError, TypeError):
            return ""


def _wrong_values(
    key: AnswerKey, question: Question, name: str, run: ProgramRun
) -> list[list[str]]:
    entries = [e for e in key.assignment.entries if e.mistake and e.diagnose and name in e.targets]
    right, found = value_digest(name, run) if entries else "", []
    for entry in entries:
        its = value_digest(name, key.run(key.with_entry(entry, question.number)))
        if its not in ("", right):
            found.append([entry.mistake, its])
    return found
