"""What must be installed: on a student's machine, and in the grader's image."""

import ast
import importlib.metadata
import re
import sys

from svmkit.course import versions
from svmkit.course.files import GROUPS, imports_of
from svmkit.course.folders import bundled_course
from svmkit.grading.key import AnswerKey
from svmkit.model.spec import PYTHON, top

# Asking which package holds a module takes half a second, so the usual ones are listed.
_PACKAGES = {
    "matplotlib": "matplotlib>=3.8",
    "mpl_toolkits": "matplotlib>=3.8",
    "numpy": "numpy>=1.26",
    "pandas": "pandas>=2",
    "scipy": "scipy>=1.11",
    "sklearn": "scikit-learn>=1.4",
    "tqdm": "tqdm",
    "IPython": "jupyterlab",
}


def for_students(key: AnswerKey) -> list[str]:
    """Jupyter, pytest, and what the handout imports."""
    files = key.assignment.files
    trees = [files.tree(name) for name in [files.master, *key.public_files]]
    trees += map(ast.parse, key.provided.values())
    modules = _foreign(key, trees) | {"numpy", *key.spec.libraries}
    packages = {_PACKAGES.get(module) or _package(module) for module in modules}
    return sorted({"jupyterlab", "psutil", "pytest>=8", *packages} - {""})


def for_the_grader(key: AnswerKey) -> list[str]:
    """Beyond the permitted libraries: the assignment's own, and those that its checks import."""
    files = key.assignment.files
    trees = [
        files.tree(name)
        for name in files.paths
        if name != files.master and name not in key.provided
    ]
    modules = _foreign(key, trees) | set(key.spec.libraries)
    packages = ["scikit-learn"] if "sklearn" in modules else []
    others = filter(None, map(_package, sorted(modules - _PACKAGES.keys())))
    return packages + [f"{name}=={importlib.metadata.version(name)}" for name in others]


def pins(key: AnswerKey) -> str:
    """The versions that the grader installs, for pip's -c: the course's own, or the tested ones."""
    lines = (bundled_course() / "constraints.txt").read_text("utf-8").strip().split("\n")
    own = versions.requirements(key.assignment.settings.versions)
    pinned = {line.partition("==")[0].lower() for line in own + for_the_grader(key) if "==" in line}
    return "\n".join([*(line for line in lines if re.split("[= ]", line)[0] not in pinned), *own])


def graders_versions(key: AnswerKey) -> str:
    """The grader's Python and libraries, as the handout states them."""
    libraries = versions.wanted(key.assignment.settings)
    return ", ".join(["Python {}.{}".format(*PYTHON), *map(" ".join, libraries.items())])


def _foreign(key: AnswerKey, trees: list[ast.Module]) -> set[str]:
    own = {"", "data", "svmkit", *GROUPS, *map(top, key.assignment.files.paths)}
    modules = {top(module) for tree in trees for module in imports_of(tree)}
    return modules - own - sys.stdlib_module_names


def _package(module: str) -> str:
    return importlib.metadata.packages_distributions().get(module, [""])[0]
