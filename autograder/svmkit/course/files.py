"""The files of one assignment: its own, and those in solutions/common."""

import ast
import functools
import importlib
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from svmkit.course.folders import CONFLICT, UNFINISHED
from svmkit.course.notebook_master import cell_and_line, percent_text
from svmkit.model.errors import CourseError
from svmkit.model.limits import MAX_DATA, MB
from svmkit.model.spec import top

PUBLIC, HIDDEN, MISTAKES, ALTERNATIVES = GROUPS = (
    "public_checks",
    "hidden_checks",
    "mistakes",
    "alternatives",
)  # each is a file, or a folder of files


def is_litter(path: str) -> bool:
    """Whether an editor, Python or the system has left this file."""
    return bool(re.search(r"(^|/)(\.|__pycache__/|#)|~$", path))


def module_of(file: str) -> str:
    """The name by which a file is imported."""
    return file.removesuffix(".py").replace("/", ".").removesuffix(".__init__")


def _naturally(path: Path) -> str:
    """So that part10 follows part9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), path.name)


def imports_of(tree: ast.Module) -> list[str]:
    """The modules that a file imports anywhere, but for relative imports."""
    nodes = list(ast.walk(tree))
    whole = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return whole + [
        node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    ]


class Files:
    """The files of the assignment in `folder`. `paths` has the Python ones, by their names."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.master = folder, f"{folder.name}.py"
        self._notebook = folder / f"{folder.name}.ipynb"
        self._trees: dict[str, ast.Module] = {}
        self.places = [folder, folder.parent / "common"]
        self.paths = {p.name: p for place in self.places[::-1] for p in sorted(place.glob("*.py"))}
        for group in GROUPS:
            inner = sorted((folder / group).glob("[!.]*.py"), key=_naturally)
            if inner and f"{group}.py" in self.paths:
                raise CourseError(f"{folder / group} is both a folder and a .py file. Keep one.")
            self.paths |= {f"{group}/{path.name}": path for path in inner}
        if self._notebook.is_file() and not (folder / self.master).is_file():
            self.master, self.paths[self._notebook.name] = self._notebook.name, self._notebook
        for name in (self.master, "assignment.toml"):
            if not (folder / name).is_file():
                raise CourseError(f"{folder / name} is missing. `svmkit new` makes an example.")

    def group(self, group: str) -> list[str]:
        """The files that hold the public checks, say."""
        return [name for name in self.paths if re.split("[./]", name)[0] == group]

    def data_files(self, data: list[str]) -> list[str]:
        """What students get in data/, given the setting `data`. datasets/ brings two more."""
        names = [f"data/{name}" for name in data]
        are_own = all(any((place / name).is_file() for place in self.places) for name in names)
        return names if are_own else ["data/loaders.py", "data/README.md", *names]

    def size_of(self, handed_out: list[str]) -> int:
        """The bytes in these files. Raises `CourseError` if they are too many."""
        sizes = {path: path.stat().st_size for path in map(self.handed_out, handed_out)}
        if sum(sizes.values()) > MAX_DATA:
            raise CourseError(
                f"{max(sizes, key=sizes.__getitem__)}: the data files come to "
                f"{sum(sizes.values()) / MB:.0f} MB, and the limit is {MAX_DATA // MB} MB. Hand "
                "out fewer rows or columns."
            )
        return sum(sizes.values())

    def refuse_half_an_upgrade(self) -> None:
        """Raises `CourseError` if an upgrade was interrupted, or has left a conflict here."""
        course = self.folder.parents[1]
        if (course / UNFINISHED).exists():
            raise CourseError(
                f"An upgrade of {course} was interrupted. Run svmkit upgrade to finish it, or "
                "svmkit upgrade --undo."
            )
        for path in [self.folder / "assignment.toml", *self.paths.values()]:
            before, found, _ = path.read_bytes().partition(CONFLICT)
            if found:
                line = before.count(b"\n") + 1
                raise CourseError(
                    f"{path}, line {line}: an upgrade has left a conflict here. Keep the lines "
                    "that you want, and delete those with <<<<<<<, ======= and >>>>>>>."
                )

    def everything(self, data: list[str]) -> dict[str, Path]:
        """All that a grade or a handout can depend on, by its path in the course."""
        course = self.folder.parents[1]
        paths = [path for place in self.places for path in place.rglob("*")]
        paths += [self.handed_out(name) for name in self.data_files(data)]
        named = {path.relative_to(course).as_posix(): path for path in paths if path.is_file()}
        return {
            n: named[n] for n in sorted(named) if not is_litter(n) and not self._is_output(named[n])
        }

    def _is_output(self, path: Path) -> bool:
        """Whether a command that was run in this folder wrote it."""
        inner = [folder for folder in path.parents if self.folder in folder.parents]
        return any((f / ".svmkit").is_dir() or (f / "autograder.zip").is_file() for f in inner)

    @functools.cached_property
    def _notebook_text(self) -> str:
        return percent_text(self._notebook)

    def refuse_two_masters(self) -> None:
        """A .py and an .ipynb may stand side by side if they say the same, as paired ones do."""
        if self._notebook.is_file() and self.master != self._notebook.name:
            texts = (
                self.text(self.master).partition("# %%")[2],
                self._notebook_text.partition("# %%")[2],
            )
            if len({re.sub(r"(?m)^# ?%%.*|\s", "", text.partition("\n")[2]) for text in texts}) > 1:
                raise CourseError(
                    f"{self.folder} has two masters that differ, {self.master} and "
                    f"{self._notebook.name}. Move the one that you do not mean out of that folder."
                )

    def where(self, name: str, line: int) -> str:
        """A line of a file, for a message."""
        if name == self._notebook.name:
            return f"{self._notebook}, {cell_and_line(self.text(name), line)}"
        return f"{self.paths[name]}, line {line}"

    def text(self, name: str) -> str:
        if name == self._notebook.name:
            return self._notebook_text
        try:
            return self.paths[name].read_text("utf-8-sig") if name in self.paths else ""
        except UnicodeDecodeError:
            raise CourseError(f"{self.paths[name]}: save it as UTF-8.") from None

    def tree(self, name: str) -> ast.Module:
        try:
            if name not in self._trees:
                self._trees[name] = ast.parse(self.text(name))
            return self._trees[name]
        except SyntaxError as error:
            raise CourseError(f"{self.where(name, error.lineno or 1)}: {error.msg}") from None

    def refuse_repeats(self, name: str) -> None:
        """A copy that was not renamed would replace its original without a word."""
        seen = set()
        for node in (node for node in self.tree(name).body if isinstance(node, ast.FunctionDef)):
            if node.name in seen:
                raise CourseError(
                    f"{self.where(name, node.lineno)}: {node.name} is defined twice. Rename one."
                )
            seen.add(node.name)

    def for_students(self, *starts: str) -> list[str]:
        """These files and those that they import. Students get them, so none is secret."""
        found = list(starts)
        for name in found:
            for module in imports_of(self.tree(name)):
                if top(module) in (HIDDEN, MISTAKES, ALTERNATIVES, self.folder.name):
                    raise CourseError(
                        f"{self.paths[name]}: it imports {module}, which students must not get."
                    )
                if (file := f"{module}.py") in self.paths and file not in found:
                    found.append(file)
        return found

    def named_in(self, text: str) -> dict[str, Path]:
        """The files that are not code, and that `text` names: a check's data, or a picture."""
        paths = {
            path.relative_to(place).as_posix(): path
            for place in self.places[::-1]
            for path in self.everything([]).values()
            if place in path.parents
            and path.suffix not in (".py", ".toml")
            and path != self._notebook
        }
        found = {}
        for base in {path.name for path in paths.values()}:
            same = sorted((name for name in paths if paths[name].name == base), key=len)
            for typed in re.findall(
                rf"[\"'(]([^\"'()\n]{{0,200}}/|){re.escape(base)}\\?[\"')]", text
            ):
                exact = [name for name in same if f"/{typed}{base}".endswith(f"/{name}")]
                name = exact[-1] if exact else same[0]  # and no other of that name
                found[name] = paths[name]
        return dict(sorted(found.items()))

    def handed_out(self, name: str) -> Path:
        """Where a file that stands beside the students' notebook comes from."""
        own = [place / name for place in self.places if (place / name).is_file()]
        path = own[0] if own else self.folder.parents[1] / "datasets" / name.removeprefix("data/")
        if not path.is_file():
            raise CourseError(
                f"{self.folder / 'assignment.toml'}: {path} is missing. Put it there, or in "
                f"{self.folder / 'data'}."
            )
        return path

    def run(self, *groups: str) -> list[list[ModuleType]]:
        """Import these groups, and leave no trace: other assignments use the same names."""
        ours = {re.split("[./]", name)[0] for name in self.paths}

        def take_away() -> dict[str, ModuleType]:
            return {n: sys.modules.pop(n) for n in list(sys.modules) if top(n) in ours}

        shadowed, state = take_away(), (sys.path[:], sys.dont_write_bytecode)
        sys.path[:0], sys.dont_write_bytecode = map(str, self.places), True
        importlib.invalidate_caches()
        try:
            return [[importlib.import_module(module_of(n)) for n in self.group(g)] for g in groups]
        except Exception as error:
            raise CourseError(self.blame(error)) from None
        finally:
            sys.path[:], sys.dont_write_bytecode = state
            take_away()
            sys.modules.update(shadowed)

    def blame(self, error: BaseException) -> str:
        """One line on `error`, with the last line of the instructor's that led to it."""
        trace = traceback.extract_tb((error.__cause__ or error).__traceback__)
        frames = [(frame.filename, frame.lineno) for frame in trace]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
        ours = [
            f"{file}, line {line}" for file, line in frames if Path(file) in self.paths.values()
        ]
        reason = " ".join(str(getattr(error, "msg", error)).split())
        return f"{ours[-1] if ours else self.folder}: {type(error).__name__}: {reason}"
