"""Decide which uploaded file is the student's work, and say so."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from svmkit.model.show import clean
from svmkit.model.spec import Spec, top
from svmkit.upload.cells import CUT, Cell
from svmkit.upload.files import Refused, Upload, read_upload
from svmkit.upload.misplaced import find_misplaced, under_a_condition
from svmkit.upload.program import ANYTHING, Program, Statement
from svmkit.upload.project import Project
from svmkit.upload.python.translate import Handout
from svmkit.upload.variables import locate_variables
from svmkit.upload.written import find_answer, wording

FIGURES = "figures.py"  # the handout's module whose calls are left out
MAX_NOTES = 8

_OLD = re.compile(r"(?<![a-z])(old|backup|bak|draft|starter|template|original)(?![a-z])")

Work = dict[str, dict[str, Statement]]  # by file, then by graded name


def read_program(
    paths: Sequence[tuple[str, str]], spec: Spec, provided: Mapping[str, str]
) -> Program:
    """The program in files and folders, each given as (the name to call it by, its path).

    `provided` holds the text of the handout's own modules.
    """
    try:
        upload = read_upload(paths)
    except Refused as refusal:
        return refuse(spec, f"The upload is too large to grade. {refusal}")
    program = program_in(upload, spec, provided)
    program.other_files = [clean(name, 300) for name in upload.others if spec.written]
    return program


def refuse(spec: Spec, *reasons: str) -> Program:
    """A program with nothing to grade, which says why and what to upload."""
    advice = f"Upload the notebook that you worked in ({spec.name}.ipynb), or {spec.name}.py."
    return Program(notes=[*(clean(reason, 400) for reason in reasons), advice])


def program_in(
    upload: Upload, spec: Spec, provided: Mapping[str, str], helpers: Upload | None = None
) -> Program:
    """The program in an upload. `helpers` may be imported, and are not themselves graded."""
    files_given = (helpers.code if helpers else {}) | upload.code
    code = {f: cells for f, cells in files_given.items() if not _is_provided(f, cells, provided)}
    figures = re.findall(r"(?m)^def (\w+)", provided.get(FIGURES, ""))
    handout = Handout(
        frozenset(spec.functions), frozenset(spec.given), frozenset(figures), bool(spec.variables)
    )
    project = Project(code, spec, handout)
    own = [file for file in project.files if file in upload.code or file not in files_given]
    work = {file: _work(project, file) for file in own if _has_a_graded_name(project, file)}
    files = sorted(work, key=lambda file: (-len(work[file]), *_preference(file, spec)))
    missing = [name for name in spec.question_of if not any(name in w for w in work.values())]
    theirs = [file for file in upload.code if PurePosixPath(file).name not in provided]
    misplaced = {name: find_misplaced(project, name, theirs, files, spec) for name in missing}
    misplaced = {name: clean(message, 600) for name, message in misplaced.items() if message}
    answers = _answers(upload, files, spec)
    written = {number: next(iter(own.values()), "") for number, own in answers.items()}
    if not files:
        reasons = list(misplaced.values())[:1] or _why_nothing(upload, spec)
        return replace(refuse(spec, *reasons), written=written)
    homes = {n: next((f for f in files if n in work[f]), files[0]) for n in spec.question_of}
    program = project.program(homes)
    program.file, program.misplaced, program.written = clean(files[0], 200), misplaced, written
    locate_variables(program, spec)
    for name, home in homes.items():
        if name in work[home] and (message := under_a_condition(name, work[home][name])):
            program.misplaced[name] = clean(message, 600)
    program.looks = upload.unreadable[:3]
    for other in files[1:]:
        _note_other_file(program, other, work)
    _note_other_answers(program, answers)
    program.looks += _syntax_errors(program)
    program.looks += [
        f"The answer to question {number} is too long to keep whole."
        for number, text in written.items()
        if CUT in text
    ]
    program.looks = [clean(look, 600) for look in program.looks[:MAX_NOTES]]
    program.notes = [clean(note, 600) for note in program.notes[:MAX_NOTES]] + program.looks
    return program


def _answers(upload: Upload, graded: list[str], spec: Spec) -> dict[str, dict[str, str]]:
    """The written answers, by question and then by file, with the likeliest file first."""
    files = {file: cells for file in [*graded, *upload.code] if (cells := upload.code.get(file))}
    return {
        str(q.number): {
            file: text
            for file, cells in files.items()
            if (text := find_answer(q.number, cells, spec))
        }
        for q in spec.written
    }


def _note_other_answers(program: Program, answers: dict[str, dict[str, str]]) -> None:
    for number, own in answers.items():
        versions = {wording(text): file for file, text in reversed(own.items())}
        if others := [file for file in own if file in versions.values()][1:]:
            program.ambiguous = True
            program.looks.append(
                f"{others[0]} has another answer to question {number}. That of {next(iter(own))} "
                "was taken. If that is wrong, upload only the file that you mean."
            )


def _has_a_graded_name(project: Project, file: str) -> bool:
    """Whether `file` has one as the handout does, and not by chance as a variable."""
    names = set(map(top, project.spec.question_of))
    text = "\n".join(cell.text for cell in project.code.get(file, []) if cell.is_code)
    named = {name for name in names if name in text}
    if file in project.code and not (named or re.search(r"import \*|run\b", text)):
        return False
    for statement in project.module(file):
        binds, later = statement.names.binds, statement.names.binds_later
        if ((statement.is_stub or statement.is_given) and binds & names) or later & named:
            return True
        if ANYTHING in binds | later and not statement.imports and 2 * len(named) > len(names):
            return True  # as by exec
    return bool(_work(project, file))


def _work(project: Project, file: str) -> dict[str, Statement]:
    return {name: one for name in project.spec.question_of if (one := project.work(file, name))}


def _preference(file: str, spec: Spec) -> tuple:
    path = PurePosixPath(file.lower())
    is_old = bool(_OLD.search(str(path)))
    return is_old, path.stem != spec.name, ".ipynb" not in path.name, len(path.parts), file


def _is_provided(file: str, cells: list[Cell], provided: Mapping[str, str]) -> bool:
    """Whether an uploaded file is one of the handout's modules, unchanged."""
    texts = [cell.text for cell in cells]
    return any(f"/{file}".endswith(f"/{n}") and texts == [text] for n, text in provided.items())


def _note_other_file(program: Program, other: str, work: Work) -> None:
    homes = program.homes
    if taken := [name for name in work[other] if homes[name] == other]:
        program.notes.append(f"Taken from {other}: {', '.join(taken)}.")
    if other in program.files and not taken:
        return  # a helper module
    differing = [n for n, one in work[other].items() if _differ(one, work[homes[n]][n])]
    if differing:
        chosen = homes[differing[0]]
        why = (
            "it has more questions started"
            if len(work[chosen]) > len(work[other])
            else "both have as many questions started, and its name is the likelier one"
        )
        program.ambiguous = True
        program.looks.append(
            f"{other} has another version of {', '.join(differing[:3])}. {chosen} was "
            f"taken, because {why}. If that is wrong, upload only the file that you mean."
        )


def _differ(one: Statement, other: Statement) -> bool:
    texts = {textwrap.dedent(t.text) for t in (one, other)}
    try:
        return len(texts) > 1 and len({ast.dump(ast.parse(text)) for text in texts}) > 1
    except SyntaxError:
        return True


def _syntax_errors(program: Program) -> list[str]:
    """A sentence for each. Newer syntax in an experiment is nobody's mistake, and gets none."""
    behind, found = set(program.behind_all(program.homes)), []
    for number, statement in enumerate(program.statements):
        if statement.error_line and (number in behind or not statement.python):
            inside = "".join(f", in {name}," for name in sorted(statement.names.defines)[:1])
            fault = f"needs Python {statement.python}" if statement.python else "has a syntax error"
            found.append(
                f"Left out: {statement.place}, line {statement.error_line}{inside} {fault}."
            )
    return found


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
