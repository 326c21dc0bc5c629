"""Test the checks on the reference with one slip in it, as the line finder makes them."""

import ast
from collections.abc import Iterator

from svmkit.checks.check import Check, run_checks
from svmkit.checks.stored import remembering
from svmkit.grading.judge import hidden_checks
from svmkit.grading.key import AnswerKey
from svmkit.model.spec import Question, top
from svmkit.worker.calls.caller import quiet
from svmkit.worker.plan import Plan
from svmkit.worker.run import Loaded
from svmkit.worker.search.edits import SLIPS, edits
from svmkit.worker.search.sites import Variables, sites
from svmkit.worker.search.workbench import Workbench


def test_mutants(key: AnswerKey, question: Question, idle: list[Check]) -> tuple[int, list[str]]:
    """The number of mutants, and those that keep full marks.

    Or, given `idle` checks: each that some mutant fails is taken out of that list.
    """
    bench = Workbench(Loaded(key.reference, key.spec, Plan(is_fixed=True)))
    hidden, is_for_idle = hidden_checks(key, question.number), bool(idle)
    steps: dict[Check, int] = {}
    count, survivors = 0, []

    def passes(check: Check) -> bool:
        before = bench.steps
        bench.cap = before + 10 * steps.get(check, 10**8) + 10_000
        [result] = run_checks([check], bench, key.spec, key.extras)
        steps.setdefault(check, bench.steps - before)
        return result.passed

    with remembering(key.known), quiet(), bench.loaded.active():
        for check in [*hidden, *idle]:
            passes(check)
        hidden.sort(key=steps.__getitem__)
        for description in _mutants(key, question, bench):
            count += 1
            idle[:] = [check for check in idle if passes(check)]
            if is_for_idle and not idle:
                break
            if not is_for_idle and all(map(passes, hidden)):
                survivors.append(description)
    return count, list(dict.fromkeys(survivors))


def _mutants(key: AnswerKey, question: Question, bench: Workbench) -> Iterator[str]:
    """Each mutant's changed line, while it is in the live code."""
    others = set(key.spec.functions)
    for name in question.functions:
        own = set(key.reference.files[key.reference.file]) & {*key.reference.influences[name]}
        earlier = key.reference.influencing(
            n for n in key.spec.earlier(name, others) if top(n) != top(name)
        )
        theirs = {other.rpartition(".")[2] for other in others - {name}}
        for unit in bench.units(sorted(own - earlier)):
            before = ast.unparse(unit.tree).split("\n")
            for function in (f for f in unit.functions if getattr(f, "name", "") not in theirs):
                for edit in edits(list(sites(function)), Variables(function, {}, []), SLIPS):
                    with unit.edited(edit) as is_installed:
                        if is_installed and (change := _change(before, unit.tree)):
                            yield f"{name}: {change}"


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
