"""Which course a command uses, and who can read it."""

import stat
import zipfile

import pytest
from support import RIGHT, ROOT, edit, example_course, svmkit, write

from svmkit.course.folders import PUBLISHED_SEED
from svmkit.course.settings import read_settings


@pytest.mark.parametrize("args", [["build", "hw1"], ["grade-class", "hw1", "class"]])
def test_one_folder_above_the_course_nothing_is_built_or_graded(tmp_path, args):
    example_course(tmp_path / "course")
    write(tmp_path, {"class/a.py": ""})
    done = svmkit(*args, cwd=tmp_path)
    assert done.returncode == 2
    assert "svmkit init" in done.stderr and "--bundled" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class", "course"]


def test_commands_name_their_course_and_a_zip_names_the_published_seed(tmp_path):
    folder = example_course(tmp_path)
    edit(folder / "assignment.toml", "change this to a secret", PUBLISHED_SEED)
    write(tmp_path, {"a.py": RIGHT})
    built = svmkit("build", cwd=tmp_path).stdout
    assert f"Course: {tmp_path}\n" in built and "has the published seed" in built
    assert (
        "PUBLISHED_SEED.txt" in zipfile.ZipFile(tmp_path / "build/stats1/autograder.zip").namelist()
    )
    assert (
        svmkit("grade", "stats1", "a.py", cwd=folder.parents[1]).stderr == f"Course: {tmp_path}\n"
    )


def test_every_bundled_assignment_has_the_seed_that_is_called_published():
    seeds = {read_settings(path).seed for path in ROOT.glob("solutions/*/assignment.toml")}
    assert seeds == {PUBLISHED_SEED}


def test_a_course_is_private_also_in_a_folder_that_was_there(tmp_path):
    (tmp_path / "course").mkdir(0o755)
    assert svmkit("init", tmp_path / "course").returncode == 0
    assert stat.S_IMODE((tmp_path / "course").stat().st_mode) == 0o700
