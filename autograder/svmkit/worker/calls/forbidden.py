"""Notice when a question's own code calls what the question forbids, under any name.

A library may call it, and so may the function of another question. What is forbidden may also be
a graded function.
"""

import builtins
import contextlib
import functools
import inspect
import os
import pkgutil
import sys
import threading
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from svmkit.model.spec import Spec, top
from svmkit.worker.errors import NotAllowed, quoted_line
from svmkit.worker.functions import is_students
from svmkit.worker.proxies import Graded, GradedCalls


def resolve(path: str) -> tuple[Any, str, Any]:
    """What holds the function that `path` names, its name there, and the function."""
    holder, _, name = path.rpartition(".")
    if hasattr(builtins, top(path)):
        holder = f"builtins.{holder}".rstrip(".")
    owner = pkgutil.resolve_name(holder)
    return owner, name, getattr(owner, name)


def forbidding(name: str, scope: dict[str, Any], spec: Spec) -> contextlib.AbstractContextManager:
    """Within this, a call that the question of `name` forbids raises `NotAllowed` at the end."""
    paths = [path for path in spec.question_of[name].forbidden if path != name]
    paths = paths if name in spec.functions else []
    return _Watch(name, spec).watching(paths, scope) if paths else contextlib.nullcontext()


class _Watch:
    def __init__(self, name: str, spec: Spec) -> None:
        self._spec, self._question = spec, spec.question_of[name]
        self._graded = set(self._question.forbidden).intersection(spec.functions) - {name}
        self._codes: dict[CodeType, str] = {}
        self._compiled: dict[tuple[Any, str], str] = {}  # by module and qualified name
        self._provided = set(map(os.path.basename, spec.provided))
        self._called = self._where = ""

    @contextlib.contextmanager
    def watching(self, paths: list[str], scope: dict[str, Any]) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for path in paths:
                self._add(path, scope, stack)
            stack.callback(sys.setprofile, sys.getprofile())
            stack.callback(threading.setprofile, threading.getprofile())
            threading.setprofile(self._on_event)
            sys.setprofile(self._on_event)
            try:
                yield
            finally:
                if self._called:  # whatever came of it
                    raise NotAllowed(
                        f"{self._where}This function calls {self._called}, which this question "
                        "forbids, so it gets no marks. Write that part yourself."
                    )

    def _add(self, path: str, scope: dict[str, Any], stack: contextlib.ExitStack) -> None:
        if path in self._graded:  # an alias may lead to it without its wrapper
            theirs: Any = scope.get(top(path))
            if "." in path:
                theirs = getattr(theirs, path.partition(".")[2], None)
            theirs = inspect.unwrap(theirs)
            if hasattr(theirs, "__code__"):
                self._codes[theirs.__code__] = path
            return
        owner, name, function = resolve(path)
        inner = inspect.unwrap(
            vars(function).get("__init__", function) if isinstance(function, type) else function
        )
        if isinstance(function, type) and hasattr(vars(function).get("__call__"), "__code__"):
            self._codes[vars(function)["__call__"].__code__] = path  # of one that was made before
        if hasattr(inner, "__code__"):
            self._codes[inner.__code__] = path
            return
        self._compiled[
            getattr(function, "__module__", None), getattr(function, "__qualname__", "")
        ] = path
        if isinstance(owner, type):
            return
        # Python reports no call of a ufunc, nor one that `map` makes, so these go through a proxy.
        proxy = Graded(
            path, function, GradedCalls(), functools.partial(self._through, path, function)
        )
        own_builtins = scope.get("__builtins__")
        for names in (vars(owner), scope, own_builtins if isinstance(own_builtins, dict) else {}):
            for alias in [alias for alias, value in names.items() if value is function]:
                names[alias] = proxy
                stack.callback(names.__setitem__, alias, function)

    def _through(self, path: str, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        self._note(path, sys._getframe(2))
        return function(*args, **kwargs)

    def _on_event(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "call" and self._graded and self._graded_name(frame) in self._graded:
            self._note_graded(self._graded_name(frame), frame.f_back)
        elif event == "call" and self._codes.get(frame.f_code) in self._graded:
            self._note_graded(self._codes[frame.f_code], frame.f_back)
        elif event == "call" and (path := self._codes.get(frame.f_code)):
            caller = frame.f_back
            while caller and _is_a_wrapper(caller):
                caller = caller.f_back
            self._note(path, caller)
        elif event == "c_call":
            key = getattr(function, "__module__", None), getattr(function, "__qualname__", "")
            self._note(self._compiled.get(key, ""), frame)

    def _note(self, path: str, frame: FrameType | None) -> None:
        file = frame.f_code.co_filename if frame and path else "<frozen>"
        if not is_students(file) or os.path.basename(file) in self._provided:
            return
        self._note_graded(path, frame)

    def _note_graded(self, path: str, frame: FrameType | None) -> None:
        """Note a call from anywhere, even a library, unless another question's function made it."""
        own = frame
        while own and not is_students(own.f_code.co_filename):
            own = own.f_back
        while frame and self._graded_name(frame) in ("", path):
            frame = frame.f_back
        is_ours = not frame or self._graded_name(frame) in self._question.functions
        if is_ours and not self._called:
            self._called = path
            if own:
                code = own.f_code
                self._where = quoted_line(code.co_filename, own.f_lineno, code.co_name) + "\n"

    def _graded_name(self, frame: FrameType) -> str:
        name = frame.f_locals["self"]._name if frame.f_code is Graded.__call__.__code__ else ""
        return name if name in self._spec.functions else ""


def _is_a_wrapper(frame: FrameType) -> bool:
    """A library's decorator, which passes on whatever it is given."""
    flags = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_NESTED
    return frame.f_code.co_flags & flags == flags and not is_students(frame.f_code.co_filename)
