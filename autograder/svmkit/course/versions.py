"""The versions of Python and of the libraries that work is graded on.

Those of the libraries are the ones that svmkit itself requires, in pyproject.toml, unless
assignment.toml gives others. Old idioms fail on a new library, and the reverse seldom does.
"""

import importlib.metadata
import sys

from packaging.requirements import Requirement
from packaging.version import Version

from svmkit.course.settings import VERSIONED, Settings
from svmkit.model.spec import PYTHON


def wanted(settings: Settings, python: tuple[int, int] = PYTHON) -> dict[str, str]:
    """Each library's version on this Python, as in {"numpy": "2.1"}."""
    environment, found = {"python_version": "{}.{}".format(*python), "extra": ""}, {}
    for required in map(Requirement, importlib.metadata.requires("svmkit") or []):
        if required.name in VERSIONED and (
            not required.marker or required.marker.evaluate(environment)
        ):
            found[required.name] = str(required.specifier).strip("=.*")
    return {name: (found | settings.versions)[name] for name in VERSIONED}


def requirements(versions: dict[str, str]) -> list[str]:
    """The same, as pip takes them."""
    return [f"{name}=={version}.*" for name, version in versions.items()]


def too_new(settings: Settings) -> str:
    """What to say if newer libraries are installed than work is to be graded on, or ""."""
    versions = wanted(settings, sys.version_info[:2])
    installed = {name: importlib.metadata.version(name) for name in VERSIONED}
    newer = [
        n for n in VERSIONED if Version(installed[n]).release[:2] > Version(versions[n]).release
    ]
    if not newer:
        return ""
    return (
        f"{' and '.join(f'{name} {installed[name]}' for name in newer)} can fail code that passes "
        "on the handout's versions. Run: pip install "
        + " ".join(f'"{line}"' for line in requirements(versions))
        + ". Or, to grade on newer ones, set `versions` in assignment.toml."
    )
