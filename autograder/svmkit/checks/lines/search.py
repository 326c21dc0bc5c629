"""The search for the line of one function's mistake."""

import ast
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

from svmkit.checks.lines.edits import KINDS, edits
from svmkit.checks.lines.sites import Edit
from svmkit.checks.lines.trials import Trials
from svmkit.checks.lines.workbench import Place, Unit
from svmkit.model.outcome import LIMIT, RAISED

STEPS = 900_000  # for one search: about a second
COMPILE = 8  # what an edit costs for each line of its statement, in steps
SMALL, ALL = range(4), range(len(KINDS))


@dataclass
class Pointer:
    unit: Unit
    node: Any
    why: str = ""


class Search:
    def __init__(self, trials: Trials, units: list[Unit], steps: int) -> None:
        self.trials, self.bench = trials, trials.bench
        self.failed = [t for t in trials.first.values() if not t.passed]
        visited = {place for t in self.failed for trail in t.trails for place in trail.visits}
        self.units = [unit for unit in units if any(place in unit for place in visited)]
        self._visited, self._start, self._steps = visited, self.bench.steps, steps
        self._survivors: list[tuple[Unit, Edit]] = []

    def pointers(self) -> list[Pointer]:
        if not self.failed:
            return []
        if any(trial.problem == LIMIT for trial in self.failed):
            return self._endless_loop()
        return (
            self._one_edit(SMALL, share=0.45, keeps=True)
            or self._two_edits()
            or self._one_edit(ALL[len(SMALL) :], share=1)
            or self._without_an_edit()
        )

    def _has_time(self, share: float) -> bool:
        return self.bench.steps - self._start < share * self._steps

    def _edits(self, kinds: range) -> Iterator[tuple[Unit, Edit]]:
        for kind in kinds:
            for unit in self.units:
                lines = {line for place, line in self._visited if place == unit.place}
                for function in unit.functions:
                    for edit in edits(function, range(kind, kind + 1), lines):
                        yield unit, edit

    def _installed(self, found: Any, share: float) -> Generator[tuple[Unit, Edit]]:
        """Each edit, while it is in the live code."""
        for unit, edit in found:
            if not self._has_time(share):
                return
            self.bench.steps += COMPILE * len(unit.lines)
            with unit.edited(edit) as is_installed:
                if is_installed:
                    yield unit, edit

    def _one_edit(self, kinds: range, share: float, keeps: bool = False) -> list[Pointer]:
        """An edit with which all the checks pass."""
        checks = self.trials.checks
        witness = checks[0]
        for unit, edit in (tries := self._installed(self._edits(kinds), share)):
            trial = self.trials.run(witness)
            if trial.passed:
                failing = next((c for c in checks if not self.trials.run(c).passed), None)
                if failing is None:
                    tries.close()
                    return [Pointer(unit, edit.at, "one")]
                if not keeps and failing in self.trials.cheap:
                    witness = failing
            if keeps and (not trial.problem or trial.problem == self.failed[0].problem):
                self._survivors.append((unit, edit))
        return []

    def _two_edits(self) -> list[Pointer]:
        """Follow the edits that mend something and break nothing."""
        base, mends, known = self.trials.marks(self.trials.first), [], []
        was_known = self.trials.is_a_known_mistake()
        for unit, edit in self._installed(self._survivors, 0.65):
            if not was_known and self.trials.is_a_known_mistake():
                known.append((unit, edit))
            if (marks := self.trials.marks()) > base:
                mends.append((len(marks - base), unit, edit))
        mends.sort(key=lambda mend: -mend[0])
        self._mends, self._known, self._base = mends, known, base
        for unit, edit in (
            tries := self._installed([*known[:2], *(m[1:] for m in mends[:3])], 0.85)
        ):
            if second := self._one_edit(SMALL, share=0.85):
                tries.close()
                return [Pointer(unit, edit.at, "two"), *second]
        return []

    def _without_an_edit(self) -> list[Pointer]:
        for trial in self.failed:
            trail = trial.trails[-1] if trial.trails else None
            if (
                trail
                and trial.problem == RAISED
                and (found := self._at(trail.error[::-1], "error"))
            ):
                return found
            for outcome, trail in zip(trial.outcomes, trial.trails, strict=False):
                if outcome.value is None and not outcome.problem:
                    return self._at(trail.nones[::-1], "none")
        if self._known:
            return [Pointer(self._known[0][0], self._known[0][1].at, "known")]
        if self._mends:
            return [Pointer(self._mends[0][1], self._mends[0][2].at, f"mend{self._mends[0][0]}")]
        return []

    def _at(self, places: list[Place], why: str) -> list[Pointer]:
        """The statement at the first of these places that is in the function or a helper."""
        for place in places:
            for unit in (unit for unit in self.units if place in unit):
                nodes = [n for n in ast.walk(unit.tree) if getattr(n, "lineno", 0) == place[1]]
                return [Pointer(unit, node, why) for node in nodes[:1]]
        return []

    def _endless_loop(self) -> list[Pointer]:
        """The `while` loop that went round most often."""
        [visits] = [trial.trails[-1].visits for trial in self.failed if trial.problem == LIMIT]
        loops = [
            (visits[unit.place, node.body[0].lineno], Pointer(unit, node.test, "loop"))
            for unit in self.units
            for node in ast.walk(unit.tree)
            if isinstance(node, ast.While)
        ]
        rounds, pointer = max(loops, key=lambda loop: loop[0], default=(0, None))
        return [pointer] if pointer and rounds > 100 else []
