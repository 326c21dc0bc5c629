"""What a student's own variables come to during a call, line by line."""

import ast
import contextlib
import copy
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from svmkit.checks.check import Check
from svmkit.model.plain import NotPlain, is_data, plain
from svmkit.model.show import show
from svmkit.worker.search.sites import Edit
from svmkit.worker.search.trials import Trials
from svmkit.worker.search.workbench import Place, Unit

PASSES = 2  # of a loop, that are shown
MAX_VALUES = 8
MAX_TEXT, MAX_NAME = 160, 44  # characters of one value, and of an expression
DEPTH = 2  # of the parts of a `return`

_SEE = "__see__"
_OPERATIONS = ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare
_SHOWN = *_OPERATIONS, ast.Call, ast.Subscript, ast.IfExp, ast.ListComp, ast.DictComp
_PARTS = (
    "left",
    "right",
    "comparators",
    "args",
    "keywords",
    "func",
    "value",
    "elts",
    "elt",
    "operand",
)


class Value(NamedTuple):
    """What one variable holds after one line."""

    unit: Unit
    line: int
    name: str
    text: str


class ValueLog:
    """A watcher for a `Workbench`. It follows the functions in `units` whose names it is told."""

    def __init__(self, units: list[Unit], is_followed: Callable[[str], bool]) -> None:
        self.values: list[Value] = []
        self._units, self._is_followed = units, is_followed
        self._last: dict[
            FrameType, tuple[int, dict[str, str]]
        ] = {}  # a line, and what it began with
        self._passes: Counter[Place] = Counter()
        self._starts = {  # of the statement that each line is a part of
            (unit.place, line): node.lineno
            for unit in units
            for node in ast.walk(unit.tree)
            if isinstance(node, ast.stmt)
            for line in range(node.lineno, (node.end_lineno or 0) + 1)
        }

    def __call__(self, frame: FrameType, event: str) -> None:
        code = frame.f_code
        line = self._starts.get((code.co_filename, frame.f_lineno))
        if line is None or code.co_name.startswith("<") or not self._is_followed(code.co_name):
            return
        before, old = self._last.get(frame, (0, None))
        if line == before and event == "line":
            return  # a statement of several lines, or a comprehension
        is_due = old is not None and self._passes[code.co_filename, before] <= PASSES
        self._passes[code.co_filename, line] += event == "line"
        now = _texts(frame) if is_due or self._passes[code.co_filename, line] <= PASSES else {}
        if is_due and old is not None:
            [unit] = [unit for unit in self._units if (code.co_filename, before) in unit][:1]
            self.values += [Value(unit, before, n, t) for n, t in now.items() if old.get(n) != t]
        self._last[frame] = line, now

    def see(self, unit: Unit, line: int, name: str, value: Any) -> Any:
        """Note a condition, or a part of a `return`, and pass it on."""
        self._passes[name, line] += 1
        if self._passes[name, line] <= PASSES and (text := _text(value)) not in ("", name):
            self.values.append(Value(unit, line, name, text))
        return value

    def clear(self) -> None:
        """Begin on another call."""
        self.values, self._last, self._passes = [], {}, Counter()


def values_of(trials: Trials, units: list[Unit], check: Check) -> list[Value]:
    """Those of the last call in which a failing check ran the function, and at most MAX_VALUES."""
    bench, own = trials.bench, trials.name.rpartition(".")[2]
    others = {name.rpartition(".")[2] for name in trials.spec.functions} - {own}
    log, found = ValueLog(units, lambda name: name not in others), list[Value]()
    bench.run.builtins[_SEE] = lambda at, *rest: log.see(units[at], *rest)
    with contextlib.ExitStack() as stack:
        for at, unit in enumerate(units):
            functions = [f for f in unit.functions if getattr(f, "name", "") not in others]
            changes = [change for f in functions for change in _watching_returns(f, at)]
            stack.enter_context(unit.edited(Edit(unit.tree, changes)))
        requests = [trail.request for trail in trials.first[check.name].trails]
        for request in requests[: trials.first[check.name].calls]:
            log.clear()
            bench.watcher, bench.cap = log, bench.steps + 3 * trials.cheap_steps
            bench.call(request)
            bench.watcher, found = None, log.values or found
    return found if len(found) <= MAX_VALUES else found[: MAX_VALUES - 3] + found[-3:]


def _watching_returns(function: ast.AST, unit: int) -> Iterator[tuple[ast.AST, str, Any]]:
    """The changes by which results and conditions are shown too, which no variable holds."""
    for node in ast.walk(function):
        if isinstance(node, ast.Return) and node.value:
            yield node, "value", _watched(copy.deepcopy(node.value), unit, depth=0)
        elif isinstance(node, ast.If):
            yield node, "test", _watched(copy.deepcopy(node.test), unit, depth=DEPTH)
        elif isinstance(node, ast.Lambda) and node is function:
            yield node, "body", _watched(copy.deepcopy(node.body), unit, depth=0)


def _watched(node: Any, unit: int, depth: int) -> Any:
    """An expression whose value, and those of its largest parts, are passed through _SEE."""
    name = " ".join(ast.unparse(node).split())
    if depth < DEPTH:
        for field, value in ast.iter_fields(node):
            if field in _PARTS and isinstance(node, ast.expr | ast.keyword):
                step = isinstance(node, _SHOWN)
                parts = value if isinstance(value, list) else [value]
                new = [
                    _watched(p, unit, depth + step) if isinstance(p, ast.AST) else p for p in parts
                ]
                setattr(node, field, new if isinstance(value, list) else new[0])
    if not isinstance(node, _SHOWN):
        return node
    shown = name if len(name) <= MAX_NAME else f"{name[: MAX_NAME - 3]}..."
    facts = [ast.Constant(fact) for fact in (unit, node.lineno, shown)]
    call = ast.Call(ast.Name(_SEE, ast.Load()), [*facts, node], [])
    return ast.fix_missing_locations(ast.copy_location(call, node))


def _texts(frame: FrameType) -> dict[str, str]:
    """The function's variables, and the attributes of a method's object, as they are shown."""
    names = dict(frame.f_locals)
    if "self" in names:
        own = getattr(names.pop("self"), "__dict__", {})
        names |= {f"self.{name}": value for name, value in own.items()}
    texts = {name: _text(value) for name, value in names.items() if name.strip("_")}
    return {name: text for name, text in texts.items() if text}


def _may_be_used_up(value: Any, depth: int = 0) -> bool:
    if isinstance(value, list | tuple | dict) and depth < 3:
        items = value.values() if isinstance(value, dict) else value
        return any(_may_be_used_up(item, depth + 1) for item in itertools.islice(items, 50))
    return hasattr(value, "__next__")


def _text(value: Any) -> str:
    """An object shows its settings, if its class says what they are. Reading uses nothing up."""
    if isinstance(value, ModuleType) or hasattr(value, "__code__"):
        return ""
    try:
        if _may_be_used_up(value):
            return ""
        text = show(plain(value)) if is_data(value) else " ".join(repr(value).split())
    except NotPlain:
        return f"<a {type(value).__name__}>"
    except Exception:  # the student's own class may do anything
        return ""
    if " at 0x" in text:
        return ""
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]} ..."
