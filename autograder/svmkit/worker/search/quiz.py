"""Make a quiz's question of a function that passes its checks, by editing it and running it."""

import ast
import contextlib
import copy
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmkit.checks.check import Check
from svmkit.checks.failure_text import spell
from svmkit.checks.student import Call
from svmkit.model.outcome import LIMIT, RAISED, Outcome
from svmkit.model.plain import Table
from svmkit.model.quiz import RETURNS, WHICH_LINE, WITHOUT, QuizQuestion
from svmkit.model.request import CALL
from svmkit.model.show import show
from svmkit.model.spec import top
from svmkit.worker.search.edits import KINDS, LUCKY, SLIPS, edits
from svmkit.worker.search.search import COMPILE, Try
from svmkit.worker.search.sites import Variables, sites
from svmkit.worker.search.trials import CHEAP, Trials
from svmkit.worker.search.values import ValueLog
from svmkit.worker.search.workbench import Unit

MAX_LINES = 22
MAX_STEPS = 10  # values of variables, in the key
MIN_BODY = 2  # lines, or there is nothing to choose among
MAX_GIVEN, MAX_RETURNED, MAX_RUN = 20, 10, 60  # numbers, numbers, and lines that are run
MAX_CHANGES = 5  # that are tested for a second right answer
STEPS = 3_000_000

_NOT_FOR_A_PENCIL = re.compile(
    r"random|rng|shuffle|permut|exp|log|solve|lstsq|inv\(|minimize|fit\("
)


class Quizzer:
    """Makes questions of one function. Each method gives None if it finds no fair one."""

    def __init__(self, trials: Trials, numbers: list[int], seed: int) -> None:
        self.trials, self.bench, self.rng = trials, trials.bench, random.Random(seed)
        trails = [trail for trial in trials.first.values() for trail in trial.trails]
        self._visited = {place for trail in trails for place in trail.visits}
        self._functions = self._with_helpers(self.bench.units(numbers))
        read = {name for _, function in self._functions for name in _names_in(function)}
        statements = [self.bench.run.program.statements[number] for number in numbers]
        self._constants = [
            s.text
            for s in statements
            if s.names.binds & read and not (s.imports or s.names.defines)
        ]
        self.code = self._code()
        calls = [
            (Call(trail.request, outcome), trail.visits.total())
            for trial in trials.first.values()
            for trail, outcome in zip(trial.trails, trial.outcomes, strict=False)
            if trail.request.name == trials.name and trail.request.task == CALL
        ]
        self._small = [call for call, lines in calls if lines <= MAX_RUN and _is_small(call)]
        self.rng.shuffle(self._small)

    def question(self, kind: str) -> QuizQuestion | None:
        if not self._functions or len(self.code) > MAX_LINES:
            return None
        return {WHICH_LINE: self._which_line, RETURNS: self._returns, WITHOUT: self._without}[
            kind
        ]()

    def _with_helpers(self, units: list[Unit]) -> list[tuple[Unit, Any]]:
        """The function, and the student's own helpers that it names, if they have run."""
        graded = [name.rpartition(".")[2] for name in self.trials.spec.functions]
        ran = {
            function.name: (unit, function)
            for unit in units
            for function in unit.functions
            if isinstance(function, ast.FunctionDef)
            and any((unit.place, part.lineno) in self._visited for part in function.body)
        }
        own = ran.pop(self.trials.name.rpartition(".")[2], None)
        found = [own] if own else []
        for _, function in found:  # which grows
            helpers = sorted(_names_in(function).intersection(ran).difference(graded))
            found += map(ran.pop, helpers)
        return found

    def _code(self) -> list[str]:
        """The lines as they are now, one statement on each, without comments or docstrings."""
        trees = [ast.parse(text.strip()) for text in self._constants]
        trees += [copy.deepcopy(function) for _, function in self._functions]
        texts = [ast.unparse(_WithoutStrings().visit(tree)) for tree in trees]
        return [line for text in texts for line in text.split("\n") if line.strip()]

    def _new(self, kind: str, code: list[str], **facts: Any) -> QuizQuestion:
        shown = [function.name for _, function in self._functions]
        return QuizQuestion(kind, self.trials.name, shown, code, **facts)

    def _returns(self) -> QuizQuestion | None:
        """A call on which the student's own variables matter, so that no neighbour's page helps."""
        others = set(map(top, self.trials.spec.functions)) - {self.trials.name}
        is_whole = not any(others & _names_in(function) for _, function in self._functions)
        if not is_whole or _NOT_FOR_A_PENCIL.search("".join(self.code[1:])):
            return None
        telling = [call for call in self._small if _numbers(call.outcome.value) - {0, 1, -1}]
        for call in sorted(telling, key=lambda call: len(_numbers(call.request.arguments)) < 4):
            log = self.bench.watcher = ValueLog([unit for unit, _ in self._functions], bool)
            again, self.bench.watcher = show(self._again(call).value), None
            steps = [f"{value.name} = {value.text}" for value in log.values]
            if again == show(call.outcome.value) and steps:
                facts = {"call": self._spelled(call), "said": "; ".join(steps[:MAX_STEPS])}
                return self._new(RETURNS, self.code, right=again, **facts)
        return None

    def _which_line(self) -> QuizQuestion | None:
        if len(self.code) - len(self._functions) < MIN_BODY:
            return None
        kinds, tested = [list(self._edits([kind])) for kind in (SLIPS, SLIPS + 1, LUCKY)], 0
        tries = [one for its in kinds for one in self.rng.sample(its, len(its))]
        with contextlib.closing(self._installed(tries)) as installed:
            for _ in installed:
                code = self._code()
                changed = _changed_lines(self.code, code)
                if len(changed) != 1 or _is_glaring(self.code, code, changed[0]):
                    continue
                check, outcome = self._failing_check()
                facts = self._example()
                if not check or outcome.problem or self._small and not facts:
                    continue
                mend = _words(self.code[changed[0]]) - _words(code[changed[0]])
                if mend & _words(check.title) and not facts:
                    continue  # the page would say what to write
                if not self._has_another_mend(check, code, changed):
                    line = {"line": changed[0] + 1, "original": self.code[changed[0]].strip()}
                    return self._new(WHICH_LINE, code, check=check.title, **line, **facts)
                if (tested := tested + 1) >= MAX_CHANGES:
                    break
        return None

    def _has_another_mend(self, witness: Check, code: list[str], changed: list[int]) -> bool:
        """Whether an edit of another line passes the checks too. True if the steps run out."""
        checks = [witness, *self.trials.cheap]
        kinds = range(LUCKY + 1 if self.trials.spec.libraries else len(KINDS))  # as time allows
        with contextlib.closing(self._installed(list(self._edits(kinds)))) as installed:
            for _ in installed:
                is_mended = all(self.trials.run(check).passed for check in checks)
                if is_mended and _changed_lines(code, self._code()) != changed:
                    return True
        return self.bench.steps > STEPS

    def _without(self) -> QuizQuestion | None:
        """A statement without which there is still a result, and it only looks right."""
        removals = list(self._removals())
        self.rng.shuffle(removals)
        found = []
        for unit, edit in removals:
            text = ast.unparse(edit.at).split("\n")[0]
            lines = [n for n, line in enumerate(self.code, 1) if line.strip() == text]
            for _ in self._installed([(unit, edit)] if len(lines) == 1 else []):
                check, outcome = self._failing_check()
                if check and not outcome.problem:
                    facts = self._example() | {"original": text, "check": check.title}
                    said = {self.trials.run(check).message for _ in range(2)}  # unless by chance
                    facts["said"] = said.pop()[:300] if len(said) == 1 else ""
                    found.append(self._new(WITHOUT, self.code, line=lines[0], **facts))
        return max(found, key=lambda question: bool(question.call), default=None)

    def _removals(self) -> Iterator[Try]:
        """Not of all that a block does, or of all that fills a list, which anyone could explain."""
        kinds = ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Break | ast.Continue
        for unit, function in self._functions:
            for site in (site for site in sites(function) if isinstance(site.node, kinds)):
                filling = re.match(r"\w+\.(append|extend)\(", ast.unparse(site.node))
                is_all = len(site.siblings) == 1 or (
                    filling and "".join(self.code).count(filling[0]) == 1
                )
                if not (is_all or getattr(site.node, "orelse", None)):
                    yield unit, site.put()

    def _edits(self, kinds: Any) -> Iterator[Try]:
        for unit, function in self._functions:
            ran = {line for place, line in self._visited if place == unit.place}
            places = [site for site in sites(function) if site.is_on(ran)]
            variables = Variables(function, self.bench.kinds[function.name], [])
            for kind in kinds:
                yield from ((unit, edit) for edit in edits(places, variables, kind))

    def _installed(self, tries: list[Try]) -> Any:
        """Each edit, while it is in the live code, until the steps are used."""
        for unit, edit in tries:
            self.bench.steps += COMPILE * len(unit.lines)
            if self.bench.steps > STEPS:
                return
            with unit.edited(edit) as is_installed:
                if is_installed:
                    yield edit

    def _failing_check(self) -> tuple[Check | None, Outcome]:
        for check in self.trials.cheap:
            trial = self.trials.run(check)
            if not trial.passed and trial.outcomes:
                return check, trial.outcomes[-1]
        return None, Outcome()

    def _example(self) -> dict[str, str]:
        """A small call on which the code, as it is now, goes wrong."""
        for call in self._small:
            outcome, right = self._again(call), show(call.outcome.value)
            if outcome.problem or show(outcome.value) != right:
                return {
                    "call": self._spelled(call),
                    "right": right,
                    "wrong": _what_happens(outcome),
                }
        return {}

    def _again(self, call: Call) -> Outcome:
        self.bench.cap = self.bench.steps + CHEAP
        return self.bench.call(call.request)

    def _spelled(self, call: Call) -> str:
        """With the names that the student gave the parameters."""
        names = [argument.arg for argument in self._functions[0][1].args.args]
        return spell([call], replace(self.trials.spec, parameters={call.name: names}))


class _WithoutStrings(ast.NodeTransformer):
    """Takes out docstrings, and the strings that serve as comments."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def _names_in(function: ast.AST) -> set[str]:
    return {getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(function)}


def _changed_lines(before: list[str], after: list[str]) -> list[int]:
    if len(before) != len(after):
        return []
    return [at for at, pair in enumerate(zip(before, after, strict=True)) if pair[0] != pair[1]]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _is_glaring(before: list[str], after: list[str], at: int) -> bool:
    """Whether the changed line stands out to someone who has never seen the code."""

    def lone(lines: list[str]) -> set[str]:
        names = re.findall(r"(?<![\w.])[A-Za-z_]\w*\b(?![(.])", "\n".join(lines))
        return {name for name in names if names.count(name) == 1}

    old, new = before[at], after[at]
    is_reordered = new.lstrip().startswith("return") and sorted(old) == sorted(new)
    is_doubled = re.search(r"(?<![\w.])([a-z_][\w.\[\]()]*)(,| \S{1,2}) \1(?![\w.(\[])", new)
    is_odd = "__import__" in new or 3 * len(new) < 2 * len(old)
    return bool(is_odd or is_reordered or is_doubled or lone(after) - lone(before))


def _what_happens(outcome: Outcome) -> str:
    if outcome.problem == LIMIT:
        return "does not end"
    if outcome.problem == RAISED:
        return f"raises {outcome.error}"
    if outcome.changed:
        return "changes its argument"
    return f"returns {show(outcome.value)}"


def _flat(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray | np.generic):
        return np.ravel(value).tolist()
    if hasattr(value, "iloc") or isinstance(value, Table):
        return _flat(value.data if isinstance(value, Table) else value.to_numpy())
    if isinstance(value, dict):
        return _flat(list(value.values()))
    if isinstance(value, list | tuple):
        return [item for part in value for item in _flat(part)]
    return [value]


def _numbers(value: Any) -> set[Any]:
    return {item for item in _flat(value) if isinstance(item, int | float)}


def _is_small(call: Call) -> bool:
    """Whether it can be done with a pencil: a few short numbers or words, in and out."""

    def is_short(item: Any) -> bool:
        if isinstance(item, int | float):
            if not abs(item) < 100:
                return item != item  # a gap in a table
            return abs(Fraction(item).limit_denominator(40) - item) < 1e-9
        return isinstance(item, str) and len(item) < 12

    given, returned = _flat(call.request.arguments), _flat(call.outcome.value)
    fits = len(given) <= MAX_GIVEN and 0 < len(returned) <= MAX_RETURNED
    return fits and all(map(is_short, given + returned))
