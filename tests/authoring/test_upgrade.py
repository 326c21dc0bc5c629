"""A course takes a newer release's changes, and loses none of its own."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, edit, svmkit, write

from svmkit.authoring import init, upgrade_command
from svmkit.authoring.merge import merged
from svmkit.authoring.release import course_files
from svmkit.course.folders import BASE
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError

EXAMPLE = {path.name: path.read_bytes() for path in (ROOT / "docs/example/stats1").glob("*.*")}
MASTER, SETTINGS = "solutions/stats1/stats1.py", "solutions/stats1/assignment.toml"
MISTAKES, TABLE = "solutions/stats1/mistakes.py", "datasets/table.bin"


@pytest.fixture
def release(monkeypatch):
    """The installed release's files, which a test changes."""
    files = {f"solutions/stats1/{name}": data for name, data in EXAMPLE.items()} | {TABLE: b"\0a"}
    for module in (init, upgrade_command):
        monkeypatch.setattr(module, "released_files", lambda: dict(files))
    return files


@pytest.fixture
def course(release, tmp_path):
    init.copy_course(tmp_path / "course")
    return tmp_path / "course"


def change(release, name, old, new):
    assert old.encode() in release[name]
    release[name] = release[name].replace(old.encode(), new.encode())


def upgrade(course, is_dry=False):
    return upgrade_command.upgrade(course, is_dry, with_diff=is_dry, asks=False)


def seed(course, name="stats1"):
    return re.search('seed = "(.*)"', (course / f"solutions/{name}/assignment.toml").read_text())[1]


def test_fixes_and_new_assignments_arrive_beside_the_seed_points_and_edits(course, release, capsys):
    edit(course / SETTINGS, "points = 4", "points = 40")
    edit(course / MASTER, "# Centre and spread", "# Week 2")
    (course / MISTAKES).unlink()
    before, own_seed = course_files(course), seed(course)
    change(release, SETTINGS, 'functions = ["mean"]', 'functions = ["mean"]\nseconds = 3')
    change(release, MASTER, "The sample variance is", "The variance is")
    change(release, MISTAKES, "a little", "slightly")
    for name, data in EXAMPLE.items():
        release[f"solutions/new/{name}".replace("stats1", "new")] = data.replace(b"stats1", b"new")

    assert upgrade(course, is_dry=True) == 0
    shown = capsys.readouterr().out
    assert "+# The variance is" in shown
    assert own_seed not in shown
    assert course_files(course) == before

    assert upgrade(course) == 0
    first = open_key(course / "solutions/stats1").spec.questions[0]
    assert (first.points, first.seconds, seed(course)) == (40, 3, own_seed)
    assert re.search("(?s)# Week 2.*The variance is", (course / MASTER).read_text())
    assert not (course / MISTAKES).exists()
    assert re.fullmatch("[0-9a-f]{32}", seed(course, "new"))
    upgrade(course)
    assert "up to date" in capsys.readouterr().out

    upgrade_command.undo(course)
    assert course_files(course) == before
    assert not (course / "solutions/new").exists()


def test_a_conflict_is_left_for_the_instructor_and_stops_grading(course, release):
    edit(course / MASTER, "The sample variance is", "Our variance is")
    write(course, {TABLE: b"\0ours"})
    change(release, MASTER, "The sample variance is", "The variance is")
    release[TABLE] = b"\0new"
    assert upgrade(course) == 1
    assert re.search(
        "(?s)<<<<<<<.*Our variance.*=====.*The variance", (course / MASTER).read_text()
    )
    assert [(course / name).read_bytes() for name in (TABLE, f"{TABLE}.new")] == [
        b"\0ours",
        b"\0new",
    ]
    with pytest.raises(CourseError, match="stats1.py, line"):
        open_key(course / "solutions/stats1")
    with pytest.raises(CourseError, match="still has a conflict"):
        upgrade(course)


def test_undo_keeps_a_later_edit(course, release):
    change(release, MASTER, "The sample variance is", "The variance is")
    upgrade(course)
    edit(course / MASTER, "# Centre and spread", "# Week 2")
    upgrade_command.undo(course)
    [kept] = course.glob(f".svmkit/edited/*/{MASTER}")
    assert "# Week 2" in kept.read_text()
    assert (course / MASTER).read_bytes() == EXAMPLE["stats1.py"]


def test_an_own_assignment_is_not_mixed_with_a_new_one_of_its_name(course, release):
    init.new_assignment(course, "hw9")
    before = course_files(course)
    release["solutions/hw9/figures.py"] = b"pass"
    assert (upgrade(course), upgrade(course), course_files(course)) == (1, 1, before)


def test_a_course_without_a_base_is_only_told_what_differs(course, release, capsys):
    (course / BASE).unlink()
    before = course_files(course)
    change(release, MASTER, "The sample variance is", "The variance is")
    assert (upgrade(course), course_files(course)) == (0, before)
    assert re.findall(r"(\S+): differs", capsys.readouterr().out) == [MASTER]


@given(st.sets(st.integers(0, 9)), st.sets(st.integers(0, 9)), st.sampled_from(["\n", "\r\n"]))
def test_edits_of_different_settings_always_merge(yours, theirs, ending):
    def text(changed, ending="\n"):
        return "".join(f"key{n} = {int(n in changed)}{ending}" for n in range(10)).encode()

    result = merged("a.toml", text(()), text(yours, ending), text(theirs))
    assert result == (text(yours | theirs, ending), False)


def test_a_new_assignment_works_as_it_comes(course):
    assert svmkit("new", "week3", cwd=course).returncode == 0
    assert svmkit("build", "week3", cwd=course).stderr == ""
    assert (
        "Score: 10 of 10"
        in svmkit("grade", "week3", "build/week3/week3-solved.ipynb", cwd=course).stdout
    )
    for name in ("week3", "Week3", "numpy", "hw 5", "../a", "class"):
        with pytest.raises(CourseError):
            init.new_assignment(course, name)
