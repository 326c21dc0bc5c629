"""The search for the line of one function's mistake. A wrong pointer is worse than none."""

import ast
import contextlib
from collections.abc import Generator, Iterable, Iterator
from typing import Any, NamedTuple

from svmkit.model.outcome import LIMIT, RAISED
from svmkit.model.spec import top
from svmkit.worker.search.edits import KINDS, LUCKY, edits
from svmkit.worker.search.sites import Edit, Variables, sites
from svmkit.worker.search.trials import Trials
from svmkit.worker.search.workbench import Place, Unit

STEPS = 1_700_000  # for one search, which is about a second
COMPILE = 12  # what an edit costs for each line of its statement, in steps
*LIKELY, RARE = range(len(KINDS))

Try = tuple[Unit, Edit]


class Pointer(NamedTuple):
    """The node of the student's code that is to be looked at."""

    unit: Unit
    node: Any


class Search:
    """Tries edits of `units`, within a number of `steps`. `pointers` gives the result."""

    def __init__(self, trials: Trials, units: list[Unit], steps: int, texts: list[str]) -> None:
        """`texts` is other code, from which an edit may take the settings of a call."""
        self._texts = tuple(texts)
        self.trials, self.bench = trials, trials.bench
        self.failed = [trial for trial in trials.first.values() if not trial.passed]
        self._visited = {p for trial in self.failed for trail in trial.trails for p in trail.visits}
        self.units = [unit for unit in units if any(place in unit for place in self._visited)]
        self._start, self._steps = self.bench.steps, steps
        spec = self.bench.run.spec
        helpers = [f.name for unit in units for f in unit.functions if hasattr(f, "name")]
        earlier = sorted(spec.earlier(trials.name, set(spec.functions)))
        # Another graded method of the same class answers for itself.
        self._theirs = {
            m.partition(".")[2] for m in spec.classes.get(top(trials.name), ()) if m != trials.name
        }
        self._others = [
            name
            for name in dict.fromkeys(helpers + earlier)
            if name != trials.name and "." not in name
        ]
        # Where only an edge case fails, a far-fetched edit can mend it by luck.
        self._is_edge_case = 4 * len(self.failed) <= len(trials.first)
        self._harmless: list[Try] = []  # they mend nothing alone, and raise no new error
        self._half_way: list[Try] = []  # they leave only a known mistake

    def pointers(self) -> list[Pointer]:
        if not self.failed:
            return []
        if self.trials.is_endless:
            return self._endless_loop()
        if self.trials.spec.libraries:  # whose calls allow few tries, and so no second edit
            return self._one_edit([*LIKELY, RARE], 1) or self._without_a_result()
        if self._is_edge_case:
            return self._one_edit([k for k in LIKELY if k != LUCKY], 1) or self._without_a_result()
        if self.trials.is_a_known_mistake():  # so there is only one
            return self._one_edit([*LIKELY, RARE], 1) or self._without_a_result()
        return (
            self._one_edit(LIKELY, 0.55, self._harmless)
            or self._two_edits()
            or self._one_edit([RARE], 1)
            or self._without_a_result()
            or [Pointer(unit, edit.at) for unit, edit in self._half_way[:1]]
        )

    def _edits(self, kinds: list[int]) -> Iterator[Try]:
        """The edits of the code that the failing checks ran."""
        functions = []
        for unit in self.units:
            lines = {line for place, line in self._visited if place == unit.place}
            for function in (
                f for f in unit.functions if getattr(f, "name", "") not in self._theirs
            ):
                seen = self.bench.kinds[getattr(function, "name", "<lambda>")]
                ran = [site for site in sites(function) if site.is_on(lines)]
                variables = Variables(function, seen, self._others)
                variables.scope, variables.texts = unit.globals, self._texts
                functions.append((unit, ran, variables))
        for kind in kinds:
            for unit, ran, variables in functions:
                yield from ((unit, edit) for edit in edits(ran, variables, kind))

    def _installed(self, tries: Iterable[Try], share: float) -> Generator[Try, None, None]:
        """Each edit, while it is in the live code, until this share of the steps is used."""
        for unit, edit in tries:
            if self.bench.steps - self._start > share * self._steps:
                return
            self.bench.steps += COMPILE * len(unit.lines)
            with unit.edited(edit) as is_installed:
                if is_installed:
                    yield unit, edit

    def _one_edit(
        self, kinds: list[int], share: float, kept: list[Try] | None = None
    ) -> list[Pointer]:
        """An edit with which all the checks pass. The harmless others are added to `kept`."""
        checks = self.trials.checks
        witness = checks[0]  # the quickest check that fails
        with contextlib.closing(self._installed(self._edits(kinds), share)) as tries:
            for unit, edit in tries:
                trial = self.trials.run(witness, is_brief=True)
                if trial.passed:
                    failing = next((c for c in checks if not self.trials.run(c).passed), None)
                    if failing is None:
                        return [Pointer(unit, edit.at)]
                    if kept is None and failing in self.trials.cheap:
                        witness = failing
                if kept is not None and trial.problem in ("", self.failed[0].problem):
                    kept.append((unit, edit))
        return []

    def _two_edits(self) -> list[Pointer]:
        """Follow the edits that mend something and break nothing, or leave a known mistake."""
        trials, mends, known = self.trials, [], []
        before = trials.marks(trials.first)
        for one in self._installed(self._harmless, 0.75):
            if trials.is_a_known_mistake():
                known.append(one)
            if (mended := trials.mended(before)) > 0:
                mends.append((mended, one))
        best = [one for _, one in sorted(mends, key=lambda mend: -mend[0])[:3]]
        lines = {(unit, edit.at.lineno) for unit, edit in known}
        # An edit that wrecks the result can look like a known mistake too, but it mends nothing.
        if len(lines) <= 2 and any((unit, edit.at.lineno) in lines for unit, edit in best[:1]):
            self._half_way = known
        with contextlib.closing(self._installed(known[:2] + best, 0.9)) as tries:
            for unit, edit in tries:
                if second := self._one_edit(LIKELY, 0.9):
                    return [Pointer(unit, edit.at), *second]
        return []

    def _without_a_result(self) -> list[Pointer]:
        """The line that raises, or the end of a path that returns nothing."""
        provided = self.bench.run.spec.provided
        for trial in self.failed:
            if trial.problem == RAISED and (places := trial.trails[-1].error):
                # When the handout's own code refuses its input, the cause lies further back.
                return [] if places[-1][0] in provided else self._at(places[::-1])
            for outcome, trail in zip(trial.outcomes, trial.trails, strict=False):
                is_expected = self._theirs and outcome is not trial.outcomes[-1]
                if (
                    outcome.value is None
                    and not outcome.problem
                    and trail.nones
                    and not is_expected
                ):
                    return self._at(trail.nones[::-1])
        return []

    def _at(self, places: list[Place]) -> list[Pointer]:
        """The code at the first of these places that is in the function or a helper."""
        for place in places:
            for unit in (unit for unit in self.units if place in unit):
                nodes = [n for n in ast.walk(unit.tree) if getattr(n, "lineno", 0) == place[1]]
                return [Pointer(unit, node) for node in nodes[:1]]
        return []

    def _endless_loop(self) -> list[Pointer]:
        """The `while` loop that went round most often."""
        visits = self.failed[0].trails[-1].visits
        loops = [
            (visits[unit.place, node.body[0].lineno], Pointer(unit, node.test))
            for unit in self.units
            for node in ast.walk(unit.tree)
            if isinstance(node, ast.While)
        ]
        rounds, pointer = max(loops, key=lambda loop: loop[0], default=(0, None))
        return [pointer] if pointer and rounds > 100 and self.failed[0].problem == LIMIT else []
