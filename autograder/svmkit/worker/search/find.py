"""Answer the judge's request for a line, values or a quiz. It sends only the public checks."""

import builtins
import contextlib
import functools
import importlib.util
import linecache
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from svmkit.checks.check import Check
from svmkit.checks.collect import checks_in, is_public
from svmkit.model.spec import Spec
from svmkit.worker.calls.quiet import quiet
from svmkit.worker.run import ProgramRun
from svmkit.worker.search.quiz import Quizzer
from svmkit.worker.search.search import Pointer, Search
from svmkit.worker.search.trials import Trials
from svmkit.worker.search.values import values_of
from svmkit.worker.search.workbench import Workbench


def find_places(run: ProgramRun, request: dict[str, Any]) -> list[list[int]]:
    """Each place as its statement's number, its line, and two columns."""
    with _trials(run, request) as trials:
        if trials is None:
            return []
        texts = [*request["sources"].values(), *(s.text for s in run.program.statements)]
        units = trials.bench.units(request["statements"])
        search = Search(trials, units, request["steps"], texts)
        return [_numbers(pointer) for pointer in search.pointers()]


def find_values(run: ProgramRun, request: dict[str, Any]) -> dict[str, list[list[Any]]]:
    """For each check that is asked about, each value's statement, line, name and text."""
    with _trials(run, request) as trials:
        if trials is None:
            return {}
        units = trials.bench.units(request["statements"])
        return {
            check.name: [[one.unit.number, *one[1:]] for one in values_of(trials, units, check)]
            for check in trials.checks
        }


def make_question(run: ProgramRun, request: dict[str, Any]) -> dict[str, Any] | None:
    """The fields of a `QuizQuestion`, if there is a fair one of the kind that is asked for."""
    with _trials(run, request) as trials:
        if trials is None or not all(trial.passed for trial in trials.first.values()):
            return None
        question = Quizzer(trials, request["statements"], request["seed"]).question(request["kind"])
        return vars(question) if question else None


@contextlib.contextmanager
def _trials(run: ProgramRun, request: dict[str, Any]) -> Iterator[Trials | None]:
    """The function's public checks, once run. None if they do not go here as for the judge."""
    spec = Spec.from_json({**run.spec.outline(), "responses": request.get("responses", {})})
    told = request["verdicts"]
    with quiet(strictness=run.caller.strictness):
        try:
            checks = _public_checks(tuple(request["sources"].items()))
        except Exception:  # they need a library or a file that a worker does not have
            yield None
            return
        with run.active():
            verdicts = {check: told[check.name] for check in checks if check.name in told}
            trials = Trials(request["name"], verdicts, Workbench(run), spec)
            yield trials if trials.agrees_with_judge else None


def _numbers(pointer: Pointer) -> list[int]:
    node = pointer.node
    end = node.end_col_offset if node.end_lineno == node.lineno else -1
    return [pointer.unit.number, node.lineno, node.col_offset, end]


@functools.lru_cache(1)
def _public_checks(modules: tuple[tuple[str, str], ...]) -> list[Check]:
    """Run their modules, apart from any of the student's that have the same names."""
    sources = dict(modules)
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
