"""Digests of just what a piece of work depends on, so that an edit elsewhere does not undo it."""

import functools
import hashlib
import sys
from dataclasses import replace

from svmkit.course.assignment import Assignment
from svmkit.course.files import GROUPS
from svmkit.course.folders import ENGINE
from svmkit.course.markers import master_lines
from svmkit.course.settings import VERSIONED
from svmkit.model.storage import digest


def engine_files(*patterns: str) -> dict[str, bytes]:
    """The engine's files that match these patterns, by their paths within the package."""
    paths = sorted(path for pattern in patterns for path in ENGINE.glob(pattern))
    names = {path.relative_to(ENGINE).as_posix(): path for path in paths}
    return {
        name: path.read_bytes() for name, path in names.items() if not name.startswith("bundled/")
    }


@functools.cache
def of_engine() -> str:
    """A digest of the engine's code."""
    return hashlib.sha256(b"".join(engine_files("**/*.py").values())).hexdigest()[:8]


def of_verdicts(assignment: Assignment) -> str:
    """All that decides which checks a submission passes: not the text, the points or waivers."""
    import importlib.metadata

    installed = (
        found for name in VERSIONED for found in importlib.metadata.distributions(name=name)
    )
    libraries = [distribution.version for distribution in installed]
    return digest(_digest(assignment, leave_out=[]), libraries, sys.version_info[:2])


def _digest(assignment: Assignment, leave_out: list[str]) -> str:
    files, settings = assignment.files, assignment.settings
    own = {f"solutions/{assignment.name}/{name}" for name in [files.master, *leave_out]}
    others = {name: its for name, its in assignment.digests.items() if name not in own}
    code = [line.text for line in master_lines(files) if not line.is_prose and line.text.strip()]
    # Every setting counts, but for those that are known to change no verdict.
    questions = [replace(q, title="", points=0, max_words=0) for q in settings.questions]
    deciding = replace(settings, title="", show_hidden="", waive=[], questions=questions)
    return digest(of_engine(), others, code, deciding)


def of_questions(assignment: Assignment, uses: dict[int, set[str]]) -> dict[int, str]:
    """For each question, which has these functions or calls them: its own checks and entries.

    Whatever is in their files and is neither a check nor an entry counts for all.
    """
    files = assignment.files
    names = [name for group in GROUPS for name in files.group(group)]
    owners: dict[tuple[str, str], set[int]] = {}
    for check in assignment.public + assignment.hidden:
        owners[check.function.__code__.co_filename, check.name] = {check.question}
    for entry in assignment.entries:
        users = {number for number, functions in uses.items() if entry.function in functions}
        owners[str(files.paths[entry.file]), entry.name] = users
    texts: dict[int, list[str]] = {number: [] for number in uses}
    for name in names:
        lines = files.text(name).split("\n")
        for node in files.tree(name).body:
            start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            key = str(files.paths[name]), getattr(node, "name", "")
            for number in owners.get(key, uses.keys()) & uses.keys():
                texts[number] += [name, *lines[start - 1 : node.end_lineno]]
    common = _digest(assignment, names)
    return {number: digest(common, number, texts[number]) for number in uses}
