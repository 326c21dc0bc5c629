"""Work out what grading needs, once: each question again only when it has been edited."""

import dataclasses
import importlib.util
import json
import logging
from pathlib import Path
from typing import Any

from svmkit.checks.stored import IN_A_FILE
from svmkit.course import fingerprints
from svmkit.course.assignment import Assignment
from svmkit.course.files import PUBLIC
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import CourseError
from svmkit.model.spec import Question, Spec
from svmkit.model.storage import cache_folder, recalled, remember, write_whole

log = logging.getLogger(__name__)


def cache_name(assignment: Assignment) -> str:
    """The name under which a key is saved. It changes whenever a grade could."""
    return f"{assignment.name}-{assignment.spec.version}-{fingerprints.of_engine()}"


def as_json(key: AnswerKey) -> str:
    """What `open_key` reads back."""
    names = ("provided", "solution", "public_files", "known", "fingerprints")
    parts = {name: getattr(key, name) for name in names}
    parts["known"] = {
        k: IN_A_FILE + Path(v).name if v[0] == IN_A_FILE else v for k, v in key.known.items()
    }
    return json.dumps({"spec": dataclasses.asdict(key.spec), **parts})


def large_files(known: dict[str, str], secrets: dict[str, Any]) -> set[str]:
    """The names of the files in the cache that a key, or a question's part of it, refers to."""
    values = {Path(text[1:]).name for text in known.values() if text[0] == IN_A_FILE}
    return values | {its["copy"] for its in secrets.values() if its["copy"]}


def _located(known: dict[str, str], secrets: dict[str, Any], cache: Path) -> dict[str, str]:
    """`known`, with the whole path of each file. Raises `FileNotFoundError` if one is gone."""
    for name in large_files(known, secrets):
        (cache / name).stat()
    return {k: f"{IN_A_FILE}{cache / v[1:]}" if v[0] == IN_A_FILE else v for k, v in known.items()}


def open_key(folder: Path, cache: Path | None = None) -> AnswerKey:
    """The key of the assignment in `folder`, from the cache if it is there."""
    assignment = Assignment(folder)
    cache = cache or cache_folder()
    path = cache / f"{cache_name(assignment)}.json"
    try:
        data = json.loads(path.read_bytes())
        spec = Spec.from_json(data.pop("spec"))
        data["known"] = _located(data["known"], spec.secrets, cache)
        return AnswerKey(assignment, spec, seed=assignment.settings.seed, cache=cache, **data)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError) as error:
        log.debug("working out the expected values, which are not saved: %r", error)
    key = _prepare(assignment)
    write_whole(path, as_json(key))
    return key


def _prepare(assignment: Assignment) -> AnswerKey:
    bare = _without_answers(assignment)
    uses = {question.number: bare.names_used(question) for question in bare.spec.graded}
    prints = {str(n): its for n, its in fingerprints.of_questions(assignment, uses).items()}
    parts = [_part(bare, question, prints[str(question.number)]) for question in bare.spec.graded]

    def joined(name: str) -> dict[str, Any]:
        return {key: value for part in parts for key, value in part[name].items()}

    tables = {
        name: joined(name) for name in ("subjects", "workload", "responses", "forms", "secrets")
    }
    if any(question.supplied and question.variables for question in bare.spec.questions):
        from svmkit.grading.variables import facts_of_supplied

        tables["secrets"] |= facts_of_supplied(bare)
    spec = dataclasses.replace(bare.spec, **tables)  # type: ignore[arg-type]
    known = _located(joined("known"), spec.secrets, bare.cache)
    return dataclasses.replace(bare, spec=spec, known=known, fingerprints=prints)


def _without_answers(assignment: Assignment) -> AnswerKey:
    from svmkit.course import markers, master

    files, outline, settings = assignment.files, assignment.spec, assignment.settings
    files.refuse_two_masters()
    markers.master_lines(files)
    for name in files.paths:
        files.refuse_repeats(name)
    for library in settings.libraries:
        if (
            not library.isidentifier()
            or library == "svmkit"
            or not importlib.util.find_spec(library)
        ):
            raise CourseError(
                f"{assignment.folder / 'assignment.toml'}: {library!r}, under libraries, is not "
                "installed. Give the name by which it is imported, such as sklearn."
            )
    provided = master.provided(files, settings.data)
    outline = dataclasses.replace(outline, provided=list(provided))
    data_files = master.data_files(files, settings.data, provided)
    outline = dataclasses.replace(outline, given=master.given(files, outline))
    solution = master.solution(files, outline, provided)
    spec = dataclasses.replace(
        outline,
        parameters=master.parameters(files, outline),
        asked=markers.around_answers(files, outline),
        data_files=data_files,
        data_size=files.size_of(data_files),
        imports=master.imports(solution, provided),
        hints={entry.mistake: entry.hint for entry in assignment.entries if entry.mistake},
    )
    public_files = files.for_students(*files.group(PUBLIC))
    return AnswerKey(
        assignment, spec, provided, solution, public_files, {}, settings.seed, {}, cache_folder()
    )


def _part(bare: AnswerKey, question: Question, fingerprint: str) -> dict[str, Any]:
    """What was worked out with fewer checks waived still holds."""
    waived = bare.assignment.waived(question.number)
    part = recalled(f"question-{fingerprint}")
    if part and set(part["waived"]) <= set(waived):
        files = large_files(part["known"], part["secrets"])
        if all((bare.cache / name).is_file() for name in files):
            return part
    from svmkit.grading.answers import work_out

    part = {"waived": waived, **work_out(dataclasses.replace(bare, known={}), question)}
    return remember(f"question-{fingerprint}", json.loads(json.dumps(part)))
