"""The files of one assignment: its own, and those in solutions/common."""

import ast
import importlib
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from svmkit.model.errors import CourseError

SECRET = ("hidden_checks.py", "mistakes.py", "alternatives.py")
_LITTER = re.compile(r"(^|/)(\.|__pycache__/|#)|~$")


def handout_data(data: list[str]) -> list[str]:
    """The files of datasets/ that students get, given the setting `data`."""
    return ["loaders.py", "README.md", *data] if data else []


class Files:
    def __init__(self, folder: Path) -> None:
        self.folder, self.master = folder, f"{folder.name}.py"
        self.places = [folder, folder.parent / "common"]
        self.paths = {p.name: p for place in self.places[::-1] for p in sorted(place.glob("*.py"))}
        for name in (self.master, "assignment.toml", "public_checks.py", "hidden_checks.py"):
            if not (folder / name).is_file():
                raise CourseError(f"{folder / name} is missing.")

    def everything(self, data: list[str]) -> dict[str, Path]:
        """All that a grade or a handout can depend on, by its path in the course."""
        course = self.folder.parents[1]
        paths = [path for place in self.places for path in place.rglob("*")]
        paths += [course / "datasets" / name for name in handout_data(data)]
        named = {path.relative_to(course).as_posix(): path for path in paths if path.is_file()}
        return {
            n: named[n]
            for n in sorted(named)
            if not _LITTER.search(n) and not self._is_output(named[n])
        }

    def _is_output(self, path: Path) -> bool:
        """Whether a command that was run in this folder wrote it."""
        inner = [folder for folder in path.parents if self.folder in folder.parents]
        return any((f / ".svmkit").is_dir() or (f / "autograder.zip").is_file() for f in inner)

    def text(self, name: str) -> str:
        try:
            return self.paths[name].read_text("utf-8-sig") if name in self.paths else ""
        except UnicodeDecodeError:
            raise CourseError(f"{self.paths[name]}: save it as UTF-8.") from None

    def tree(self, name: str) -> ast.Module:
        try:
            return ast.parse(self.text(name))
        except SyntaxError as error:
            raise CourseError(f"{self.paths[name]}, line {error.lineno}: {error.msg}") from None

    def refuse_repeats(self, name: str) -> None:
        """A copy that was not renamed would replace its original without a word."""
        seen = set()
        for node in (node for node in self.tree(name).body if isinstance(node, ast.FunctionDef)):
            if node.name in seen:
                raise CourseError(
                    f"{self.paths[name]}, line {node.lineno}: {node.name} is defined twice."
                )
            seen.add(node.name)

    def for_students(self, start: str) -> list[str]:
        """The files that `start` imports, directly or not. Students get them, so none is secret."""
        found = [start]
        for name in found:
            for node in ast.walk(self.tree(name)):
                modules = (
                    [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                )
                modules += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
                for file in (f"{module}.py" for module in modules):
                    if file in (*SECRET, self.master):
                        raise CourseError(
                            f"{self.paths[name]}: it imports {file}, which students must not get."
                        )
                    if file in self.paths and file not in found:
                        found.append(file)
        return found[1:]

    def named_in(self, text: str) -> dict[str, bytes]:
        """The files that are not code, and that `text` names: a check's data, or a picture."""
        paths = {
            path.relative_to(place).as_posix(): path
            for place in self.places[::-1]
            for path in self.everything([]).values()
            if place in path.parents and path.suffix not in (".py", ".toml")
        }
        return {
            name: path.read_bytes()
            for name, path in paths.items()
            if re.search(rf"[\"'(/]{re.escape(path.name)}\\?[\"')]", text)
        }

    def run(self, *names: str) -> list[ModuleType]:
        """Import these modules, and leave no trace: other assignments use the same names."""
        ours = {Path(name).stem for name in self.paths}
        shadowed = {name: sys.modules.pop(name) for name in ours & sys.modules.keys()}
        state = sys.path[:], sys.dont_write_bytecode
        sys.path[:0], sys.dont_write_bytecode = map(str, self.places), True
        importlib.invalidate_caches()
        try:
            return [importlib.import_module(name) for name in names]
        except Exception as error:
            raise CourseError(self.blame(error)) from None
        finally:
            sys.path[:], sys.dont_write_bytecode = state
            for name in ours:
                sys.modules.pop(name, None)
            sys.modules.update(shadowed)

    def blame(self, error: BaseException) -> str:
        """One line on `error`, with the last line of the instructor's that led to it."""
        trace = traceback.extract_tb((error.__cause__ or error).__traceback__)
        frames = [(frame.filename, frame.lineno) for frame in trace]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
        ours = [f"{file}, line {line}" for file, line in frames if Path(file).parent in self.places]
        reason = " ".join(str(getattr(error, "msg", error)).split())
        return f"{ours[-1] if ours else self.folder}: {type(error).__name__}: {reason}"
