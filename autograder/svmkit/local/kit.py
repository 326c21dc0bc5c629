"""The part of a handout that holds its checks."""

import functools
import importlib
import json
from dataclasses import dataclass
from pathlib import Path

from svmkit.checks.check import Check
from svmkit.checks.collect import is_public, public_checks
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
    sources = {
        module: (FOLDER / file).read_text("utf-8-sig") for module, file in data["checks"].items()
    }
    checks = public_checks(map(importlib.import_module, filter(is_public, sources)), spec)
    return Kit(spec, checks, data["provided"], sources)
