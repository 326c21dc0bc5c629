"""Recognise a mistake by what the function returns.

`Spec.responses` holds, for each function, the public calls on which all correct solutions agree
("requests"), what they return ("right"), and what each known mistake returns ("wrong"). A response
of a method is to all the calls of one check.
"""

import json
import re
from typing import Any

from svmkit.checks.responses import alike, response, sketch
from svmkit.model.outcome import RAISED, Runner
from svmkit.model.plain import has_handles
from svmkit.model.request import READ, Request
from svmkit.model.spec import Spec
from svmkit.model.storage import digest


def diagnose(name: str, runner: Runner, spec: Spec, or_in_part: bool = False) -> str:
    """The id of the one known mistake that `name` behaves like, or ""."""
    responses = spec.responses.get(name)
    if not responses:
        return ""
    seen, problems = [], []
    for requests in responses["requests"]:
        got, problem = response(name, requests, runner, responses["labels"])
        if problem not in ("", RAISED):
            return ""
        seen.append(got)
        problems.append(problem)
    found = {mistake for mistake, wrong in responses["wrong"] if alike(seen, wrong)}
    if not found and 3 * problems.count(RAISED) <= len(seen):
        # Another form of a mistake may also crash on an edge case where the stored form is right.
        rows = zip(problems, seen, responses["right"], strict=True)
        mended = [right if problem else got for problem, got, right in rows]
        found = {mistake for mistake, wrong in responses["wrong"] if alike(mended, wrong)}
    if not found and or_in_part:
        found = _among_others(seen, responses)
    return found.pop() if len(found) == 1 else ""


def _among_others(seen: list[Any], responses: dict[str, Any]) -> set[str]:
    """The mistakes whose own wrong numbers are there, beside those of some second mistake."""
    evidence: dict[str, int] = {}
    for mistake, wrong in responses["wrong"]:
        rows = (_parts(*row) for row in zip(responses["right"], wrong, seen, strict=True))
        own = [(bad, got) for row in rows for right, bad, got in row if not alike(bad, right)]
        shared = [bad for bad, got in own if alike(got, bad)]
        telling = {str(bad) for bad in shared if _has_a_fraction(bad)}  # which luck does not give
        if len(telling) >= 2 and len(shared) >= 0.75 * len(own):
            evidence[mistake] = max(len(shared), evidence.get(mistake, 0))
    return {mistake for mistake, count in evidence.items() if count == max(evidence.values())}


def _parts(*results: Any) -> list[tuple[Any, ...]]:
    """Results side by side, part by part if all are tuples of one length."""
    lengths = {len(result) if isinstance(result, list) else 0 for result in results}
    is_tuple = len(lengths) == 1 and lengths != {0} and any(isinstance(p, list) for p in results[0])
    return list(zip(*results, strict=True)) if is_tuple else [results]


def _has_a_fraction(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_a_fraction, value))
    return isinstance(value, float) and not round(value, 4).is_integer()


def known_mistake(name: str, runner: Runner, spec: Spec) -> str:
    """The id of the one known mistake that gives a variable the value that it has, or ""."""
    wrong = spec.secrets.get(name, {}).get("wrong")
    seen = value_digest(name, runner) if wrong else ""
    found = {mistake for mistake, its in wrong or () if its == seen}
    return found.pop() if len(found) == 1 else ""


def value_digest(name: str, runner: Runner) -> str:
    """The same for the same plain value, to six digits. "" for an object, or for no value."""
    outcome = runner.call(Request(name, task=READ))
    if outcome.problem or has_handles(outcome.value):
        return ""
    text = re.sub(
        r"-?\d+\.\d+(e.\d+)?", lambda n: f"{float(n[0]):.6g}", json.dumps(sketch(outcome.value))
    )
    return digest(text)
