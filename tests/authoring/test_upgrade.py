"""A course takes a newer release's changes, and loses none of its own."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, edit, svmkit, write

from svmkit.authoring import earlier, init, journal, upgrade_command
from svmkit.authoring import upgrade as planning
from svmkit.authoring.merge import merged
from svmkit.authoring.release import course_files
from svmkit.course.folders import BASE
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError

FOLDER = ROOT / "docs/example/stats1"
EXAMPLE = {p.relative_to(FOLDER).as_posix(): p.read_bytes() for p in FOLDER.rglob("*.*")}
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
    assert [(course / name).read_bytes() for name in (TABLE, f"new-release/{TABLE}")] == [
        b"\0ours",
        b"\0new",
    ]
    with pytest.raises(CourseError, match="stats1.py, line .* has left a conflict"):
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
    assert (upgrade(course), upgrade(course), course_files(course)) == (1, 0, before)


@pytest.fixture
def old_course(course, release, monkeypatch):
    """It has no base, and the release has changed since it was made."""
    (course / BASE).unlink()
    known = {part: earlier.digest_of(own) for part, own in earlier.parts(release).items()}
    monkeypatch.setattr(planning, "releases", lambda: [known])
    change(release, MASTER, "The sample variance is", "The variance is")
    change(release, SETTINGS, "points = 5", "points = 7")
    release["solutions/new/assignment.toml"] = b'seed = "published"'
    del release[MISTAKES]
    return course


def test_without_a_base_an_unchanged_assignment_is_replaced_and_keeps_its_seed(old_course, capsys):
    path, own_seed = old_course / MASTER, seed(old_course)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert upgrade(old_course) == 0
    assert "The variance is" in path.read_text() and not (old_course / MISTAKES).exists()
    assert seed(old_course) == own_seed and len(seed(old_course, "new")) == 32
    assert "(q2 5 -> 7). The total goes from 14 to 16" in capsys.readouterr().out
    upgrade(old_course)
    assert "up to date" in capsys.readouterr().out


def test_without_a_base_an_edited_assignment_is_left_whole(old_course, capsys):
    edit(old_course / SETTINGS, "points = 4", "points = 40")
    before = course_files(old_course)
    assert upgrade(old_course) == 1
    assert before.items() < course_files(old_course).items()
    assert "The variance is" in (old_course / "new-release" / MASTER).read_text()
    assert upgrade(old_course) == 0 and "up to date" not in capsys.readouterr().out


def test_the_recorded_releases_name_real_parts():
    first, second = earlier.releases()
    assert "solutions/hw4" in second.keys() - first.keys() and "solutions/common/qp.py" in first


def test_links_and_modes_survive_an_upgrade_and_its_undoing(course, release, tmp_path):
    folder = course / "solutions/stats1"
    folder.symlink_to(folder.rename(tmp_path / "elsewhere"))
    for name in (MASTER, MISTAKES):
        (course / name).symlink_to((course / name).rename(tmp_path / name.rpartition("/")[2]))
    (course / SETTINGS).chmod(0o600)
    change(release, MASTER, "The sample variance is", "The variance is")
    change(release, SETTINGS, "points = 5", "points = 7")
    del release[MISTAKES]
    upgrade(course)
    assert "The variance is" in (tmp_path / "stats1.py").read_text()
    assert not (course / MISTAKES).is_symlink() and (tmp_path / "mistakes.py").exists()
    upgrade_command.undo(course)
    assert all(path.is_symlink() for path in (folder, course / MASTER, course / MISTAKES))
    assert (course / SETTINGS).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("writes", range(4))
@pytest.mark.parametrize("goes_on", [True, False])
def test_a_killed_upgrade_is_finished_or_undone(course, release, monkeypatch, writes, goes_on):
    before, real, left = course_files(course), journal.rewrite, iter(range(writes))
    change(release, MASTER, "The sample variance is", "The variance is")
    release.update({f"solutions/new/{name}": b"pass" for name in ("a.py", "b.py")})
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(journal, "rewrite", lambda *args: (next(left), real(*args)))
        upgrade(course)
    with pytest.raises(CourseError, match="was interrupted"):
        open_key(course / "solutions/stats1")
    upgrade(course) if goes_on else upgrade_command.undo(course)
    wanted = release | {SETTINGS: before[SETTINGS]} if goes_on else before
    assert course_files(course) == wanted and not (course / ".svmkit/unfinished.zip").exists()


def test_settings_that_clash_once_merged_are_a_conflict(course, release, capsys):
    edit(course / SETTINGS, '["variance"]', '["variance", "spread"]')
    change(release, SETTINGS, '["mean"]', '["mean", "spread"]')
    assert upgrade(course) == 1 and "spread is in two questions" in capsys.readouterr().out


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
        "Score: 14 of 14"
        in svmkit("grade", "week3", "build/week3/week3-solved.ipynb", cwd=course).stdout
    )
    for name in ("week3", "Week3", "numpy", "hw 5", "../a", "class"):
        with pytest.raises(CourseError):
            init.new_assignment(course, name)
