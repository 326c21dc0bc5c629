"""The files of student.zip."""

import dataclasses
import json
import zipfile
from pathlib import Path

import nbformat

from svmkit.build.archive import zipped
from svmkit.build.notebook import otter_requirement, student_notebook, student_script
from svmkit.course.assignment import Assignment
from svmkit.course.folders import ENGINE
from svmkit.errors import CourseError
from svmkit.pages import render

_SHIPPED = ("local.py", "checks/*.py", "loader/*.py")


def student_files(assignment: Assignment) -> dict[str, str | bytes]:
    spec, files, name = assignment.spec, assignment.files, assignment.name
    facts = {"spec": dataclasses.asdict(spec), "provided": assignment.provided}
    checks = ["public_checks.py", *files.for_students("public_checks.py")]
    return {
        f"{name}.ipynb": nbformat.writes(student_notebook(assignment)) + "\n",
        f"{name}.py": student_script(assignment),
        "README.md": render("student_readme.md", spec=spec),
        "requirements.txt": render("student_requirements.txt", otter=otter_requirement()),
        **{file: files.text(file) for file in files.for_students(files.master)},
        **_data(assignment),
        **{
            f"tests/q{q.number}.py": render("otter_test.py", number=q.number)
            for q in spec.questions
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


def _data(assignment: Assignment) -> dict[str, bytes]:
    datasets: Path = assignment.folder.parents[1] / "datasets"
    names = (
        ["loaders.py", "README.md", *assignment.settings.data] if assignment.settings.data else []
    )
    for name in names:
        if not (datasets / name).is_file():
            raise CourseError(
                f"{assignment.folder / 'assignment.toml'}: {datasets / name} is missing."
            )
    files = {f"data/{name}": (datasets / name).read_bytes() for name in names}
    return files | ({"data/__init__.py": b""} if files else {})
