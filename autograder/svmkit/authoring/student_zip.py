"""The files of student.zip."""

import dataclasses
import json
import zipfile
from pathlib import Path

from svmkit.authoring.archive import zipped
from svmkit.authoring.notebook import student_notebook, student_script
from svmkit.authoring.requirements import for_students
from svmkit.course.files import handout_data, module_of
from svmkit.course.folders import ENGINE
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import CourseError
from svmkit.views.pages import render

_SHIPPED = (
    "model/*.py",
    "upload/**/*.py",
    "checks/*.py",
    "worker/**/*.py",
    "sandbox/*.py",
    "feedback/*.py",
    "views/__init__.py",
    "views/text.py",
    "local/*.py",
)


def student_files(key: AnswerKey) -> dict[str, str | bytes]:
    spec, files, name = key.spec, key.assignment.files, key.assignment.name
    public = {check.id for check in key.assignment.public}
    subjects = {check: name for check, name in spec.subjects.items() if check in public}
    facts = {
        "spec": dataclasses.asdict(dataclasses.replace(spec, subjects=subjects)),
        "provided": key.provided,
        "checks": {module_of(file): file for file in key.public_files},
    }
    checks = key.public_files
    notebook = student_notebook(key)
    for_checks = files.named_in("\n".join(map(files.text, checks)))
    return {
        **files.named_in("\n".join([notebook, *key.provided.values()])),
        **{f"tests/kit/{file}": data for file, data in for_checks.items()},
        f"{name}.ipynb": notebook,
        f"{name}.py": student_script(key),
        "README.md": render("student_readme.md", spec=spec),
        "requirements.txt": "".join(f"{line}\n" for line in for_students(key)),
        **key.provided,
        **_data(key),
        **{
            f"tests/q{q.number}.py": render("otter_test.py", number=q.number)
            for q in spec.questions
            if not q.written
        },
        "tests/kit/assignment.json": json.dumps(facts, separators=(",", ":")) + "\n",
        "tests/kit/test_public.py": render("test_public.py"),
        **{f"tests/kit/{file}": files.text(file) for file in checks},
        "tests/kit/svmkit.py": render("svmkit.py"),
        "tests/kit/svmkit.zip": _engine(),
    }


def _engine() -> bytes:
    """Not compressed, so that it is the same under every version of zlib."""
    paths = [path for pattern in _SHIPPED for path in ENGINE.glob(pattern)]
    files = {path.relative_to(ENGINE).as_posix(): path.read_bytes() for path in paths}
    return zipped(files, zipfile.ZIP_STORED)


def _data(key: AnswerKey) -> dict[str, bytes]:
    datasets: Path = key.assignment.folder.parents[1] / "datasets"
    names = handout_data(key.assignment.settings.data)
    for name in names:
        if not (datasets / name).is_file():
            raise CourseError(
                f"{key.assignment.folder / 'assignment.toml'}: {datasets / name} is missing."
            )
    files = {f"data/{name}": (datasets / name).read_bytes() for name in names}
    return files | ({"data/__init__.py": b""} if files else {})
