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
    sources: dict[str, str]  # of the checks and their modules


@functools.cache
def kit() -> Kit:
    data = json.loads((FOLDER / "assignment.json").read_bytes())
    spec = Spec.from_json(data["spec"])
    checks = public_checks(importlib.import_module("public_checks"), spec)
    sources = {path.stem: path.read_text("utf-8-sig") for path in FOLDER.glob("*.py")}
    del sources["svmkit"]
    return Kit(spec, checks, data["provided"], sources)
