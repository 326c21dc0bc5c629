"""An instructor's own course."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
from support import ANSWER, RIGHT, ROOT, VARIANCE, edit, example_course, scores, svmkit, write

from svmkit.authoring.build import build
from svmkit.authoring.student_zip import student_files
from svmkit.authoring.verify.run import verify
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError


@pytest.fixture
def folder(tmp_path):
    return example_course(tmp_path)


def test_the_guides_example_works_as_printed(tmp_path):
    guide = (ROOT / "docs/authors.md").read_text()
    files = dict(re.findall(r"(?s)`(\w+\.\w+)`\n\n```\w+\n(.*?)```", guide))
    assert files == {p.name: p.read_text() for p in (ROOT / "docs/example/stats1").glob("*.*")}
    assert svmkit("init", "course", cwd=tmp_path).returncode == 0
    course = tmp_path / "course"
    heights = (ROOT / "docs/example/stats1/data/heights.txt").read_text()
    write(course / "solutions/stats1", files | {"data/heights.txt": heights})
    assert svmkit("verify", "stats1", cwd=course).returncode == 0
    assert svmkit("build", "stats1", cwd=course).stderr == ""
    write(course, {"a.py": files["stats1.py"].replace("(len(x) - 1)", "len(x)")})
    assert json.loads(svmkit("grade", "stats1", "a.py", "--json", cwd=course).stdout)["score"] == 9


def test_init_gives_each_assignment_a_fresh_seed_and_overwrites_nothing(tmp_path):
    for course in ("a", "b"):
        svmkit("init", course, cwd=tmp_path)
    files = list(tmp_path.glob("*/solutions/*/assignment.toml"))
    assert (
        len({re.search('seed = "([0-9a-f]{32})"', f.read_text())[1] for f in files})
        == len(files)
        > 1
    )
    assert "not an empty folder" in svmkit("init", "a", cwd=tmp_path).stderr


def test_a_new_seed_changes_the_hidden_inputs_and_stays_secret(folder, graded):
    before = graded("def mean(x): return 0", open_key(folder))
    edit(folder / "assignment.toml", "change this to a secret", "open sesame")
    after = graded("def mean(x): return 0", open_key(folder))
    assert before.questions[0].hidden[0].output != after.questions[0].hidden[0].output
    assert before.version != after.version
    assert "open sesame" not in str(student_files(open_key(folder)))


def test_points_reach_the_handout_and_the_grade(folder, graded):
    edit(folder / "assignment.toml", "points = 4", "points = 2.5")
    key = open_key(folder)
    assert "Question 1 (2.5 points)" in student_files(key)["stats1.ipynb"]
    assert scores(graded(RIGHT, key)) == [2.5, 5, 1]


def test_a_dropped_question_is_supplied(folder, graded, tmp_path):
    edit(folder / "assignment.toml", "points = 4", "points = 4\ndrop = true")
    key = open_key(folder)
    assert build(key, tmp_path / "out") == []
    files = student_files(key)
    assert "return x.sum() / len(x)" in files["stats1.py"]
    assert "return x.sum() / len(x)" in files["stats1.ipynb"]
    assert "Question 1 (supplied, not graded)" in files["stats1.ipynb"]
    assert files["stats1.py"].count("raise NotImplementedError") == 1
    result = graded(VARIANCE + ANSWER, key)  # even a student who deleted it loses nothing
    assert (result.score, result.points) == (6, 6)


def test_a_waived_check_passes_for_all_who_started(folder, graded, tmp_path):
    edit(folder / "assignment.toml", "seed =", 'waive = ["means", "shifting"]\nseed =')
    key = open_key(folder)
    assert build(key, tmp_path / "out") == []
    assert scores(graded("def mean(x): return 0\n" + VARIANCE, key)) == [4, 5, 0]


def test_a_waiver_does_not_excuse_another_questions_answer(folder, tmp_path):
    edit(folder / "assignment.toml", "seed =", 'waive = ["means"]\nseed =')
    edit(
        folder / "hidden_checks.py",
        '{"a": why, "b": why})',
        "{}) if False else student.answer_shift",
    )
    warnings = build(open_key(folder), tmp_path / "out")
    assert any("a wrong answer_shift is not caught" in warning for warning in warnings)


def test_a_check_that_the_reference_fails_can_be_waived(folder, graded, tmp_path):
    edit(folder / "hidden_checks.py", "reference.mean(x)", "99")
    edit(folder / "assignment.toml", "seed =", 'waive = ["means"]\nseed =')
    assert build(open_key(folder), tmp_path / "out") == []
    result = graded(RIGHT, open_key(folder))
    assert result.score == 10


def test_a_check_may_assert_and_compare_text(folder, graded):
    checks = "assert student.mean(np.ones(2)) < 5, 'too large'\n    expect(str(float(student.mean(np.ones(2)))), '1.0')\n    expect(student.mean("
    edit(folder / "public_checks.py", "expect(student.mean(", checks)
    outputs = [
        graded(f"def mean(x): return {n}", open_key(folder)).questions[0].public[0].output
        for n in (9, 2)
    ]
    assert "got 9, which is not what the question asks for (too large)" in outputs[0]
    assert "expected '1.0', got '2.0'" in outputs[1]


def test_a_mistake_that_is_not_diagnosed_gets_no_hint_by_itself(folder, graded):
    median = "import numpy as np\ndef mean(x): return np.median(x)"
    assert list(graded(median, open_key(folder)).questions[0].mistakes) == ["median_for_mean"]
    edit(folder / "mistakes.py", '@mistake("mean")', '@mistake("mean", diagnose=False)')
    assert graded(median, open_key(folder)).questions[0].mistakes == {}


def test_hidden_results_can_be_shown_at_once(folder, tmp_path):
    edit(folder / "assignment.toml", "seed =", 'show_hidden = "visible"\nseed =')
    write(tmp_path, {"a.py": RIGHT})
    results = json.loads(svmkit("grade", "stats1", "a.py", "--json", cwd=tmp_path).stdout)
    assert svmkit("grade", "stats1", tmp_path / "a.py", cwd=folder).returncode == 0  # from inside
    assert {test["visibility"] for test in results["tests"]} == {"visible"}


TOML, MASTER, PUBLIC, HIDDEN = (
    "assignment.toml",
    "stats1.py",
    "public_checks.py",
    "hidden_checks.py",
)
ERRORS = [
    (
        TOML,
        "points = 4",
        "ponits = 4",
        "unknown key 'ponits' in [questions.1]; did you mean points",
    ),
    (
        TOML,
        "points = 4",
        'points = "4"',
        "Expected `float`, got `str` - at `points` in [questions.1]",
    ),
    (TOML, "points = 4", "points = ", "line 5"),
    (TOML, "points = 4", "points = -1", ">= 0.0 - at `points` in [questions.1]"),
    (TOML, "seed =", 'show_hidden = "never"\nseed =', "must be one of"),
    (TOML, "seed =", 'waive = ["maens"]\nseed =', "maens, not a hidden check"),
    (TOML, "seed =", 'data = ["none.csv"]\nseed =', "is missing"),
    (MASTER, "# BEGIN SOLUTION", "# BEGIN SOLUTON", "line 15: '# BEGIN SOLUTON' is not"),
    (MASTER, "    # END SOLUTION\n", "", "line 15: # BEGIN SOLUTION has no # END"),
    (MASTER, "  # SOLUTION", "", "answer_shift has no solution marker"),
    (MASTER, "    # BEGIN SOLUTION\n", "    pass\n", "has no # BEGIN"),
    (MASTER, "{{q1.points}}", "{{q9.points}}", "{{q9.points}} is unknown"),
    (MASTER, "def mean(", "def average(", "mean, in assignment.toml, is missing"),
    (MASTER, "x.sum() / len(x)", "x.sum( / len(x)", "line 16"),
    (MASTER, "import numpy as np", "import numpy as np, mistakes", "students must not get"),
    (PUBLIC, "), 3)", "), 4)", "the reference in stats1.py fails mean_of_three"),
    (PUBLIC, "question=2", "question=7", "for question 7, not in assignment.toml"),
    (PUBLIC, "import numpy as np", "import numpyy as np", "line 1: ModuleNotFoundError"),
    (HIDDEN, "student.mean", "student.median", "it uses median, which no question"),
    (HIDDEN, "student, reference, rng", "student, rnd", "must take student first"),
    (HIDDEN, '    """Adding a constant."""\n', "", "needs a docstring"),
    (HIDDEN, "rng.normal", "rng.nromal", "AttributeError"),
    (HIDDEN, "for x in", "for x on", "line 7"),
    (HIDDEN, "def variances(", "def means(", "means is defined twice"),
    (HIDDEN, "@check(question=2)", "@check", "write @check(question=...)"),
    (TOML, "points = 4", 'points = 4\nwaive = ["means"]', "belongs above the first question"),
    ("alternatives.py", "fmean", "median", "the correct mean_from_the_library fails"),
]


@pytest.mark.parametrize("file, old, new, cause", ERRORS, ids=[case[3] for case in ERRORS])
def test_an_error_stops_the_build_and_names_the_file_and_the_cause(
    folder, tmp_path, file, old, new, cause
):
    edit(folder / file, old, new)
    with pytest.raises(CourseError) as error:
        build(open_key(folder), tmp_path / "out")
    assert file in str(error.value)
    assert cause in str(error.value)
    assert not (tmp_path / "out").exists()


STALE = [
    ("np.median(x)", "np.mean(x)", "median_for_mean passes every hidden check"),
    ('@mistake("mean")', '@mistake("mode")', "is for 'mode', which is not graded"),
    ("np.median(x)", "np.no_such_thing(x)", "is named as nothing"),
]


@pytest.mark.parametrize("old, new, warning", STALE)
def test_a_stale_mistake_fails_verify_but_only_warns_in_a_build(
    folder, tmp_path, old, new, warning
):
    edit(folder / "mistakes.py", old, new)
    assert any(warning in line for line in build(open_key(folder), tmp_path / "out"))
    assert zipfile.is_zipfile(tmp_path / "out/autograder.zip")
    assert svmkit("verify", cwd=tmp_path).returncode == 1


def test_verify_finds_a_seed_that_passes_a_mistake(folder, tmp_path):
    edit(folder / HIDDEN, "(3, 4, 50)", "[rng.integers(2, 4)]")  # two numbers' median is their mean
    done = svmkit("verify", "--seeds", 20, cwd=tmp_path)
    assert re.search(
        r"FAILED stats1: seed \d+: median_for_mean passes every hidden check", done.stdout
    )


@pytest.mark.parametrize(
    "args, cause",
    [
        (["grade", "hw9", "README.md"], "no assignment 'hw9'"),
        (["grade", "hw1", "nothing.py"], "does not exist"),
        (["grade", "hw1"], "Missing argument"),
        (["build", "--out", "README.md"], "is a file"),
        (["grade-class", "hw1", "README.md"], "neither a folder nor a whole zip"),
    ],
)
def test_bad_arguments_get_one_line(args, cause):
    done = svmkit(*args)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_a_solution_in_a_markdown_cell_is_not_shipped(folder):
    secret = "# BEGIN SOLUTION\n# It is the balance point.\n# END SOLUTION\n"
    edit(folder / "stats1.py", "# The mean of $n$", f"{secret}# The mean of $n$")
    assert "balance point" not in str(student_files(open_key(folder)))


def test_checks_and_mistakes_may_be_folders_and_entries_keep_their_strings(folder, graded):
    for name in ("public_checks", "hidden_checks", "mistakes", "alternatives"):
        (folder / name).mkdir()
        (folder / f"{name}.py").rename(folder / name / "part1.py")
    more = "import pandas as pd\nfrom svmkit.checks import alternative\n@alternative('mean')\n"
    write(
        folder,
        {
            "alternatives/part2.py": more
            + "def median_for_mean(x):\n    return pd.Series(x).agg('mean')"
        },
    )
    key = open_key(folder)
    found = verify(key)
    assert (found.unfair, found.weak, len(found.rows)) == ([], [], 2)
    assert graded(RIGHT, key).score == 10


def test_the_name_of_a_type_is_not_taken_for_choices(folder):
    edit(folder / "assignment.toml", '"abc"', '"text"')
    with pytest.raises(CourseError, match="written = true"):
        open_key(folder)


def test_every_file_counts_in_the_version_and_reaches_the_zip_that_needs_it(folder, tmp_path):
    read = 'json.loads(Path(__file__).with_name("{}.json").read_text())'
    edit(folder / HIDDEN, "(3, 4, 50)", read.format("sizes"))
    edit(folder / PUBLIC, "[1.0, 2.0, 6.0]", read.format("three"))
    for name in (HIDDEN, PUBLIC):
        edit(folder / name, "from svmkit", "import json\nfrom pathlib import Path\nfrom svmkit")
    write(folder, {"sizes.json": "[3, 4]", "three.json": "[1.0, 2.0, 6.0]"})
    before = open_key(folder).spec.version
    write(folder, {"sizes.json": "[3, 5]"})
    assert open_key(folder).spec.version != before
    build(open_key(folder), tmp_path / "out")
    student = zipfile.ZipFile(tmp_path / "out/student.zip").namelist()
    assert [name for name in student if "three" in name or "sizes" in name] == [
        "stats1/tests/kit/three.json"
    ]
    zipfile.ZipFile(tmp_path / "out/autograder.zip").extractall(tmp_path / "source")
    write(tmp_path, {"submission/a.py": RIGHT})
    subprocess.run([sys.executable, "-I", tmp_path / "source/run_otter.py"], check=True)
    assert json.loads((tmp_path / "results/results.json").read_text())["score"] == 10


def test_a_stub_may_come_with_code_and_a_master_with_experiments(folder, graded, tmp_path):
    edit(
        folder / MASTER,
        "    # BEGIN SOLUTION",
        "    x = np.asarray(x) * SCALE[0]\n    # BEGIN SOLUTION",
    )
    edit(folder / MASTER, "import numpy as np", "import numpy as np\n\nSCALE = np.ones(1)")
    edit(folder / MASTER, 'grader.check("q2")', "for _ in range(10**9):\n    variance(SCALE)")
    key = open_key(folder)
    assert build(key, tmp_path / "out") == []
    script = student_files(key)["stats1.py"]
    assert "SCALE = np.ones(1)" in script
    assert "range" not in script
    assert not graded(script, key).questions[0].started
