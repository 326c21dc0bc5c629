"""What must be installed: on a student's machine, and in the grader's image."""

import ast
import importlib.metadata
import re
import sys

from svmkit.course.files import GROUPS, imports_of
from svmkit.course.folders import bundled_course
from svmkit.grading.key import AnswerKey
from svmkit.model.spec import top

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
    trees = [files.tree(name) for name in [files.master, *key.provided, *key.public_files]]
    loaders = key.assignment.folder.parents[1] / "datasets/loaders.py"
    if key.assignment.settings.data and loaders.is_file():
        trees.append(ast.parse(loaders.read_bytes()))
    modules = _foreign(key, trees) | {"numpy", *key.spec.libraries}
    packages = {_PACKAGES.get(module) or _package(module) for module in modules}
    return sorted({"jupyterlab", "pytest>=8", *packages} - {""})


def for_the_grader(key: AnswerKey) -> list[str]:
    """Beyond the permitted libraries: the assignment's own, and those that its checks import."""
    files = key.assignment.files
    trees = [
        files.tree(name)
        for name in files.paths
        if name != files.master and name not in key.provided
    ]
    modules = _foreign(key, trees) | set(key.spec.libraries)
    packages = ["scikit-learn"] * ("sklearn" in modules)
    others = filter(None, map(_package, sorted(modules - _PACKAGES.keys())))
    return packages + [f"{name}=={importlib.metadata.version(name)}" for name in others]


def pins(packages: list[str]) -> str:
    """The tested versions, for pip's -c, but for those that `packages` pin themselves."""
    lines = (bundled_course() / "constraints.txt").read_text("utf-8").strip().split("\n")
    own = {package.partition("==")[0].lower() for package in packages if "==" in package}
    return "\n".join(line for line in lines if re.split("[= ]", line)[0] not in own)


def _foreign(key: AnswerKey, trees: list[ast.Module]) -> set[str]:
    own = {"", "data", "svmkit", *GROUPS, *map(top, key.assignment.files.paths)}
    modules = {top(module) for tree in trees for module in imports_of(tree)}
    return modules - own - sys.stdlib_module_names


def _package(module: str) -> str:
    return importlib.metadata.packages_distributions().get(module, [""])[0]
