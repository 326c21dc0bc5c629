"""Read assignment.toml."""

import difflib
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli

from svmkit.checks.spec import Question
from svmkit.errors import CourseError

VISIBILITIES = ("after_published", "after_due_date", "visible", "hidden")

# key -> (its types, its default; None if it is required)
_Keys = dict[str, tuple[tuple[type, ...], Any]]
_TOP: _Keys = {
    "title": ((str,), None),
    "seed": ((str, int), None),
    "show_hidden": ((str,), VISIBILITIES[0]),
    "data": ((list,), []),
    "waive": ((list,), []),
    "questions": ((dict,), None),
}
_QUESTION: _Keys = {
    "points": ((int, float), None),
    "title": ((str,), ""),
    "functions": ((list,), []),
    "answers": ((dict,), {}),
    "seconds": ((int, float), 2),
    "drop": ((bool,), False),
}


@dataclass
class Settings:
    title: str
    seed: str
    show_hidden: str
    data: list[str]
    waive: list[str]
    questions: list[Question]


def read_settings(path: Path) -> Settings:
    try:
        top = _table(tomli.loads(path.read_text("utf-8-sig")), _TOP, "")
        if top["show_hidden"] not in VISIBILITIES:
            raise ValueError(f"show_hidden must be one of {', '.join(VISIBILITIES)}")
        questions = [_question(number, table) for number, table in top["questions"].items()]
        names = [name for question in questions for name in question.names]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is in two questions")
        if not any(question.points for question in questions):
            raise ValueError("no question carries any points")
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from None
    questions.sort(key=lambda question: question.number)
    return Settings(**{**top, "seed": str(top["seed"]), "questions": questions})


def _table(table: Any, keys: _Keys, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"expected a table{where}")
    for key, value in table.items():
        if key not in keys and key in _TOP:
            raise ValueError(f"{key}{where} belongs above the first question")
        if key not in keys:
            near = difflib.get_close_matches(key, keys, 1) or list(keys)
            raise ValueError(f"unknown key {key!r}{where}; did you mean {' or '.join(near)}?")
        if type(value) not in keys[key][0]:
            kinds = " or ".join(kind.__name__ for kind in keys[key][0])
            raise ValueError(f"{key}{where} must be of type {kinds}, not {value!r}")
        if isinstance(value, list) and not all(isinstance(item, str) for item in value):
            raise ValueError(f"{key}{where} must be a list of names in quotes")
    values = {key: table.get(key, default) for key, (_, default) in keys.items()}
    if missing := [key for key, value in values.items() if value is None]:
        raise ValueError(f"the key {missing[0]!r} is missing{where}")
    return values


def _question(number: str, table: Any) -> Question:
    where = f" in [questions.{number}]"
    if not number.isdecimal():
        raise ValueError(f"expected a question's number, such as [questions.1],{where}")
    q = _table(table, _QUESTION, where)
    names = [*q["functions"], *q["answers"]]
    if not names or not all(name.isidentifier() for name in names):
        raise ValueError(f"expected functions or answers, by their Python names,{where}")
    for name, form in q["answers"].items():
        if name in _TOP | _QUESTION:
            raise ValueError(f"{name} is among the answers{where}; move it further up")
        if not re.fullmatch("[a-z]{2,}", str(form)):
            raise ValueError(f'{name}{where} must be "number", "fraction", "count" or like "abcd"')
    if not (0 <= q["points"] < math.inf and q["seconds"] > 0):
        raise ValueError(f"points and seconds cannot be negative{where}")
    title = q["title"] or ", ".join(q["functions"]) or "concepts"
    points = 0 if q["drop"] else q["points"]
    return Question(
        int(number), title, points, q["seconds"], q["functions"], q["answers"], q["drop"]
    )
