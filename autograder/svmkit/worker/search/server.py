"""A worker that can also search for a line. It is sent the public checks, which students have."""

import builtins
import importlib.util
import linecache
from types import ModuleType
from typing import Any

from svmkit.checks.check import Check
from svmkit.checks.collect import checks_in, is_public
from svmkit.model.spec import Spec
from svmkit.worker.calls.caller import quiet
from svmkit.worker.search.search import Pointer, Search
from svmkit.worker.search.trials import Trials
from svmkit.worker.search.workbench import Workbench
from svmkit.worker.server import Server


class Searching(Server):
    _checks: list[Check] | None = None

    def find(self, request: dict[str, Any]) -> list[list[int]]:
        """Each place as its statement's number, its line, and two columns."""
        loaded, name = self.loaded, request["name"]
        spec = Spec.from_json({**loaded.spec.outline(), "probes": request["probes"]})
        bench = Workbench(loaded)
        with quiet():
            try:
                self._checks = self._checks or _public_checks(request["sources"])
            except Exception:  # they need a library or a file that a worker does not have
                return []
            told = request["verdicts"]
            verdicts = {c: told[c.name] for c in self._checks if c.name in told}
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


def _public_checks(sources: dict[str, str]) -> list[Check]:
    """Run their modules, apart from any of the student's that have the same names."""
    done: dict[str, ModuleType] = {}

    def own_import(
        name: str, names: Any = None, _: Any = None, wanted: Any = (), up: int = 0
    ) -> Any:
        whole = importlib.util.resolve_name("." * up + name, names["__package__"]) if up else name
        if not any(f"{source}.".startswith(f"{whole}.") for source in sources):
            return builtins.__import__(name, None, None, wanted)
        for part in (part for part in wanted or () if f"{whole}.{part}" in sources):
            setattr(run(whole), part, run(f"{whole}.{part}"))
        return run(whole)

    def run(name: str) -> ModuleType:
        if name not in done:
            module = done[name] = ModuleType(name)
            file, text = f"<frozen {name}>", sources.get(name, "")
            linecache.cache[file] = (0, None, text.splitlines(keepends=True), file)
            module.__package__ = name.rpartition(".")[0]
            vars(module).update(__builtins__={**vars(builtins), "__import__": own_import})
            exec(compile(text, file, "exec"), vars(module))
        return done[name]

    return checks_in([run(name) for name in sources if is_public(name)])
