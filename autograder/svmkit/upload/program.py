"""What the loader hands on: the statements of an upload, compiled and in order."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

ANYTHING = "*"  # among the names that a statement binds, as in `from numpy import *`


@dataclass
class Statement:
    """One top-level statement."""

    place: str  # the file, and in a notebook the cell
    line: int
    text: str
    binds: list[str]  # also the `a` of `a.b = 1` and `a[0] = 1`
    code: str = ""  # marshalled, in base64
    error: str = ""  # why there is no code
    error_line: int = 0  # also of one that cost only a method
    python: str = ""  # the newer version in which there would be no error
    imports: str = ""  # if it is an import: "module", or "module:name" after `from`
    defines: bool = False  # it is a function or a class
    is_stub: bool = False
    is_quick: bool = False  # it is plain that it takes no time
    acts: bool = False  # it calls something, or changes an object
    variables: list[str] = field(default_factory=list)  # names that it reads, and does not call
    calls_later: list[str] = field(default_factory=list)  # names that its functions call
    is_spare: bool = False  # a copy from the block before it, for a name that is still missing
    only_adds: bool = False  # as in the __main__ block
    is_rescued: bool = False  # a kernel would not run it, because its cell has a syntax error
    cell: int = -1  # the first statement of its cell, in a notebook
    writes: list[str] = field(default_factory=list)  # for %%writefile: the file, and this version


@dataclass
class Program:
    file: str = ""  # empty when nothing can be graded
    notes: list[str] = field(default_factory=list)  # for the student
    looks: list[str] = field(default_factory=list)  # for the staff
    ambiguous: bool = False
    statements: list[Statement] = field(default_factory=list)
    files: dict[str, list[int]] = field(default_factory=dict)  # their statements
    provided: list[str] = field(default_factory=list)  # the files that are the handout's
    homes: dict[str, str] = field(default_factory=dict)  # the file of each graded name
    late_imports: list[str] = field(default_factory=list)  # own modules that functions import
    global_names: list[str] = field(default_factory=list)  # those that functions assign to
    folders: list[str] = field(default_factory=list)  # beside the student's file
    scripts: dict[str, str] = field(default_factory=dict)  # uploaded files that it opens, by path
    written: dict[str, str] = field(default_factory=dict)  # the answers in words, by question
    # The next three are estimates that err on the side of too much. See influence.py.
    influences: dict[str, list[int]] = field(default_factory=dict)  # statements, by graded name
    mentions: dict[str, list[str]] = field(default_factory=dict)  # other graded functions
    overriding: list[int] = field(default_factory=list)  # may only add names, but could change one
    misplaced: dict[str, str] = field(default_factory=dict)  # work that cannot run, and why

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Program":
        return cls(**{**data, "statements": [Statement(**s) for s in data["statements"]]})

    def to_json(self) -> dict[str, Any]:
        statements = [
            {key: value for key, value in vars(s).items() if value or key in _REQUIRED}
            for s in self.statements
        ]
        return {**vars(self), "statements": statements}

    def influencing(self, names: Iterable[str]) -> set[int]:
        return {number for name in names for number in self.influences.get(name, ())}

    def only(self, kept: set[int]) -> "Program":
        """This program, without a trace of the other statements."""
        gone = Statement("", 0, "", [], is_quick=True)
        return replace(
            self,
            statements=[s if at in kept else gone for at, s in enumerate(self.statements)],
            files={file: [n for n in own if n in kept] for file, own in self.files.items()},
        )

    def own(self, numbers: set[int]) -> dict[str, list[Statement]]:
        """Those of these statements that the student wrote, by file."""
        files = {
            file: [self.statements[number] for number in own if number in numbers]
            for file, own in self.files.items()
            if file not in self.provided
        }
        return {file: statements for file, statements in files.items() if statements}


_REQUIRED = ("place", "line", "text", "binds", "cell")


def as_script(files: dict[str, list[Statement]]) -> str:
    """Statements as one text. Those that do not parse are comments."""
    blocks = []
    for file, statements in files.items():
        blocks.append(f"# {file!r}")
        for statement in statements:
            text = textwrap.dedent(statement.text)
            blocks.append(textwrap.indent(text, "# ") if statement.error else text)
    return "\n\n".join(blocks) + "\n"
