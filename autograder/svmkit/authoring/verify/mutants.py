"""Test the checks on the reference with one slip in it, as the line finder makes them."""

import ast
import contextlib
from collections.abc import Iterator

from svmkit.checks.check import Check, run_checks
from svmkit.checks.stored import remembering
from svmkit.grading.hidden import hidden_checks
from svmkit.grading.key import AnswerKey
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

    def survivors(self) -> tuple[int, list[str]]:
        """The number of mutants, and the changed lines of those that keep full marks."""
        hidden = hidden_checks(self._key, self._question.number)
        with self._measured(hidden):
            hidden.sort(key=self._steps.__getitem__)
            verdicts = [(mutant, all(map(self._passes, hidden))) for mutant in self._mutants()]
        return len(verdicts), list(dict.fromkeys(mutant for mutant, lives in verdicts if lives))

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

    def _mutants(self) -> Iterator[str]:
        """Each mutant's changed line, while it is in the live code."""
        reference, spec = self._key.reference, self._key.spec
        for name in self._question.functions:
            earlier = [n for n in spec.earlier(name, spec.functions) if top(n) != top(name)]
            own = sorted({*reference.behind[name]}.difference(reference.behind_all(earlier)))
            others = {other.rpartition(".")[2] for other in spec.functions if other != name}
            for unit in self._bench.units(own):
                yield from (f"{name}: {change}" for change in _mutants_of(unit, others))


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
