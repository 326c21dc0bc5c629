"""All the tests of one assignment's tests. A question is tested again only after an edit."""

import ast
import functools
import importlib.util
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from svmkit.authoring.notebook import student_script
from svmkit.authoring.verify.confined import test_confined
from svmkit.authoring.verify.entries import entries_for, test_entry, test_statement_time, test_time
from svmkit.authoring.verify.findings import Findings
from svmkit.authoring.verify.mutants import MutantBench
from svmkit.authoring.verify.shortcuts import earned_by_repeating, test_shortcuts
from svmkit.checks.check import BrokenCheck, checks_of
from svmkit.course.files import imports_of
from svmkit.grading.key import AnswerKey
from svmkit.grading.parallel import spread
from svmkit.grading.prepare import open_key
from svmkit.model.limits import MOST_SECONDS
from svmkit.model.spec import Question, top
from svmkit.model.storage import recalled, remember
from svmkit.upload.python.names import IMPORTS

ENTRIES, MUTANTS = "verified", "mutants"
CHUNK = 8  # entries in one task
FEW = 8  # tasks that are done before other processes could have started


class Task(NamedTuple):
    """A piece of work for one core."""

    kind: str
    number: int  # the question's
    start: int | None = None  # among its entries


def verify(key: AnswerKey, with_mutants: bool = True) -> Findings:
    """All that is found in an assignment."""
    found, spec = Findings(), key.spec
    kinds = [ENTRIES, MUTANTS] if with_mutants else [ENTRIES]
    for part in _parts(key, [Task(kind, q.number) for kind in kinds for q in spec.graded]):
        found.add(part)
    found.add(test_confined(key))
    found.weak += earned_by_repeating(key, found.parroted) + _missing_imports(key)
    for entry in (
        e
        for e in key.assignment.entries
        if not {*(e.targets or [e.function])} <= {*spec.functions, *spec.variables}
    ):
        found.weak.append(
            f"{entry.file}: {entry.name} is for {entry.function!r}, which is not graded"
        )
    for name in (
        name for name in spec.variables if not spec.secrets.get(name, {"copy": 1})["copy"]
    ):
        found.weak.append(
            f"{key.assignment.files.master}: {name} cannot be pickled, so a wrong one also costs "
            "the later questions. Keep lambdas and open files out of it"
        )
    total = spec.asked_seconds
    if total > MOST_SECONDS and not spec.variables:  # then `build` says what to set
        found.weak.append(
            f"assignment.toml: the time limits add up to {total:g} s. The most is {MOST_SECONDS} s,"
            " which keeps the worst submission within Gradescope's ten minutes."
        )
    return found


def _missing_imports(key: AnswerKey) -> list[str]:
    """On the grader one costs only what uses it, but in a notebook it ends its cell."""
    files = key.assignment.files
    own = {"data", *map(top, files.paths)}
    return [
        f"{files.where(files.master, node.lineno)}: {module} is not installed, so students' cell "
        "would fail. Remove the import, or install it here, which adds it to requirements.txt"
        for node in files.tree(files.master).body
        if isinstance(node, IMPORTS)
        for module in map(top, imports_of(ast.Module([node], [])))
        if module not in own and not importlib.util.find_spec(module)
    ]


def _parts(key: AnswerKey, wanted: list[Task]) -> list[Findings]:
    parts = {task: _recalled(key, task) for task in wanted}
    tasks = [task for task in wanted if parts[task] is None]
    for task in [task for task in tasks if task.kind == ENTRIES]:
        count = len(entries_for(key, _question(key, task)))
        tasks += [task._replace(start=start) for start in range(0, count, CHUNK)]
    done = dict(_run(key, tasks))
    for task in (task for task in wanted if parts[task] is None):
        parts[task] = found = Findings()
        for other in tasks:
            if (other.kind, other.number) == (task.kind, task.number):
                found.add(done[other])
        if task.kind == ENTRIES:
            found.weak += _idle_checks(key, _question(key, task), found)
        if not (found.unfair or found.weak):
            remember(_name(key, task), [key.assignment.waived(task.number), asdict(found)])
    return [part for part in parts.values() if part]


def _name(key: AnswerKey, task: Task) -> str:
    return f"{task.kind}-{key.fingerprints[str(task.number)]}"


def _recalled(key: AnswerKey, task: Task) -> Findings | None:
    """Where nothing was found, nothing would be with more checks waived."""
    waived, data = recalled(_name(key, task)) or ([], {})
    holds = bool(data) and set(waived) <= set(key.assignment.waived(task.number))
    return Findings.from_json(data) if holds else None


def _question(key: AnswerKey, task: Task) -> Question:
    return next(question for question in key.spec.graded if question.number == task.number)


def _run(key: AnswerKey, tasks: list[Task]) -> Iterable[tuple[Task, Any]]:
    blank = student_script(key) if tasks else ""
    if len(tasks) <= FEW:
        return [(task, _do(key, blank, task)) for task in tasks]
    return spread(functools.partial(_worker, key.assignment.folder, blank), tasks)


def _worker(folder: Path, blank: str) -> Callable[[Task], Findings]:
    return functools.partial(_do, open_key(folder), blank)


def _do(key: AnswerKey, blank: str, task: Task) -> Findings:
    found, question = Findings(), _question(key, task)
    try:
        if task.kind == MUTANTS:
            found = MutantBench(key, question).findings()
        elif task.start is None:
            found.add(test_shortcuts(key, question, blank))
            found.add(test_time(key, question) if question.functions else Findings())
            found.add(test_statement_time(key, question) if question.variables else Findings())
        else:
            for entry in entries_for(key, question)[task.start : task.start + CHUNK]:
                found.add(test_entry(key, question, entry))
    except BrokenCheck as error:
        found.unfair.append(key.assignment.files.blame(error))
    return found


def _idle_checks(key: AnswerKey, question: Question, found: Findings) -> list[str]:
    """The checks that no mistake fails, and no mutant. Without mistakes there is no telling."""
    assignment, failed = key.assignment, {check for row in found.rows for check in row.failed}
    checks = checks_of(question.number, assignment.public + assignment.hidden)
    idle = [c for c in checks if c.id not in failed and c.name not in assignment.settings.waive]
    if question.answers or question.variables or found.unfair or not found.rows or not idle:
        return []
    return [
        f"{Path(c.function.__code__.co_filename).name}: no mistake or mutant fails {c.name}"
        for c in MutantBench(key, question).never_failed(idle)
    ]
