"""A worker that can also search for a line. It is sent the public checks, which students have."""

import builtins
import linecache
from types import ModuleType
from typing import Any

from svmkit.checks.lines.search import Pointer, Search
from svmkit.checks.lines.trials import Trials
from svmkit.checks.lines.workbench import Workbench
from svmkit.checks.public import checks_in
from svmkit.model.spec import Spec
from svmkit.submission.call import quiet
from svmkit.submission.server import Server


class Searching(Server):
    _checks: ModuleType | None = None

    def find(self, request: dict[str, Any]) -> list[list[int]]:
        """Each place as its statement's number, its line, and two columns."""
        loaded, name = self.loaded, request["name"]
        spec = Spec.from_json({**loaded.spec.outline(), "probes": request["probes"]})
        bench = Workbench(loaded)
        with quiet():
            try:
                self._checks = self._checks or _import("public_checks", request["sources"], {})
            except Exception:  # they need a library or a file that a worker does not have
                return []
            told = request["verdicts"]
            verdicts = {c: told[c.name] for c in checks_in(self._checks) if c.name in told}
            with loaded.active():
                trials = Trials(name, verdicts, bench, spec)
                if not trials.agrees_with_judge:
                    return []
                search = Search(trials, bench.units(request["statements"]), request["steps"])
                return [_numbers(pointer) for pointer in search.pointers()]


def _numbers(pointer: Pointer) -> list[int]:
    node = pointer.node
    end = node.end_col_offset if node.end_lineno == node.lineno else -1
    return [pointer.unit.number, node.lineno, node.col_offset, end]


def _import(name: str, sources: dict[str, str], done: dict[str, ModuleType]) -> ModuleType:
    def own_import(other: str, *details: Any) -> ModuleType:
        if other not in sources:
            return builtins.__import__(other, *details)
        return done.get(other) or _import(other, sources, done)

    module = done[name] = ModuleType(name)
    file = f"<frozen {name}>"
    linecache.cache[file] = (0, None, sources[name].splitlines(keepends=True), file)
    vars(module).update(__builtins__={**vars(builtins), "__import__": own_import})
    exec(compile(sources[name], file, "exec"), vars(module))
    return module
