"""Run a program's top-level statements once, in order, and then call its graded names."""

import base64
import builtins
import contextlib
import functools
import linecache
import marshal
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from svmkit.model.limits import READ_SECONDS
from svmkit.model.outcome import LIBRARY, Outcome, Runner
from svmkit.model.request import AT_FIRST, Request
from svmkit.model.spec import Spec, top
from svmkit.upload.libraries import find_script, is_library
from svmkit.upload.program import ANYTHING, Program, Statement
from svmkit.worker.calls.caller import Caller, one_job_at_a_time
from svmkit.worker.calls.graded import GradedNames
from svmkit.worker.calls.plots import nothing_drawn
from svmkit.worker.calls.quiet import quiet
from svmkit.worker.errors import NotAllowed, TimeUp, Unavailable, describe, why_missing
from svmkit.worker.importer import Importer
from svmkit.worker.proxies import Absent, Deferred, Idle
from svmkit.worker.scope import UNSET, Scope, is_work
from svmkit.worker.supervisor import Supervisor
from svmkit.worker.variables import Variables

_IDLE = ("display", "get_ipython", "grader", "ready", "check_saved")


class _Error(NamedTuple):
    """What matters of a statement's exception, which itself would keep its variables in memory."""

    reason: Unavailable  # as a function that needs the statement's names is told
    lacked: str  # the name that was missing, or ""


class ProgramRun(Runner):
    """A program that has been run in this process, in a folder with the handout's files.

    `substitutes` take the place of graded functions, and stored copies that of the `replaced`
    variables. Without a `supervisor` nothing is stopped, which is for the instructor's own code.
    """

    def __init__(
        self,
        program: Program,
        spec: Spec,
        folder: str,
        substitutes: Mapping[str, Callable] | None = None,
        supervisor: Supervisor | None = None,
        replaced: Mapping[str, int] | None = None,
    ) -> None:
        self.program, self.spec, self._folder = program, spec, folder
        self.errors: dict[int, str] = {}  # by statement
        self.held_back: set[int] = set()  # statements that an error has kept from replacing work
        self.graded = GradedNames(spec, substitutes or {})
        self.variables = Variables(folder, replaced or {})
        self._supervisor = supervisor
        self._written: dict[str, str] = {}  # by %%writefile: each file's version so far
        self._homes: dict[str, dict[str, Any]] = {}  # the names of each file that is graded
        own_builtins = ModuleType("builtins")
        self._importer = Importer(program, spec, folder, own_builtins, self._run_module)
        self.builtins = vars(own_builtins)
        self.builtins.update(vars(builtins), **self._own_builtins())
        with self.active(), quiet(), one_job_at_a_time(), nothing_drawn() as self._close_figures:
            self._run_all()
            self.caller = Caller(self._names_beside, spec, self.variables.value)

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """Within this, the process has the program's folder and modules."""
        outer = os.getcwd()
        os.chdir(self._folder)
        try:
            with self._importer.active():
                yield
        finally:
            os.chdir(outer)

    def call(self, request: Request) -> Outcome:
        calls = self.graded.calls
        calls.made, calls.is_inexact = set(), False
        with self.active():
            outcome = self.caller.call(request)
        outcome.uses, outcome.is_inexact = sorted(calls.made - {request.name}), calls.is_inexact
        return outcome

    def _names_beside(self, name: str) -> dict[str, Any]:
        """The top-level names of the file from which a graded name, or class, is taken."""
        home = self.program.homes.get(self.spec.classes.get(name, [name])[0], "")
        return self._homes.get(home, {})

    def _own_builtins(self) -> dict[str, Any]:
        """Those in double underscores are what translate.py and magics.py have the code call."""
        return {
            **dict.fromkeys(_IDLE, Idle()),
            "exit": sys.exit,
            "quit": sys.exit,
            "__import__": self._importer,
            "__run__": self._run_script,
            "__shown__": self._keep_shown,
            "__stop__": TimeUp,
            "__annotation__": _annotation,
            "__graded__": self.graded.decorator,
        }

    def _keep_shown(self, value: Any) -> None:
        if value is not None:
            self.builtins["_"] = value

    def _run_all(self) -> None:
        program = self.program
        for statement in program.statements:  # another program may have had these places
            linecache.cache.pop(statement.place, None)
        self.graded.add_substitutes(self.builtins)
        for file in sorted(set(program.homes.values()), key=lambda f: (f == program.file, f)):
            module = ModuleType("__main__")
            self._importer.home, self._homes[file] = file, vars(module)
            self._importer.add("__main__", module)
            self._run_module(file, module)
        for number in program.behind_all(self.spec.functions):
            self._importer.import_own(program.statements[number].names.modules_later)
        self.graded.add_missing(self.builtins, self._names_beside)

    def _run_script(self, path: str, names: dict[str, Any], is_shared: bool) -> None:
        """Carry out `%run`."""
        file = find_script(path, self._importer.home, self.program.files)
        if not file:
            raise Unavailable(f"`%run {path}` needs that file, which is not in the upload.")
        if is_shared or file.lower().endswith(".ipynb"):
            self._run_file(file, names)
        else:
            self._run_module(file, module := ModuleType("__main__"))
            names.update({n: v for n, v in vars(module).items() if not n.startswith("__")})

    def _run_module(self, file: str, module: ModuleType) -> None:
        path = os.path.relpath(f"/{file}", os.path.dirname(f"/{self._importer.home}"))
        vars(module).update(__file__=os.path.join(self._folder, path), __builtins__=self.builtins)
        self._run_file(file, vars(module))

    def _run_file(self, file: str, names: dict[str, Any]) -> None:
        """Run each statement. After an error, the rest of its cell only adds names."""
        numbers = self.program.files[self._written.get(file, file)]
        scope = Scope(names, [self.program.statements[number] for number in numbers], self.spec)
        waiting: dict[int, str] = {}  # statements that failed, and the names that they lacked
        cell, fixed = 0, set[str]()
        own = [
            name
            for name in self.spec.variables
            if self._names_beside(name) is names and self.program.homes[name] == file
        ]
        for number in numbers:
            statement = self.program.statements[number]
            if statement.cell != cell:
                cell, fixed = statement.cell, set()
                self._close_figures()  # as a kernel does
            if error := self._run_statement(number, scope, fixed):
                waiting[number] = error.lacked
                if cell and not (fixed or error.reason.is_graders_doing):
                    fixed = scope.work()
            if statement.checks:
                self._copy_variables(own, number, scope)
        self._try_again(waiting, scope)
        self.variables.at_the_end(own, scope)
        self.graded.explain_missing(scope)

    def _copy_variables(self, names: list[str], number: int, scope: Scope) -> None:
        """This is a part of the statement that checks them, since a copy can run their code."""
        places = {"": self.program.read_at, AT_FIRST: self.program.first_read_at}
        due = {n: moment for moment, at in places.items() for n in names if at.get(n) == number}
        work = functools.partial(self.variables.at_check, due, number, scope)
        supervisor = self._supervisor
        if not supervisor:
            work()
        elif number not in supervisor.plan.skipped:
            supervisor.run(number, self.program.statements[number], work, READ_SECONDS)
            supervisor.weigh(number, is_excused=True, release=lambda: None)

    def _try_again(self, waiting: dict[int, str], scope: Scope) -> None:
        """Students run cells out of order. These statements only add names."""
        fixed, tried = scope.work(), set[tuple[int, str]]()
        while due := [
            pair for pair in waiting.items() if pair[1] in scope.names and pair not in tried
        ]:
            tried.update(due)
            for number, _ in due:
                if error := self._run_statement(number, scope, fixed):
                    waiting[number] = error.lacked

    def _run_statement(self, number: int, scope: Scope, fixed: set[str]) -> _Error | None:
        """Run a statement if it is due, and leave the `fixed` names as they are."""
        statement, supervisor = self.program.statements[number], self._supervisor
        if statement.needs_main not in (None, scope.names.get("__name__") == "__main__"):
            return None
        if statement.writes:
            file, version = statement.writes
            self._written[file] = version
        elif statement.error:
            reason = f"{statement.place}, line {statement.error_line}\n{statement.error}"
            _note_missing(statement, Unavailable(reason), scope)
        elif supervisor and number in supervisor.plan.skipped:
            reason = f"{statement.where} {supervisor.plan.skipped[number]}"
            _note_missing(statement, Unavailable(reason, is_graders_doing=True), scope)
        elif fixed and not scope.only_adds(statement, fixed):
            self._note_held_back(number, statement.names.binds | statement.names.changes, fixed)
        else:
            is_whole, error = self._execute(number, scope, fixed)
            if supervisor:  # only now are the values gone that the statement has replaced
                release = functools.partial(scope.undo, dict.fromkeys(statement.names.binds, UNSET))
                supervisor.weigh(number, statement.is_one_import or not is_whole, release)
            return error
        return None

    def _execute(self, number: int, scope: Scope, fixed: set[str]) -> tuple[bool, _Error | None]:
        """Returns whether the statement ran without being stopped, and its error."""
        statement, error = self.program.statements[number], None
        old = scope.before(statement)
        absent_uses = Absent.uses
        may_wait = bool(self._supervisor)  # a substitute must import before the student's run

        def work() -> None:
            nonlocal error
            try:
                self._importer.execute(statement, _code_of(statement), scope.names, may_wait)
            except (KeyboardInterrupt, MemoryError, TimeUp):
                raise
            except BaseException as raised:
                error = self._error(raised, statement, scope, absent_uses)

        if not self._supervisor:
            work()
        elif not self._supervisor.run(number, statement, work):
            scope.undo(old)
            return False, None
        self.errors.pop(number, None)
        for name in scope.after(statement, old, fixed):
            self._note_binding(name, statement, scope)
        self._note_held_back(number, statement.names.binds, fixed)
        if error:
            self.errors[number] = str(error.reason)
            _note_missing(statement, error.reason, scope)
        for name in self.spec.classes.keys() & (statement.names.binds | statement.names.changes):
            self.graded.watch_class(name, scope.names.get(name))
        return True, error

    def _error(
        self, raised: BaseException, statement: Statement, scope: Scope, uses: int
    ) -> _Error:
        """What a statement has raised. `uses` is what `Absent.uses` was before it."""
        lacked = (raised.name or "") if isinstance(raised, NameError) else ""
        cause = raised if isinstance(raised, Unavailable) else why_missing(raised)
        if cause and cause.problem == LIBRARY:
            return _Error(NotAllowed(str(cause), is_graders_doing=True), lacked)
        proxies = {type(scope.names.get(name)) for name in statement.names.reads} & {Absent, Idle}
        is_graders_doing = (
            bool(cause and cause.is_graders_doing)
            or bool(proxies or Absent.uses != uses)
            or isinstance(raised, PermissionError)
            or (isinstance(raised, ImportError) and not is_library(raised.name or "?", self.spec))
        )
        text = str(raised) if cause is raised else f"{describe(raised)}\n{cause or ''}".strip()
        return _Error(Unavailable(text, is_graders_doing=is_graders_doing), lacked)

    def _note_held_back(self, number: int, names: set[str], fixed: set[str]) -> None:
        """Note a statement that would have set these names, but may only add new ones."""
        if names & fixed and not self.program.statements[number].is_stub:
            self.held_back.add(number)

    def _note_binding(self, name: str, statement: Statement, scope: Scope) -> None:
        value = scope.names.get(name, UNSET)
        if name in self.spec.functions and value is not UNSET:
            value = scope.names[name] = self.graded.watched(name, value)
        if is_work(value):
            scope.missing.pop(name, None)
        elif value is UNSET and name in map(top, self.spec.question_of):
            scope.missing[name] = Unavailable(f"{name} is deleted by {statement.where}.")


def _note_missing(statement: Statement, reason: Unavailable, scope: Scope) -> None:
    """Leave the reason why a statement has not made its names."""
    for name in statement.names.binds:
        is_code = name in statement.names.defines or statement.imports or name == ANYTHING
        if is_code or statement.error or reason.problem == LIBRARY:
            scope.missing[name] = reason
        elif scope.variables:
            text = f"{name} could not be made ({statement.where}).\n{str(reason)[-2_000:]}"
            scope.missing[name] = Unavailable(text, is_graders_doing=reason.is_graders_doing)
        else:
            scope.missing[name] = Unavailable(
                f"{name} is a notebook variable ({statement.where}) that the grader could not "
                "make. A graded function must work from its arguments, and an answer is safest "
                f"as a plain value.\n{str(reason)[:2_000]}",
                is_graders_doing=reason.is_graders_doing,
            )


def _annotation(work_out: Any, text: str) -> Any:
    """An annotation's value, or its text if that would fail, or would import a slow library."""
    used = (work_out.__globals__.get(name) for name in work_out.__code__.co_names)
    try:
        return text if any(type(value) is Deferred for value in used) else work_out()
    except Exception:
        return text


def _code_of(statement: Statement) -> CodeType:
    """Its code, whose tracebacks show the student's own cell and lines."""
    if not statement.is_one_import:
        lines = [f"{line}\n" for line in statement.text.split("\n")]
        entry: Any = linecache.cache.get(statement.place, ())
        known = entry[2] if len(entry) == 4 and entry[1] is None else []
        known += ["\n"] * (statement.line - 1 - len(known))
        known[statement.line - 1 : statement.line - 1 + len(lines)] = lines
        linecache.cache[statement.place] = (0, None, known, statement.place)
    return _placed(marshal.loads(base64.b64decode(statement.code)), statement.place)


def _placed(code: CodeType, place: str) -> CodeType:
    inner = tuple(_placed(c, place) if type(c) is CodeType else c for c in code.co_consts)
    return code.replace(co_filename=place, co_consts=inner)
