"""`svmkit init`."""

import re
import secrets
import shutil
from pathlib import Path

from svmkit.course.folders import bundled_course
from svmkit.model.errors import CourseError


def copy_course(target: Path) -> None:
    """Copy the bundled course, with a fresh secret seed in each assignment."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise CourseError(f"{target} already exists and is not an empty folder.")
    target.mkdir(parents=True, exist_ok=True)
    target.chmod(0o700)  # it holds the solutions and the seeds
    for part in ("solutions", "datasets"):
        ignore = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(
            bundled_course() / part, target / part, ignore=ignore, copy_function=shutil.copyfile
        )
    for settings in target.glob("solutions/*/assignment.toml"):
        seed = f'seed = "{secrets.token_hex(16)}"'
        text = re.sub(r'(?m)^seed = ".*"', seed, settings.read_text("utf-8"))
        settings.write_text(text, "utf-8")
