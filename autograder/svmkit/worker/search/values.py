"""What a student's own variables come to during a call, line by line."""

import ast
from collections import Counter
from collections.abc import Callable, Collection
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from svmkit.model.plain import NotPlain, plain
from svmkit.model.show import show
from svmkit.worker.search.workbench import Place, Unit

PASSES = 2  # of a loop, that are shown
MAX_TEXT = 120  # characters of one value


class Value(NamedTuple):
    """What one variable holds after one line."""

    unit: Unit
    line: int
    name: str
    text: str


class ValueLog:
    """A watcher for a `Workbench`. It follows the `functions` of these names in `units`."""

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


def _texts(frame: FrameType) -> dict[str, str]:
    """The function's variables, and the attributes of a method's object, as they are shown."""
    names = dict(frame.f_locals)
    if "self" in names:
        own = getattr(names.pop("self"), "__dict__", {})
        names |= {f"self.{name}": value for name, value in own.items()}
    texts = {name: _text(value) for name, value in names.items() if name.strip("_")}
    return {name: text for name, text in texts.items() if text}


def _text(value: Any) -> str:
    """An object shows its settings, if its class says what they are. Reading uses nothing up."""
    if isinstance(value, ModuleType) or hasattr(value, "__next__") or hasattr(value, "__code__"):
        return ""
    try:
        text = show(value if isinstance(value, Collection) else plain(value))
    except NotPlain:
        text = " ".join(repr(value).split())
    except Exception:  # the student's own class may do anything
        return ""
    if " at 0x" in text:
        return ""
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]} ..."
