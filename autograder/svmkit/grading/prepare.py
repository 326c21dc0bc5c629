"""Work out what grading needs, once: each question again only when it has been edited."""

import dataclasses
import importlib.util
import json
import logging
from pathlib import Path
from typing import Any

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
    return json.dumps({"spec": dataclasses.asdict(key.spec), **parts})


def open_key(folder: Path, cache: Path | None = None) -> AnswerKey:
    """The key of the assignment in `folder`, from the cache if it is there."""
    assignment = Assignment(folder)
    path = (cache or cache_folder()) / f"{cache_name(assignment)}.json"
    try:
        data = json.loads(path.read_bytes())
        spec = Spec.from_json(data.pop("spec"))
        return AnswerKey(assignment, spec, seed=assignment.settings.seed, **data)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError) as error:
        log.debug("working out the expected values, which are not saved: %r", error)
    key = _prepare(assignment)
    write_whole(path, as_json(key))
    return key


def _prepare(assignment: Assignment) -> AnswerKey:
    bare = _without_answers(assignment)
    uses = {question.number: bare.functions_used(question) for question in bare.spec.graded}
    prints = {str(n): its for n, its in fingerprints.of_questions(assignment, uses).items()}
    parts = [_part(bare, question, prints[str(question.number)]) for question in bare.spec.graded]

    def joined(name: str) -> dict[str, Any]:
        return {key: value for part in parts for key, value in part[name].items()}

    tables = {name: joined(name) for name in ("subjects", "workload", "responses")}
    spec = dataclasses.replace(bare.spec, **tables)  # type: ignore[arg-type]
    return dataclasses.replace(bare, spec=spec, known=joined("known"), fingerprints=prints)


def _without_answers(assignment: Assignment) -> AnswerKey:
    from svmkit.course import markers, master

    files, outline, settings = assignment.files, assignment.spec, assignment.settings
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
    solution = master.solution(files, outline, provided)
    spec = dataclasses.replace(
        outline,
        parameters=master.parameters(files, outline),
        given=master.given(files, outline),
        asked=markers.around_answers(files, outline),
        data_files=master.data_files(files, settings.data, provided),
        imports=master.imports(solution, provided),
        hints={entry.mistake: entry.hint for entry in assignment.entries if entry.mistake},
    )
    public_files = files.for_students(*files.group(PUBLIC))
    return AnswerKey(assignment, spec, provided, solution, public_files, {}, settings.seed, {})


def _part(bare: AnswerKey, question: Question, fingerprint: str) -> dict[str, Any]:
    """What was worked out with fewer checks waived still holds."""
    waived = bare.assignment.waived(question.number)
    part = recalled(f"question-{fingerprint}")
    if part and set(part["waived"]) <= set(waived):
        return part
    from svmkit.grading.answers import work_out

    part = {"waived": waived, **work_out(dataclasses.replace(bare, known={}), question)}
    return remember(f"question-{fingerprint}", json.loads(json.dumps(part)))
