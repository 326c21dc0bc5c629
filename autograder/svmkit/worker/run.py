"""Run a program's statements once, in order, and then call its graded names."""

import base64
import builtins
import contextlib
import functools
import inspect
import linecache
import marshal
import sys
import time
from collections import ChainMap
from collections.abc import Callable, Mapping
from types import CodeType, ModuleType
from typing import Any

from svmkit.model.outcome import LIBRARY, Outcome, Runner
from svmkit.model.request import Request
from svmkit.model.spec import Spec, top
from svmkit.upload.libraries import find_script, is_slow
from svmkit.upload.program import ANYTHING, Program, Statement
from svmkit.worker import guard
from svmkit.worker.calls.caller import Caller, quiet
from svmkit.worker.calls.plots import nothing_drawn
from svmkit.worker.calls.substitutes import with_their_attributes
from svmkit.worker.errors import NotAllowed, Unavailable, describe, not_loaded
from svmkit.worker.importer import Importer
from svmkit.worker.plan import Plan, Setback
from svmkit.worker.proxies import Absent, Deferred, Graded, Idle, through_signature
from svmkit.worker.scope import MISSING, STUB_CLASSES, Scope, is_work

_IDLE = ("display", "get_ipython", "grader", "ready", "check_saved")


class Loaded(Runner):
    """A program, in this process."""

    def __init__(
        self,
        program: Program,
        spec: Spec,
        plan: Plan,
        stand_ins: Mapping[str, Callable] | None = None,
        announce: Callable[[int], None] = lambda number: None,
    ) -> None:
        """`stand_ins` replace graded functions. `announce` is told which statement is next."""
        self.program, self.spec, self.plan = program, spec, plan
        self.stopped: dict[int, Setback] = {}
        self.rescued: set[int] = set()  # statements that did not mean what they do in a kernel
        self.unfinished: set[int] = set()  # statements that were let run, and failed
        self._is_loading = True
        self._stand_ins, self._announce = stand_ins or {}, announce
        self._free, self._matter = set(plan.free), program.influencing(spec.question_of)
        self._overriding = set(program.overriding)
        self._called_later = {n for s in program.statements for n in s.calls_later}
        self._called_later.update(map(top, spec.functions))
        self._called: set[str] = set()
        self._written: dict[str, str] = {}
        self._running: list[int] = []
        self._builtins = ModuleType("builtins")
        self._importer = Importer(list(program.files), spec, self._builtins, self._run_file)
        vars(self._builtins).update(vars(builtins), **self._own_builtins())
        self.builtins, self.active = vars(self._builtins), self._importer.active
        self._homes = self._load()
        self.caller = Caller(lambda name: self._homes.get(self._home_of(name), {}), spec)

    def call(self, request: Request) -> Outcome:
        self._called.clear()
        with self.active():
            outcome = self.caller.call(request)
        outcome.uses = sorted(self._called - {request.name})
        return outcome

    def fetch(self, name: str) -> Any:
        return self.caller.fetch(name)

    def _home_of(self, name: str) -> str:
        return self.program.homes.get(self.spec.classes.get(name, [name])[0], "")

    def _own_builtins(self) -> dict[str, Any]:
        return {
            **dict.fromkeys(_IDLE, Idle()),
            **{name: self._graded(name, stand_in) for name, stand_in in self._stand_ins.items()},
            "exit": sys.exit,
            "quit": sys.exit,
            "input": guard.ask,
            "__import__": self._importer,
            "__run__": self._run_script,
            "__shown__": self._shown,
            "__stop__": guard.Stop,
            "__annotation__": _annotation,
            "__graded__": lambda name, stub: functools.partial(self._graded, name, is_stub=stub),
        }

    def _shown(self, value: Any) -> None:
        if value is not None:
            self.builtins["_"] = value

    def _graded(self, name: str, theirs: Any, is_stub: bool = False) -> Graded:
        stand_in = self._stand_ins.get(name)
        run = through_signature(theirs, stand_in) if stand_in else theirs
        if stand_in and "." in name:
            run = with_their_attributes(run, stand_in, theirs)
        return Graded(name, theirs, self._called, run, is_stub)

    def _failing(self, name: str, error: Exception) -> Graded:
        """For a graded function that is missing, so that those that call it are known to."""

        def fail(*args: Any, **kwargs: Any) -> Any:
            raise error

        return self._graded(name, self._stand_ins.get(name, fail), is_stub=True)

    def _load(self) -> dict[str, dict[str, Any]]:
        homes, sleep = {}, time.sleep
        for statement in self.program.statements:  # another program may have had these places
            linecache.cache.pop(statement.place, None)
        time.sleep = guard.sleep  # type: ignore[assignment]
        try:
            with quiet(), nothing_drawn(), self._importer.active():
                for file in sorted(set(self.program.homes.values()), key=self._is_main):
                    module = ModuleType("__main__")
                    self._importer.home, homes[file] = file, vars(module)
                    self._importer.add("__main__", module)
                    self._run_file(file, module)
                for name in self.program.late_imports:  # now, while experiments are stopped
                    with contextlib.suppress(ImportError):
                        self._importer(name)
        finally:
            time.sleep = sleep
        for name in self.spec.functions:
            vars(self._builtins).setdefault(name, self._failing(name, NotImplementedError()))
            kind = homes.get(self._home_of(name), {}).get(top(name))
            if "." in name and isinstance(kind, type):
                self._watch_method(kind, name)
        self._announce, self._is_loading = lambda number: None, False
        return homes

    def _is_main(self, file: str) -> tuple[bool, str]:
        return file == self.program.file, file

    def _run_script(self, path: str, names: dict[str, Any], is_shared: bool) -> None:
        """`%run`."""
        file = find_script(path, self._importer.home, self.program.files)
        if not file:
            raise Unavailable(f"`%run {path}` needs that file, which is not in the upload.")
        module = ModuleType("__main__")
        if is_shared or file.lower().endswith(".ipynb"):
            self._run_statements(file, names)
        else:
            self._run_file(file, module)
            names.update({n: v for n, v in vars(module).items() if not n.startswith("__")})

    def _run_file(self, file: str, module: ModuleType) -> None:
        vars(module).update(__file__=file.rpartition("/")[2], __builtins__=vars(self._builtins))
        self._run_statements(file, vars(module))

    def _run_statements(self, file: str, names: dict[str, Any]) -> None:
        with guard.Guard(False, {}):  # each of these has a guard of its own
            scope = Scope(names, self.spec, self._called_later)
            for number in self.program.files[self._written.get(file, file)]:
                self._run(number, scope)
            if self.plan.rescues:
                self._try_again(scope)
            for name in scope.not_loaded.keys() & self.spec.functions:
                if not is_work(names.get(name, MISSING)):
                    names[name] = self._failing(name, scope.not_loaded[name])
            for name in scope.not_loaded.keys() & self.spec.classes:
                if not is_work(names.get(name, MISSING)):
                    names.pop(name, None)
            if self._running:
                self._announce(self._running[-1])

    def _try_again(self, scope: Scope) -> None:
        """Students run cells out of order. And a default from an experiment costs no function."""
        scope.broken_cell = -2
        while scope.waiting:
            found = [number for number, name in scope.waiting.items() if name in scope.names]
            definitions = [n for n in scope.waiting if self.program.statements[n].defines]
            if not (found or definitions):
                return
            unmade = {n: None for n, why in scope.not_loaded.items() if isinstance(why, _Variable)}
            for number in found or definitions[:1]:
                if scope.waiting.pop(number, None):
                    self.rescued.add(number)
                    self._run(number, scope, None if found else unmade)
                    if not found:
                        scope.waiting.pop(number, None)

    def _run(self, number: int, scope: Scope, defaults: dict[str, None] | None = None) -> None:
        statement = self.program.statements[number]
        if statement.writes:
            self._written[statement.writes[0]] = statement.writes[1]
        elif self._is_due(number, statement, scope):
            snapshot = scope.before(statement, self.program.global_names)
            self.stopped.pop(number, None)
            setback = self.plan.skipped.get(number) or self._execute(number, scope, defaults)
            if (
                statement.is_stub
                and not setback
                and isinstance(scope.names.get(statement.binds[0]), type)
            ):
                STUB_CLASSES.add(scope.names[statement.binds[0]])
            is_undone = setback and number not in self._free
            for name in scope.changed(snapshot):
                if is_undone:
                    scope.put_back(name, snapshot[name])
                elif self.plan.rescues and scope.rescue(name, snapshot[name], statement):
                    self.rescued.add(number)
                else:
                    self._note_binding(name, scope)
            if setback:
                _note_setback(statement, setback, scope)
                if number in self._free and not statement.is_spare:
                    self._go_on_without(number, setback, scope)
            for name in self.spec.classes.keys() & statement.binds:
                self._watch_class(scope.names.get(name), name)

    def _go_on_without(self, number: int, setback: Setback, scope: Scope) -> None:
        """A statement has failed that was let run, because a graded name could depend on it."""
        statement = self.program.statements[number]
        if statement.imports and setback.is_library:
            absent = Absent(NotAllowed(setback.reason), lambda: self._is_loading)
            for name in {*statement.binds} - {ANYTHING, *self.spec.question_of}:
                scope.names.setdefault(name, absent)
        elif statement.binds and not (statement.error or statement.imports):
            self.unfinished.add(number)

    def _watch_class(self, kind: Any, name: str) -> None:
        for method in self.spec.classes[name] if isinstance(kind, type) else ():
            if hasattr(kind, method.partition(".")[2]):
                self._watch_method(kind, method)

    def _watch_method(self, kind: type, name: str) -> None:
        attribute = name.partition(".")[2]
        theirs = inspect.getattr_static(kind, attribute, None)
        with contextlib.suppress(TypeError):  # a built-in class cannot be changed
            if theirs is None:
                setattr(kind, attribute, self._failing(name, NotImplementedError()))
            elif isinstance(theirs, staticmethod | classmethod):
                if type(theirs.__func__) is not Graded:
                    setattr(kind, attribute, type(theirs)(self._graded(name, theirs.__func__)))
            elif type(theirs) is not Graded and inspect.isfunction(theirs):
                setattr(kind, attribute, self._graded(name, theirs))
            owner = getattr(self._stand_ins.get(name), "__globals__", {}).get(top(name), object)
            for helper in {*vars(owner)} - {*dir(kind)}:  # which the stand-in may call
                setattr(kind, helper, vars(owner)[helper])

    def _is_due(self, number: int, statement: Statement, scope: Scope) -> bool:
        if statement.is_spare and all(
            is_work(scope.names.get(n, MISSING)) for n in statement.binds
        ):
            return False
        if number in self._overriding and self.plan.rescues:
            self.rescued.add(number)
            return False
        if statement.is_spare or statement.is_rescued or statement.cell == scope.broken_cell:
            self.rescued.add(number)
            return self.plan.rescues
        return True

    def _note_binding(self, name: str, scope: Scope) -> None:
        value = scope.names.get(name, MISSING)
        is_watched = type(value) is Graded and value._name == name
        if name in self.spec.functions and callable(value) and not is_watched:
            inner = vars(value).get("__wrapped__") if inspect.isfunction(value) else None
            scope.names[name] = self._graded(name, value, is_stub=not is_work(inner))
        if is_work(scope.names.get(name, MISSING)):
            scope.not_loaded.pop(name, None)
            for earlier in [n for n in scope.waiting if name in self.program.statements[n].binds]:
                del scope.waiting[earlier]

    def _execute(self, number: int, scope: Scope, defaults: dict | None) -> Setback | None:
        statement = self.program.statements[number]
        if statement.error:
            return Setback(f"{statement.place}, line {statement.error_line}\n{statement.error}")
        if not statement.code:
            return None
        code = _relocated(marshal.loads(base64.b64decode(statement.code)), statement.place)
        _show_in_tracebacks(statement)
        if self._can_wait(number, statement):
            _defer(code, statement.binds[0], scope.names)
            return None
        if not statement.is_quick:
            self._announce(number)
        is_guarded = number not in self._free and not (self.plan.is_fixed and self._is_loading)
        watch, setback = guard.Guard(is_guarded, vars(self._builtins)), None
        names = ChainMap(scope.names, defaults) if defaults else scope.names
        self._running.append(number)
        try:
            with watch:
                _evaluate(code, scope.names, names)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            setback = _setback(error)
            if isinstance(error, NameError) and error.name:
                scope.waiting[number] = error.name
        finally:
            self._running.pop()
        if watch.reason:
            setback = Setback(watch.reason)
        if setback and is_guarded and (watch.reason or not statement.imports):
            self.stopped[number] = setback
        return setback

    def _can_wait(self, number: int, statement: Statement) -> bool:
        """A module can be stood in for exactly. Of a name from one that is not so certain."""
        module, _, name = statement.imports.partition(":")
        return (
            is_slow(module, self.spec)
            and name != ANYTHING
            and not (name and number in self._matter)
        )


class _Variable(Unavailable):
    """A top-level variable could not be made."""


def _evaluate(code: CodeType, global_names: dict[str, Any], names: Mapping[str, Any]) -> None:
    result = eval(code, global_names, names)
    if code.co_flags & inspect.CO_COROUTINE:  # a notebook may `await` at its top level
        import asyncio

        asyncio.run(result)


def _setback(error: BaseException) -> Setback:
    if isinstance(error, Unavailable):
        return Setback(str(error), error.problem == LIBRARY)
    if cause := not_loaded(error):
        is_library = cause.problem == LIBRARY
        return Setback(str(cause) if is_library else f"{describe(error)}\n{cause}", is_library)
    return Setback(describe(error), ends_cell=not isinstance(error, PermissionError))


def _note_setback(statement: Statement, setback: Setback, scope: Scope) -> None:
    if setback.ends_cell and statement.cell >= 0 and not statement.is_spare:
        scope.broken_cell = statement.cell
    for name in statement.binds:
        why = Unavailable(setback.reason)
        if statement.defines or statement.imports or name == ANYTHING:
            why.problem = LIBRARY if setback.is_library else why.problem
        elif not statement.error:
            why = _Variable(
                f"{name} is a notebook variable ({statement.place}, line {statement.line}) that "
                "the grader could not make. A graded function must work from its arguments, and "
                f"an answer is safest as a plain value.\n{setback.reason}"
            )
        scope.not_loaded[name] = why


def _defer(code: CodeType, name: str, names: dict[str, Any]) -> None:
    earlier = names.get(name)  # `import scipy.linalg, scipy.stats` binds one name twice

    @functools.cache
    def make() -> Any:
        if type(earlier) is Deferred:
            earlier._real()
        made: dict[str, Any] = {}
        exec(code, names, made)
        if names.get(name) is deferred:
            names[name] = made[name]
        return made[name]

    names[name] = deferred = Deferred(make)


def _annotation(work_out: Any, text: str) -> Any:
    used = (work_out.__globals__.get(name) for name in work_out.__code__.co_names)
    with contextlib.suppress(Exception):
        return text if any(type(value) is Deferred for value in used) else work_out()
    return text


def _relocated(code: CodeType, place: str) -> CodeType:
    inner = tuple(_relocated(c, place) if type(c) is CodeType else c for c in code.co_consts)
    return code.replace(co_filename=place, co_consts=inner)


def _show_in_tracebacks(statement: Statement) -> None:
    if statement.imports:  # its text is only a part of its line
        return
    lines = [f"{line}\n" for line in statement.text.split("\n")]
    entry: Any = linecache.cache.get(statement.place, ())
    known = entry[2] if len(entry) == 4 and entry[1] is None else []
    known += ["\n"] * (statement.line - 1 - len(known))
    known[statement.line - 1 : statement.line - 1 + len(lines)] = lines
    linecache.cache[statement.place] = (0, None, known, statement.place)
