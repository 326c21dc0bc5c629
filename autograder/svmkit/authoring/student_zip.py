"""The files of student.zip."""

import dataclasses
import json
import re
import zipfile

from svmkit.authoring.archive import zipped
from svmkit.authoring.notebook import student_notebook, student_script
from svmkit.authoring.requirements import for_students, graders_versions
from svmkit.course.files import module_of
from svmkit.course.fingerprints import engine_files
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import CourseError
from svmkit.views.pages import render

_MARKER = re.compile(rb"BEGIN SOLUTION|BEGIN HIDDEN|# SOLUTION\b")
_SHIPPED = (
    "model/*.py",
    "upload/**/*.py",
    "checks/*.py",
    "worker/**/*.py",
    *(f"sandbox/{name}.py" for name in ("__init__", "clock", "launcher", "session")),
    "feedback/*.py",
    "views/__init__.py",
    "views/text.py",
    "local/*.py",
)


def student_files(key: AnswerKey) -> dict[str, str | bytes]:
    """The handout, by each file's path in the student's folder."""
    spec, files, name = key.spec, key.assignment.files, key.assignment.name
    public = {check.id for check in key.assignment.public}
    subjects = {check: name for check, name in spec.subjects.items() if check in public}
    named = "".join(key.public_sources.values())
    unseen = {e.mistake for e in key.assignment.entries if e.targets and e.mistake not in named}
    hints = {mistake: hint for mistake, hint in spec.hints.items() if mistake not in unseen}
    facts = {
        "spec": dataclasses.asdict(
            dataclasses.replace(spec, subjects=subjects, hints=hints, secrets={})
        ),
        "provided": key.provided,
        "checks": {module_of(file): file for file in key.public_files},
    }
    checks = key.public_files
    notebook = student_notebook(key)
    for_checks = files.named_in("\n".join(map(files.text, checks)))
    handout: dict[str, str | bytes] = {
        **{file: path.read_bytes() for file, path in files.named_in(notebook).items()},
        **{f"tests/kit/{file}": path.read_bytes() for file, path in for_checks.items()},
        f"{name}.ipynb": notebook,
        f"{name}.py": student_script(key),
        "README.md": render("student_readme.md", spec=spec, versions=graders_versions(key)),
        "requirements.txt": "".join(f"{line}\n" for line in for_students(key)),
        **key.handout_files,
        **{
            f"tests/q{q.number}.py": render("otter_test.py", number=q.number)
            for q in spec.questions
            if not q.written
        },
        "tests/kit/assignment.json": json.dumps(facts, separators=(",", ":")) + "\n",
        "tests/kit/test_public.py": render("test_public.py"),
        **{f"tests/kit/{file}": files.text(file) for file in checks},
        "tests/kit/svmkit.py": render("svmkit.py"),
    }
    for file, data in handout.items():
        if _MARKER.search(data.encode() if isinstance(data, str) else data):
            raise CourseError(
                f"{key.assignment.folder}: students would get {file} as it is, and it has a "
                "solution marker. Only the master's are carried out, so move that code there."
            )
    engine = zipped(engine_files(*_SHIPPED), zipfile.ZIP_STORED)  # the same under any zlib
    return handout | {"tests/kit/svmkit.zip": engine}
