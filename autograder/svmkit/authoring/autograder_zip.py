"""The files of autograder.zip: what `otter generate` packs, with our own set-up and runner."""

import json
import tempfile
import zipfile
from pathlib import Path

from otter.generate import main as otter_generate
from otter.utils import chdir

from svmkit.course.folders import ENGINE, bundled_course
from svmkit.grading.key import AnswerKey
from svmkit.grading.looks import PYTHON
from svmkit.grading.prepare import as_json, cache_name, engine_files
from svmkit.model.storage import write_whole
from svmkit.views.pages import render

FOLDER = ".svmkit-grader"  # hidden, so that a student's own folder never has its name


def autograder_files(key: AnswerKey) -> dict[str, str | bytes]:
    python = "{}.{}".format(*PYTHON)
    sources = key.assignment.files.everything(key.assignment.settings.data)
    inputs: dict[str, str | bytes] = {
        **{f"{FOLDER}/svmkit/{p.relative_to(ENGINE)}": p.read_bytes() for p in engine_files()},
        **{f"{FOLDER}/course/{name}": path.read_bytes() for name, path in sources.items()},
        f"{FOLDER}/course/{cache_name(key.assignment)}.json": as_json(key),
        "tests/unused.py": '"""Otter wants this folder. The checks are in files/."""\n',
        "otter_config.json": json.dumps(
            {"plugins": ["svmkit.otter_plugin.Plugin"], "logo": False, "print_summary": False}
        ),
    }
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, data in inputs.items():
            write_whole(Path(name), data)
        otter_generate(
            files=[str(p) for p in Path(FOLDER).rglob("*") if p.is_file()], python_version=python
        )
        with zipfile.ZipFile("autograder.zip") as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
    constraints = (bundled_course() / "constraints.txt").read_text("utf-8")
    return {
        **files,
        "setup.sh": render(
            "setup.sh", constraints=constraints.strip(), folder=FOLDER, python=python
        ),
        "run_autograder": render("run_autograder", spec=key.spec),
        "run_otter.py": render("run_otter.py", folder=FOLDER),
    }
