"""What an upload comes to: its top-level statements, compiled and in order."""

import textwrap
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from svmkit.model.spec import top

ANYTHING = "*"  # among the names that a statement binds, as in `from numpy import *`


@dataclass
class Names:
    """The top-level names in a statement. "Later" means when one of its functions is called."""

    binds: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)  # those that it binds by def or class
    loop_variables: set[str] = field(default_factory=set)  # and by for
    changes: set[str] = field(default_factory=set)  # in place, as in `a[0] = 1` or `a.append(1)`
    reads: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)  # that it may import, and scripts to run
    binds_later: set[str] = field(default_factory=set)
    changes_later: set[str] = field(default_factory=set)  # ANYTHING stands for an argument
    reads_later: set[str] = field(default_factory=set)
    calls_later: set[str] = field(default_factory=set)
    modules_later: set[str] = field(default_factory=set)
    bare: set[str] = field(default_factory=set)  # read, and not just to call it or for a dot


@dataclass
class Statement:
    """One top-level statement. Its number is its position in `Program.statements`."""

    place: str  # the file, and in a notebook the cell
    line: int
    text: str
    names: Names = field(default_factory=Names)
    code: str = ""  # marshalled, in base64
    error: str = ""  # the syntax error that is why there is no code
    error_line: int = 0  # of that, or of one that cost only a method
    python: str = ""  # the newer version in which there would be no error
    imports: str = ""  # if it is an import: "module", or "module:name" after `from`
    is_one_import: bool = False  # then `text` is that import alone, and not the student's lines
    is_simple: bool = False  # a definition, an import, or an assignment without a call
    is_literal: bool = False  # it assigns a number or a text
    is_stub: bool = False
    is_given: bool = False  # the handout has it, word for word. Known only if it has variables
    checks: list[str] = field(default_factory=list)  # what it passes to `grader.check`
    stub_methods: list[str] = field(default_factory=list)  # of a graded class
    needs_main: bool | None = None  # under `if __name__ == "__main__"`: True, and False for else
    cell: int = 0  # in a notebook, its cell's number
    helpers: list[str] = field(default_factory=list)  # uploaded files that it may import or run
    writefile: tuple[str, str] | None = None  # for %%writefile of a module: arguments and text
    writes: list[str] = field(default_factory=list)  # that file, and this version's key in `files`

    @property
    def where(self) -> str:
        return f"{self.place}, line {self.line}"

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Statement":
        names = Names(**{kind: set(found) for kind, found in data["names"].items()})
        return cls(**{**data, "names": names})

    def to_json(self) -> dict[str, Any]:
        names = {kind: sorted(found) for kind, found in vars(self.names).items() if found}
        return {**vars(self), "names": names}


@dataclass
class Program:
    """All that is graded of one upload."""

    file: str = ""  # the main one; empty when nothing can be graded
    notes: list[str] = field(default_factory=list)  # for the student
    looks: list[str] = field(default_factory=list)  # for the staff
    ambiguous: bool = False  # another file could have been meant
    statements: list[Statement] = field(default_factory=list)
    files: dict[str, list[int]] = field(default_factory=dict)  # the numbers of their statements
    homes: dict[str, str] = field(default_factory=dict)  # the file of each graded name
    behind: dict[str, list[int]] = field(default_factory=dict)  # by graded name; see behind.py
    read_at: dict[str, int] = field(default_factory=dict)  # these five: see variables.py
    first_read_at: dict[str, int] = field(default_factory=dict)
    made_by: dict[str, list[int]] = field(default_factory=dict)
    leading_up: dict[str, list[int]] = field(default_factory=dict)
    untouched: list[str] = field(default_factory=list)
    scripts: dict[str, str] = field(default_factory=dict)  # uploaded files that it opens, by path
    written: dict[str, str] = field(default_factory=dict)  # the answers in words, by question
    misplaced: dict[str, str] = field(default_factory=dict)  # work that cannot run, and why
    other_files: list[str] = field(default_factory=list)  # in the upload, and not code

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Program":
        return cls(**{**data, "statements": list(map(Statement.from_json, data["statements"]))})

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "statements": [statement.to_json() for statement in self.statements]}

    def behind_all(self, names: Collection[str]) -> list[int]:
        """The statements behind any of these graded names, in order."""
        return sorted({number for name in names for number in self.behind.get(name, ())})

    def names_behind(self, name: str, graded: Collection[str]) -> set[str]:
        """Those of the `graded` names that the code behind `name` mentions."""
        mentioned = {top(name)}
        for number in self.behind.get(name, ()):
            names = self.statements[number].names
            mentioned |= names.reads | names.reads_later
        return {other for other in graded if top(other) in mentioned} - {name}

    def only(self, numbers: Collection[int]) -> "Program":
        """This program, without a trace of the other statements."""
        kept, gone = set(numbers), Statement("", 0, "")
        return replace(
            self,
            statements=[s if at in kept else gone for at, s in enumerate(self.statements)],
            files={file: [n for n in own if n in kept] for file, own in self.files.items()},
        )

    def by_file(self, numbers: Collection[int]) -> dict[str, list[Statement]]:
        """These statements, under the files that hold them."""
        files = self.only(numbers).files
        return {file: [self.statements[n] for n in own] for file, own in files.items() if own}


def as_script(files: dict[str, list[Statement]]) -> str:
    """Statements as one text. Those that do not parse are comments."""
    blocks = []
    for file, statements in files.items():
        blocks.append(f"# {file!r}")
        for statement in statements:
            text = textwrap.dedent(statement.text)
            blocks.append(textwrap.indent(text, "# ") if statement.error else text)
    return "\n\n".join(blocks) + "\n"
