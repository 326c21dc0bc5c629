"""The part of a handout that holds its checks."""

import functools
import importlib
import json
from dataclasses import dataclass
from pathlib import Path

from svmkit.checks.check import Check
from svmkit.checks.public import public_checks
from svmkit.model.spec import Spec

FOLDER = Path(__file__).absolute().parents[2]  # the one that holds svmkit.zip


@dataclass(frozen=True)
class Kit:
    spec: Spec
    checks: list[Check]
    provided: dict[str, str]


@functools.cache
def kit() -> Kit:
    data = json.loads((FOLDER / "assignment.json").read_bytes())
    spec = Spec.from_json(data["spec"])
    checks = public_checks(importlib.import_module("public_checks"), spec)
    return Kit(spec, checks, data["provided"])
