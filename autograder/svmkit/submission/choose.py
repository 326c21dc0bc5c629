"""Decide which uploaded file is the student's work, and say so."""

import ast
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from svmkit.model.show import clean
from svmkit.model.spec import Spec
from svmkit.submission.program import Program
from svmkit.submission.project import Module, Project
from svmkit.submission.slicing import Slicer
from svmkit.submission.statements import IMPORTS
from svmkit.submission.upload import Cell, Refused, Upload, read_upload

_OLD = re.compile(r"(?<![a-z])(old|backup|bak|draft|starter|template|original)(?![a-z])")


def load(
    paths: Sequence[tuple[str, str]], spec: Spec, provided: Mapping[str, str] | None = None
) -> Program:
    """Load files and folders, each given as (the name to call it by, its path).

    `provided` holds the handout's own modules, for a student who did not upload them.
    """
    try:
        upload = read_upload(paths)
    except Refused as refusal:
        return refuse(spec, f"The upload is too large to grade. {refusal}")
    return _load_upload(upload, spec, provided or {})


def load_text(name: str, text: str, spec: Spec, provided: Mapping[str, str]) -> Program:
    """Load one Python file that is already in memory."""
    return _load_upload(Upload({name: [Cell(name, text)]}), spec, provided)


def refuse(spec: Spec, *reasons: str) -> Program:
    advice = f"Upload the notebook that you worked in ({spec.name}.ipynb), or {spec.name}.py."
    return Program(notes=[*(clean(reason, 400) for reason in reasons), advice])


def _load_upload(upload: Upload, spec: Spec, provided: Mapping[str, str]) -> Program:
    supplied = {name: [Cell(name, text)] for name, text in provided.items()}
    project = Project(supplied | upload.code, spec)
    mentions = re.compile("|".join([*spec.question_of, r"import \*", "%run"]))
    modules = [
        project.module(file)
        for file, cells in upload.code.items()
        if any(mentions.search(cell.text) for cell in cells)
    ]
    modules = [m for m in modules if any(_is_theirs(m, name) for name in spec.question_of)]
    if not modules:
        return refuse(spec, *_why_nothing(upload, spec))
    started = {m: [name for name in spec.question_of if m.work(name)] for m in modules}
    modules.sort(key=lambda module: (-len(started[module]), *_preference(module.file, spec)))
    first = modules[0]
    program = Program(clean(first.file, 200), upload.unreadable[:3])
    slicer = Slicer(project, program)
    homes = {
        name: next((m for m in modules if name in started[m]), first) for name in spec.question_of
    }
    program.plans = {name: slicer.plan(home, name) for name, home in homes.items()}
    for module in modules[1:]:
        _note_other_file(program, module, homes, started)
    for step in program.steps:
        if "SyntaxError" in step.reason and len(program.notes) < 8:
            program.notes.append(f"Left out: {step.place}, line {step.line} has a syntax error.")
    program.notes = [clean(note, 600) for note in program.notes[:8]]
    return program


def _is_theirs(module: Module, name: str) -> bool:
    """Whether `module` has `name` as the handout does, and not by chance as a variable."""
    return any(
        module.helper(s) or not isinstance(s.node, IMPORTS)
        for s in module.writers(name)
        if name in s.defines or s in module.stars or name not in module.project.functions
    )


def _preference(file: str, spec: Spec) -> tuple:
    path = PurePosixPath(file.lower())
    is_old = bool(_OLD.search(str(path)))
    return is_old, path.stem != spec.name, ".ipynb" not in path.name, len(path.parts), file


def _note_other_file(
    program: Program, other: Module, homes: dict[str, Module], started: dict[Module, list[str]]
) -> None:
    if taken := [name for name in started[other] if homes[name] is other]:
        program.notes.append(f"Taken from {other.file}: {', '.join(taken)}.")
    if any(step.file == other.file for step in program.steps) and not taken:
        return  # a helper module
    differing = [n for n in started[other] if _code(other, n) != _code(homes[n], n)]
    if differing:
        chosen = homes[differing[0]]
        why = (
            "it has more questions started"
            if len(started[chosen]) > len(started[other])
            else "both have as many questions started, and its name is the likelier one"
        )
        program.ambiguous = True
        program.notes.append(
            f"{other.file} has another version of {', '.join(differing[:3])}. {chosen.file} was "
            f"taken, because {why}. If that is wrong, upload only the file that you mean."
        )


def _code(module: Module, name: str) -> str:
    work = module.work(name)
    return "" if not work else ast.dump(work.node) if work.node else work.piece.text


def _why_nothing(upload: Upload, spec: Spec) -> list[str]:
    reasons = upload.unreadable[:3]
    if upload.code:
        reasons.append(
            f"None of the functions of {spec.name}, such as {next(iter(spec.question_of))}, is "
            f"defined in {', '.join(list(upload.code)[:3])}. Is it empty, or another assignment?"
        )
    elif upload.others:
        reasons.append(f"Not a notebook or a Python file: {', '.join(upload.others[:3])}.")
    return reasons or ["The upload has no files in it."]
