"""Work out, once for each version of an assignment, what grading needs: answers and hints."""

import dataclasses
import functools
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from svmkit.checks.check import BrokenCheck, run_checks
from svmkit.checks.diagnosis import alike, sketch
from svmkit.course import master
from svmkit.course.assignment import Assignment
from svmkit.course.folders import ENGINE
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.grading.workload import workload
from svmkit.model.errors import CourseError
from svmkit.model.outcome import Outcome
from svmkit.model.plain import encode
from svmkit.model.spec import Spec
from svmkit.model.storage import cache_folder, write_whole
from svmkit.submission.here import Here
from svmkit.submission.loaded import Loaded
from svmkit.submission.plan import Plan
from svmkit.submission.session import Session


def engine_files() -> list[Path]:
    return [p for p in sorted(ENGINE.rglob("*.py")) if p.relative_to(ENGINE).parts[0] != "bundled"]


@functools.cache
def _engine_version() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in engine_files())).hexdigest()[:8]


def cache_name(assignment: Assignment) -> str:
    """Changes whenever a grade could."""
    return f"{assignment.name}-{assignment.spec.version}-{_engine_version()}"


def as_json(key: AnswerKey) -> str:
    parts = {"provided": key.provided, "solution": key.solution, "known": key.known}
    parts["public_files"] = key.public_files
    return json.dumps({"spec": dataclasses.asdict(key.spec), **parts})


def open_key(folder: Path, cache: Path | None = None) -> AnswerKey:
    assignment = Assignment(folder)
    path = (cache or cache_folder()) / f"{cache_name(assignment)}.json"
    try:
        data = json.loads(path.read_bytes())
        spec = Spec.from_json(data.pop("spec"))
        return AnswerKey(assignment, spec, seed=assignment.settings.seed, **data)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        key = _prepare(assignment)  # it has not been worked out, or its file is damaged
    write_whole(path, as_json(key))
    return key


def _prepare(assignment: Assignment) -> AnswerKey:
    files, outline = assignment.files, assignment.spec
    for name in files.paths:
        files.refuse_repeats(name)
    solution = master.solution(files, outline)
    spec = dataclasses.replace(
        outline,
        parameters=master.parameters(files, outline),
        given=master.given(files, outline),
        folders=["data"] if assignment.settings.data else [],
        hints={entry.mistake: entry.hint for entry in assignment.entries if entry.mistake},
    )
    public_files = ["public_checks.py", *files.for_students("public_checks.py")]
    seed = assignment.settings.seed
    key = AnswerKey(assignment, spec, master.provided(files), solution, public_files, {}, seed)
    _grade_reference(key)
    probes = {name: _probes(key, name, calls) for name, calls in _inputs(key).items()}
    return dataclasses.replace(
        key, spec=dataclasses.replace(spec, probes=probes, workload=workload(key))
    )


def _grade_reference(key: AnswerKey) -> None:
    try:
        result = judge(key, key.reference, Here)
    except BrokenCheck as error:
        raise CourseError(key.assignment.files.blame(error)) from None
    for question in result.questions:
        for file, checks in (("public", question.public), ("hidden", question.hidden)):
            for check in (check for check in checks if not check.passed):
                raise CourseError(
                    f"{key.assignment.folder / f'{file}_checks.py'}: the reference in "
                    f"{key.assignment.files.master} fails {check.name}: {check.output}"
                )


class Recorder(Loaded):
    """The reference, noting each call that is made of it."""

    def __init__(self, key: AnswerKey) -> None:
        super().__init__(key.reference, key.spec, Plan(is_fixed=True))
        self.calls: dict[str, dict[str, tuple[Sequence[Any], Outcome]]] = {}

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        outcome = super().call(name, args)
        self.calls.setdefault(name, {})[json.dumps(encode(args))] = args, outcome
        return outcome


def _inputs(key: AnswerKey) -> dict[str, list[tuple[Sequence[Any], Outcome]]]:
    recorder, spec = Recorder(key), key.spec
    graded = {question.number for question in spec.graded}
    run_checks(
        [c for c in key.assignment.public if c.diagnose and c.question in graded], recorder, spec
    )
    return {n: list(calls.values()) for n, calls in recorder.calls.items() if n in spec.functions}


def _probes(
    key: AnswerKey, name: str, calls: list[tuple[Sequence[Any], Outcome]]
) -> dict[str, Any]:
    """See checks/diagnosis.py."""
    returned = []
    for entry in (e for e in key.assignment.entries if e.function == name and e.diagnose):
        with Session(key.load(*entry.put_into(key.solution)), key.spec, Here) as session:
            returned.append((entry.mistake, [sketch(session.call(name, a)) for a, _ in calls]))
    right = [sketch(outcome) for _, outcome in calls]
    agreed = [
        at
        for at in range(len(calls))
        if all(alike(values[at], right[at]) for mistake, values in returned if not mistake)
    ]
    right = [right[at] for at in agreed]
    wrong = [[mistake, [values[at] for at in agreed]] for mistake, values in returned if mistake]
    return {
        "args": [encode(calls[at][0]) for at in agreed],
        "right": right,
        # An exception on every input says too little to name a mistake by.
        "wrong": [
            [mistake, values]
            for mistake, values in wrong
            if not alike(values, right) and not all(isinstance(value, dict) for value in values)
        ],
    }
