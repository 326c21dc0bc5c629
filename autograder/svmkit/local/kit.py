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
    """What tests/kit holds."""

    spec: Spec
    checks: list[Check]
    provided: dict[str, str]
    sources: dict[str, str]  # of the checks and their modules

    def handout_files(self) -> dict[str, bytes]:
        """The modules and the data beside which a program runs, as far as they are still there."""
        paths = {name: FOLDER.parents[1] / name for name in self.spec.data_files}
        data = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
        return data | {name: text.encode() for name, text in self.provided.items()}


@functools.cache
def kit() -> Kit:
    """The kit that this module was imported from."""
    data = json.loads((FOLDER / "assignment.json").read_bytes())
    spec = Spec.from_json(data["spec"])
    sources = {
        module: (FOLDER / file).read_text("utf-8-sig") for module, file in data["checks"].items()
    }
    checks = public_checks(map(importlib.import_module, filter(is_public, sources)), spec)
    return Kit(spec, checks, data["provided"], sources)
