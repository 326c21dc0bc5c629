"""Run a command in Docker or Podman, on a system where svmkit cannot confine student code."""

import csv
import importlib.metadata
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePath, PurePosixPath

import click

from svmkit.authoring.requirements import for_the_grader, pins
from svmkit.course.fingerprints import engine_files
from svmkit.course.folders import HOST_PATHS, is_bundled
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError
from svmkit.model.spec import PYTHON
from svmkit.model.storage import digest, write_whole
from svmkit.views.pages import render

ENGINES = ("docker", "podman")
CACHE = "svmkit-cache"  # the volume that keeps the expected values from run to run
_FOR_AUTHORS = ("jupytext", "merge3", "nbformat", "otter-grader")  # which grading does not import


def run(assignment: Path, arguments: Sequence[str | Path], out: Path | None = None) -> int:
    """Of the paths among `arguments`, only `out` can be written to. Returns the exit status."""
    engine = _running_engine()
    image = _image(engine, assignment)
    course = assignment.parents[1]
    paths = [
        *([] if is_bundled(assignment) else [course]),
        *(argument for argument in arguments if isinstance(argument, Path)),
    ]
    shown = {inside(path.resolve()): str(path) for path in paths}
    command = [engine, "run", "--rm", "--init", "--network", "none"]
    if all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        command.append("-it")
    for path in sorted({path.resolve() for path in paths}):
        if not (out and out.resolve() in path.parents):
            is_writable = bool(out and out.resolve() == path)
            command += ["--mount", _mount(path, inside(path), is_writable)]
    if is_bundled(assignment):  # where a wheel has it
        for part in ("solutions", "datasets"):
            command += ["--mount", _mount(course / part, f"/opt/engine/svmkit/bundled/{part}")]
    command += [
        "--mount",
        f"type=volume,source={CACHE},target=/cache",
        "--env",
        "XDG_CACHE_HOME=/cache",
    ]
    command += ["--workdir", "/" if is_bundled(assignment) else inside(course.resolve())]
    command += ["--env", f"{HOST_PATHS}={json.dumps(shown)}", image, "python", "-I", "-m", "svmkit"]
    command += [inside(a.resolve()) if isinstance(a, Path) else a for a in arguments]
    if out is None or out.exists():
        return subprocess.call(command)
    out.mkdir(0o700, parents=True)
    status = subprocess.call(command)
    if not any(out.iterdir()):
        out.rmdir()
    return status


def inside(path: PurePath) -> str:
    """Where a path is mounted. What is inside another stays so."""
    drive = re.findall(r"[^\\/:]+", path.drive)
    return str(PurePosixPath("/host", *drive, *path.parts[1:]))


def _mount(path: Path, target: str, is_writable: bool = False) -> str:
    fields = ["type=bind", f"source={path}", f"target={target}"]
    text = io.StringIO()  # the engines read this as CSV, so a name may have a comma
    csv.writer(text, lineterminator="").writerow(fields if is_writable else [*fields, "readonly"])
    return text.getvalue()


def _succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def _running_engine() -> str:
    installed = list(filter(None, map(shutil.which, ENGINES)))
    for engine in installed:
        if _succeeds(engine, "info"):
            return engine
    if installed:
        raise CourseError(
            f"{Path(installed[0]).stem} is installed, but does not answer. Start Docker Desktop, "
            "or run `podman machine start`, and try again."
        )
    raise CourseError(
        "On this system, student code is graded in a container. Install Docker Desktop "
        "(docker.com) or Podman (podman.io), start it, and run this again. Or grade on Gradescope."
    )


def _image(engine: str, assignment: Path) -> str:
    """The name of an image with svmkit and the assignment's libraries, which is built once."""
    code = engine_files("**/*.py", "templates/*.jinja")
    files = _dockerfile(assignment) | {f"svmkit/{name}": data for name, data in code.items()}
    image = f"svmkit:{digest(files)[:12]}"
    if not _succeeds(engine, "image", "inspect", image):
        click.echo(f"Building the image {image}. This takes a few minutes, once.", err=True)
        with tempfile.TemporaryDirectory() as folder:
            for name, data in files.items():
                write_whole(Path(folder, name), data)
            done = subprocess.run([engine, "build", "--tag", image, folder], capture_output=True)
        if done.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace")[-600:]
            raise CourseError(f"The image could not be built. Is there a network? It ends: {said}")
    return image


def _dockerfile(assignment: Path) -> dict[str, str]:
    """What the image's packages are installed by."""
    required = [r for r in importlib.metadata.requires("svmkit") or [] if "extra ==" not in r]
    packages = {re.split(r"[^\w-]", line)[0] for line in required} - {*_FOR_AUTHORS}
    key = open_key(assignment)
    python, packages = "{}.{}".format(*PYTHON), packages.union(for_the_grader(key))
    return {
        "Dockerfile": render("Dockerfile", python=python, packages=sorted(packages)),
        "constraints.txt": pins(key),
    }
