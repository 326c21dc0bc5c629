"""Read assignment.toml."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from svmkit.course.policies import LatePolicy, LateTable, RubricItem, checked_rubric, late_policy
from svmkit.model.errors import CourseError
from svmkit.model.spec import NUMERIC_FORMS, Question, top

Keys = TypeVar("Keys", bound=Struct)


class _Top(Struct):
    title: str
    seed: str | int
    questions: dict[str, dict[str, Any]]
    show_hidden: str = "after_published"
    data: list[str] = []
    waive: list[str] = []
    libraries: list[str] = []
    versions: dict[str, Annotated[str, Meta(pattern=r"^\d+\.\d+$")]] = {}
    late: dict[str, Any] | None = None


class _Question(Struct):
    points: Annotated[float, Meta(ge=0, le=1e9)]
    title: str = ""
    functions: list[str] = []
    variables: list[str] = []
    answers: dict[str, Any] = {}
    seconds: Annotated[float, Meta(gt=0)] = 2
    drop: bool = False
    may_change_arguments: bool = False
    forbidden: list[str] = []
    loops: bool = True
    written: bool = False
    max_words: Annotated[int, Meta(ge=0)] = 0
    rubric: list[dict[str, Any]] = []


_TYPES = "any bool choice dict float int list open prose set str string tuple word words"
VERSIONED = ("numpy", "pandas", "scipy", "scikit-learn")  # see course/versions.py
VISIBILITIES = ("after_published", "after_due_date", "visible", "hidden")


@dataclass(frozen=True)
class Settings:
    """What assignment.toml says. docs/authors.md explains each key."""

    title: str
    seed: str
    show_hidden: str
    data: list[str]
    waive: list[str]
    libraries: list[str]
    versions: dict[str, str]  # of libraries, where they are not the release's
    questions: list[Question]
    # Versions and fingerprints are digests of the repr, and these two change no check or handout.
    rubrics: dict[int, list[RubricItem]] = field(repr=False)  # by question
    late: LatePolicy | None = field(repr=False)


def read_settings(path: Path) -> Settings:
    """The settings in a file. Raises `CourseError` with the key and the remedy."""
    return parse_settings(path.read_bytes(), path)


def parse_settings(data: bytes, path: Path) -> Settings:
    """The same, for what a file would hold."""
    try:
        table = _table(msgspec.toml.decode(data.decode("utf-8-sig")), _Top, "")
        if table.show_hidden not in VISIBILITIES:
            raise ValueError(f"show_hidden must be one of {', '.join(VISIBILITIES)}")
        if unknown := table.versions.keys() - {*VERSIONED}:
            raise ValueError(f"versions has {min(unknown)}; it takes {', '.join(VERSIONED)}")
        questions = [_question(number, own) for number, own in table.questions.items()]
        names = [name for question in questions for name in question.names]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is in two questions")
        classes = {top(name) for name in names if "." in name}
        if both := classes & set(names):
            raise ValueError(f"{min(both)} is listed both whole and by its methods")
        if not any(question.names and not question.supplied for question in questions):
            raise ValueError("no question is graded by checks")
        if not any(question.points for question in questions):
            raise ValueError("no question carries any points")
        tables = table.questions.values()
        rubrics = {q.number: _rubric(q, own) for q, own in zip(questions, tables, strict=True)}
        late = None
        if table.late is not None:
            late = late_policy(_table(table.late, LateTable, " in [late]"))
    except UnicodeDecodeError:
        raise CourseError(f"{path}: save it as UTF-8.") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise CourseError(f"{path}: {error}") from None
    questions.sort(key=lambda question: question.number)
    return Settings(
        table.title,
        str(table.seed),
        table.show_hidden,
        table.data,
        table.waive,
        table.libraries,
        table.versions,
        questions,
        rubrics,
        late,
    )


def _table(table: dict[str, Any], kind: type[Keys], where: str) -> Keys:
    keys = kind.__struct_fields__
    for key in (key for key in table if key not in keys):
        if key in _Top.__struct_fields__:
            raise ValueError(f"{key}{where} belongs above the first question")
        near = difflib.get_close_matches(key, keys, 1) or keys
        raise ValueError(f"unknown key {key!r}{where}; did you mean {' or '.join(near)}?")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise ValueError(f"{error}{where}".replace("`$.", "`")) from None


def _question(number: str, table: dict[str, Any]) -> Question:
    where = f" in [questions.{number}]"
    if not number.isdecimal():
        raise ValueError(f"expected a question's number, such as [questions.1],{where}")
    q = _table(table, _Question, where)
    names = [*q.functions, *q.variables, *q.answers]
    if q.written and names:
        raise ValueError(f"a written question has no functions, variables or answers,{where}")
    if q.max_words and not q.written:
        raise ValueError(f"max_words is for a question with written = true,{where}")
    is_named = all(re.fullmatch(r"\w+(\.\w+)?", name) for name in q.functions)
    if (
        not (q.written or names)
        or not is_named
        or not all(map(str.isidentifier, [*q.variables, *q.answers]))
    ):
        raise ValueError(
            "expected functions, variables or answers, by their Python names, or written = "
            f"true,{where}"
        )
    if (q.forbidden or not q.loops) and not q.functions:
        raise ValueError(f"forbidden and loops are rules for functions, and there are none{where}")
    for name, form in q.answers.items():
        if name in _Top.__struct_fields__ + _Question.__struct_fields__:
            raise ValueError(f"{name} is among the answers{where}; move it further up")
        if form not in tuple(NUMERIC_FORMS) and not _are_choices(form):
            raise ValueError(
                f'{name}{where} must be "number", "fraction", "count" or choices like "abcd". '
                "For a value of any other kind use variables, and for words, written = true"
            )
    title = (
        q.title
        or ", ".join([*q.functions, *q.variables])
        or ("in words" if q.written else "concepts")
    )
    points = 0 if q.drop else q.points
    rules = q.may_change_arguments, q.forbidden, q.written, q.max_words, q.variables, q.loops
    return Question(int(number), title, points, q.seconds, q.functions, q.answers, q.drop, *rules)


def _rubric(question: Question, table: dict[str, Any]) -> list[RubricItem]:
    where = f" in [questions.{question.number}]"
    items = [_table(item, RubricItem, f" in the rubric{where}") for item in table.get("rubric", [])]
    if items and not question.written:
        raise ValueError(f"rubric is for a question with written = true,{where}")
    return checked_rubric(items, question.points, where)


def _are_choices(form: Any) -> bool:
    """Letters, and not the name of a type."""
    is_letters = isinstance(form, str) and re.fullmatch("[a-z]{2,}", form)
    return bool(is_letters) and len(set(form)) == len(form) and form not in _TYPES.split()
