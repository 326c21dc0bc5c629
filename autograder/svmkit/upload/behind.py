"""The statements behind a name: those that set it, those that set what they read, and so on.

This goes by names alone, so it can be wrong, and the grader leaves no statement out because of it.
It picks the code that feedback shows and searches, the helpers that are imported in advance, and
the cells that a notebook's child process repeats. It also says when a statement that did not finish
needs a look, and takes the reference solution out of the master.
"""

from collections import defaultdict
from collections.abc import Collection

from svmkit.upload.program import ANYTHING, Program


class FileIndex:
    """One file's statements, by the names that they may set."""

    def __init__(self, program: Program, file: str, graded: Collection[str]) -> None:
        """A call of one of the `graded` functions is not taken to set anything."""
        self._program, self._graded = program, set(graded)
        self._setting: dict[str, list[int]] = defaultdict(list)
        self._setting_later: dict[str, set[str]] = defaultdict(set)  # functions
        self._calling: dict[str, list[int]] = defaultdict(list)
        self._calling_later: dict[str, set[str]] = defaultdict(set)  # functions
        statements = {number: program.statements[number] for number in program.files[file]}
        all_names = [statement.names for statement in statements.values()]
        imported = {name for s in statements.values() if s.imports for name in s.names.binds}
        fillers = {f for names in all_names if ANYTHING in names.changes_later for f in names.binds}
        for number, names in zip(statements, all_names, strict=True):
            filled = names.bare & names.reads if names.calls & fillers - self._graded else set()
            for name in names.binds | (names.changes | filled) - imported:
                self._setting[name].append(number)
            for name in names.binds_later | names.changes_later - imported - {ANYTHING}:
                self._setting_later[name] |= names.binds
            for name in names.calls | names.changes:
                self._calling[name].append(number)
            for name in names.calls_later:
                self._calling_later[name] |= names.binds

    def behind(self, name: str) -> list[int]:
        """The statements behind `name`, with the whole of each uploaded file that they import."""
        found: set[int] = set()
        todo, seen = [name, ANYTHING], {name, ANYTHING}
        while todo:
            for number in self._setters(todo.pop()) - found:
                found.add(number)
                names = self._program.statements[number].names
                new = (names.reads | names.reads_later) - seen
                todo += new
                seen |= new
        numbers, files = list(found), set[str]()
        for number in numbers:
            for helper in set(self._program.statements[number].helpers) - files:
                files.add(helper)
                numbers += self._program.files[helper]
        return sorted(set(numbers))

    def _setters(self, name: str) -> set[int]:
        """The statements that bind or change `name`, or call a function that does."""
        found = set(self._setting.get(name, ()))
        todo, seen = set(self._setting_later.get(name, ())), set(self._graded)
        while todo := todo - seen:
            seen |= todo
            found.update(number for helper in todo for number in self._calling.get(helper, ()))
            todo = {caller for helper in todo for caller in self._calling_later.get(helper, ())}
        return found
