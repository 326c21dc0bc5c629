"""Work out, once for each version of an assignment, what grading needs: answers and hints."""

import dataclasses
import functools
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from svmkit.cache import cache_folder, write_whole
from svmkit.checks.call import Outcome
from svmkit.checks.check import BrokenCheck, run_checks
from svmkit.checks.diagnosis import alike, sketch
from svmkit.checks.plain import encode
from svmkit.checks.spec import Spec
from svmkit.course.assignment import Assignment
from svmkit.course.folders import ENGINE
from svmkit.errors import CourseError
from svmkit.judge import in_process, judge
from svmkit.loader.runtime import Loaded
from svmkit.local import Timed


def engine_files() -> list[Path]:
    return [p for p in sorted(ENGINE.rglob("*.py")) if p.relative_to(ENGINE).parts[0] != "bundled"]


@functools.cache
def _engine_version() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in engine_files())).hexdigest()[:8]


def cache_name(assignment: Assignment) -> str:
    """Changes whenever a grade could."""
    return f"{assignment.name}-{assignment.spec.version}-{_engine_version()}"


def prepared(assignment: Assignment) -> str:
    spec = dataclasses.asdict(assignment.spec)
    return json.dumps({"spec": spec, "provided": assignment.provided, "known": assignment.known})


def open_assignment(folder: Path, cache: Path | None = None) -> Assignment:
    assignment = Assignment(folder)
    path = (cache or cache_folder()) / f"{cache_name(assignment)}.json"
    try:
        data = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        _prepare(assignment)
        write_whole(path, prepared(assignment))
    else:
        assignment.spec = Spec.from_json(data["spec"])
        assignment.provided, assignment.known = data["provided"], data["known"]
    return assignment


def _prepare(assignment: Assignment) -> None:
    files, spec = assignment.files, assignment.spec
    for name in files.paths:
        files.refuse_repeats(name)
    assignment.provided = {name: files.text(name) for name in files.for_students(files.master)}
    needed = {step.file for step in assignment.reference.steps}
    assignment.provided = {n: text for n, text in assignment.provided.items() if n in needed}
    spec.parameters = assignment.parameters()
    if missing := set(spec.functions) - spec.parameters.keys():
        raise CourseError(f"{files.paths[files.master]}: {min(missing)} must be a top-level def.")
    spec.hints = {entry.mistake: entry.hint for entry in assignment.entries if entry.mistake}
    _grade_reference(assignment)
    spec.probes = {
        name: _probes(assignment, name, args) for name, args in _inputs(assignment).items()
    }


def _grade_reference(assignment: Assignment) -> None:
    try:
        result = judge(
            assignment, assignment.reference, in_process(assignment, assignment.reference)
        )
    except BrokenCheck as error:
        raise CourseError(assignment.files.blame(error)) from None
    for question in result.questions:
        for file, checks in (("public", question.public), ("hidden", question.hidden)):
            for check in (check for check in checks if not check.passed):
                raise CourseError(
                    f"{assignment.folder / f'{file}_checks.py'}: the reference in "
                    f"{assignment.files.master} fails {check.name}: {check.output}"
                )


class Recorder(Loaded):
    """The reference, noting each call that is made of it."""

    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment.reference, assignment.spec.functions)
        self.calls: dict[str, dict[str, tuple[Sequence[Any], Outcome]]] = {}

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        outcome = super().call(name, args)
        self.calls.setdefault(name, {})[json.dumps(encode(args))] = args, outcome
        return outcome


def _inputs(assignment: Assignment) -> dict[str, list[tuple[Sequence[Any], Outcome]]]:
    recorder, spec = Recorder(assignment), assignment.spec
    graded = {question.number for question in spec.graded}
    run_checks(
        [c for c in assignment.public if c.diagnose and c.question in graded], recorder, spec
    )
    return {n: list(calls.values()) for n, calls in recorder.calls.items() if n in spec.functions}


def _probes(
    assignment: Assignment, name: str, calls: list[tuple[Sequence[Any], Outcome]]
) -> dict[str, Any]:
    """See checks/diagnosis.py."""
    spec, returned = assignment.spec, []
    alone = Spec(spec.name, spec.title, spec.version, [spec.question_of[name]])  # quicker to load
    for entry in (
        entry for entry in assignment.entries if entry.function == name and entry.diagnose
    ):
        timed = Timed(Loaded(assignment.load_entry(entry, alone), alone.functions), alone)
        returned.append((entry.mistake, [sketch(timed.call(name, args)) for args, _ in calls]))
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
