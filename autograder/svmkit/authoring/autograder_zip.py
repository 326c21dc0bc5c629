"""The files of autograder.zip: what `otter generate` packs, with our own set-up and runner."""

import importlib.metadata
import json
import tempfile
import zipfile
from pathlib import Path

from svmkit.authoring.requirements import for_the_grader, pins
from svmkit.course.fingerprints import engine_files
from svmkit.grading.key import AnswerKey
from svmkit.grading.prepare import as_json, cache_name, large_files
from svmkit.model.spec import PYTHON
from svmkit.model.storage import digest, recalled, remember, write_whole
from svmkit.views.pages import render

FOLDER = ".svmkit-grader"  # hidden, so that a student's own folder never has its name

_FOR_OTTER = {
    "tests/unused.py": '"""Otter wants this folder. The checks are in files/."""\n',
    "otter_config.json": json.dumps(
        {"plugins": ["svmkit.otter_plugin.Plugin"], "logo": False, "print_summary": False}
    ),
}


def autograder_files(key: AnswerKey) -> dict[str, str | bytes]:
    """The contents of autograder.zip, by path."""
    python, assignment = "{}.{}".format(*PYTHON), key.assignment
    course = assignment.files.everything(assignment.settings.data)
    ours: dict[str, str | bytes] = {
        **{f"svmkit/{name}": data for name, data in engine_files("**/*.py").items()},
        **{f"course/{name}": path.read_bytes() for name, path in course.items()},
        f"course/{cache_name(assignment)}.json": as_json(key),
        **{
            f"course/{n}": (key.cache / n).read_bytes()
            for n in large_files(key.known, key.spec.secrets)
        },
    }
    packages = for_the_grader(key)
    facts = {"folder": FOLDER, "python": python, "spec": key.spec, "packages": packages}
    return {
        **_otters_files(python),
        **{f"files/{FOLDER}/{name}": data for name, data in ours.items()},
        "setup.sh": render("setup.sh", constraints=pins(key), **facts),
        "run_autograder": render("run_autograder", **facts),
        "run_otter.py": render("run_otter.py", **facts),
    }


def _otters_files(python: str) -> dict[str, str]:
    """They are the same for every assignment, and Otter takes a second to import."""
    name = f"otter-{digest(python, _FOR_OTTER, importlib.metadata.version('otter-grader'))}"
    if known := recalled(name):
        return known
    from otter.generate import main as otter_generate
    from otter.utils import chdir

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for file, text in _FOR_OTTER.items():
            write_whole(Path(file), text)
        otter_generate(python_version=python)
        with zipfile.ZipFile("autograder.zip") as archive:
            return remember(
                name, {file: archive.read(file).decode() for file in archive.namelist()}
            )
