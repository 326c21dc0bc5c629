"""Test the checks on the reference with one slip in it, as the line finder makes them."""

import ast
import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from svmkit.authoring.verify.findings import Findings
from svmkit.checks.check import Check, run_checks
from svmkit.checks.responses import alike, response
from svmkit.checks.stored import remembering
from svmkit.feedback.diagnosis import diagnose
from svmkit.grading.hidden import hidden_checks
from svmkit.grading.key import AnswerKey
from svmkit.grading.recorder import Recorder
from svmkit.model.outcome import Runner
from svmkit.model.spec import Question, top
from svmkit.worker.calls.quiet import quiet
from svmkit.worker.search.edits import SLIPS, edits
from svmkit.worker.search.sites import Variables, sites
from svmkit.worker.search.workbench import Unit, Workbench


class MutantBench:
    """The reference, ready to have one question's functions mutated and checked."""

    def __init__(self, key: AnswerKey, question: Question) -> None:
        self._key, self._question = key, question
        self._bench = Workbench(key.run_reference(question.number))
        self._steps: dict[Check, int] = {}  # that each takes without a mutation
        self._known: dict[str, list[list[Any]]] = {}  # by mistake; see _forms

    def findings(self) -> Findings:
        """The mutants that keep full marks, and those that get another mistake's hint."""
        hidden, found = hidden_checks(self._key, self._question.number), Findings()
        with self._measured(hidden):
            hidden.sort(key=self._steps.__getitem__)
            named = {}
            for name, mutant in self._mutants():
                found.mutants += 1
                if all(map(self._passes, hidden)):
                    found.survivors.append(mutant)
                elif mistake := self._diagnosis(name):
                    named[mutant] = name, mistake, self._on_hidden_inputs(name, self._bench)
        for mutant, (name, mistake, responses) in named.items():
            if not any(_agree(responses, form) for form in self._forms(name, mistake)):
                found.misnamed.append(f"{mutant}  gets the hint of {mistake}")
        found.survivors = list(dict.fromkeys(found.survivors))
        return found

    def _diagnosis(self, name: str) -> str:
        self._bench.cap = self._bench.steps + 10 * max(self._steps.values()) + 100_000
        return diagnose(name, self._bench, self._key.spec, or_in_part=True)

    def _on_hidden_inputs(self, name: str, runner: Runner) -> list[Any]:
        """What a function returns on each call that the hidden checks make of it."""
        self._bench.cap = self._bench.steps + 10 * sum(self._steps.values()) + 100_000
        labels = self._key.spec.responses[name]["labels"]
        return [response(name, script, runner, labels)[0] for script in self._scripts[name]]

    @functools.cached_property
    def _scripts(self) -> dict[str, list[list[Any]]]:
        """By function, those calls. Those of a check that has objects stay together."""
        recorder, scripts = Recorder(self._key, self._question.number), defaultdict(list)
        for check in hidden_checks(self._key, self._question.number):
            requests = [request for request, _ in recorder.calls_of(check)]
            if any(request.has_objects for request in requests):
                for name in {request.name for request in requests}:
                    scripts[name].append([request.to_json() for request in requests])
            else:
                for request in requests:
                    scripts[request.name].append([replace(request, serial=0).to_json()])
        return scripts

    def _forms(self, name: str, mistake: str) -> list[list[Any]]:
        """What each form of a mistake returns on them."""
        key = self._key
        if mistake not in self._known:
            entries = [
                e for e in key.assignment.entries if (e.function, e.mistake) == (name, mistake)
            ]
            runs = (key.run(key.with_entry(entry, self._question.number)) for entry in entries)
            self._known[mistake] = [self._on_hidden_inputs(name, run) for run in runs]
        return self._known[mistake]

    def never_failed(self, checks: list[Check]) -> list[Check]:
        """Those of `checks` that every mutant passes."""
        with self._measured(checks):
            for _ in self._mutants():
                if not (checks := list(filter(self._passes, checks))):
                    break
        return checks

    @contextlib.contextmanager
    def _measured(self, checks: list[Check]) -> Iterator[None]:
        """Within this, checks can be run. These have been once, to count their steps."""
        with remembering(self._key.known), quiet(), self._bench.run.active():
            for check in checks:
                self._passes(check)
            yield

    def _passes(self, check: Check) -> bool:
        bench, before = self._bench, self._bench.steps
        bench.cap = before + 10 * self._steps.get(check, 10**8) + 10_000
        [result] = run_checks([check], bench, self._key.spec, self._key.extras)
        self._steps.setdefault(check, bench.steps - before)
        return result.passed

    def _mutants(self) -> Iterator[tuple[str, str]]:
        """Each mutant's function and changed line, while it is in the live code."""
        reference, spec = self._key.reference, self._key.spec
        for name in self._question.functions:
            earlier = [n for n in spec.earlier(name, spec.functions) if top(n) != top(name)]
            own = sorted({*reference.behind[name]}.difference(reference.behind_all(earlier)))
            others = {other.rpartition(".")[2] for other in spec.functions if other != name}
            for unit in self._bench.units(own):
                yield from (
                    (name, f"{name}: {change}")
                    for change in _mutants_of(unit, others | _unused_methods(unit, name, others))
                )


def _unused_methods(unit: Unit, name: str, graded: set[str]) -> set[str]:
    """The methods of its class that a graded method does not lead to."""
    methods = {getattr(f, "name", ""): f for f in unit.functions} if "." in name else {}
    used = [name.rpartition(".")[2], "__init__"]
    for method in (method for method in used if method in methods and method not in graded):
        named = {getattr(node, "attr", "") for node in ast.walk(methods[method])}
        used += sorted(named.difference(used))
    return methods.keys() - {*used} if used[0] in methods else set()


def _agree(mutant: list[Any], mistake: list[Any]) -> bool:
    """An error on an edge case is no difference, as it is none to feedback/diagnosis.py."""
    pairs = zip(mutant, mistake, strict=True)
    return all(alike(one, other) or dict in (type(one), type(other)) for one, other in pairs)


def _mutants_of(unit: Unit, others: set[str]) -> Iterator[str]:
    """The same for one statement, without its methods that are `others`."""
    before = ast.unparse(unit.tree).split("\n")
    for function in (f for f in unit.functions if getattr(f, "name", "") not in others):
        for edit in edits(list(sites(function)), Variables(function, {}, []), SLIPS):
            with unit.edited(edit) as is_installed:
                if is_installed and (change := _change(before, unit.tree)):
                    yield change


def _change(before: list[str], tree: ast.AST) -> str:
    after = (
        ast.unparse(ast.fix_missing_locations(tree))
        .replace("__import__('numpy')", "np")
        .split("\n")
    )
    for old, new in zip(before, [*after, ""], strict=False):
        if old != new:
            is_dropped = len(after) < len(before) or new.strip() == "pass"
            return f"without `{old.strip()}`" if is_dropped else new.strip()
    return ""
