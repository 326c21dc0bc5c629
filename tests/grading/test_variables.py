"""Questions that ask for variables."""

import contextlib
import json
import os
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, run_notebook, run_pytest, scores, svmkit, write

from svmkit.authoring.notebook import solved_notebook, student_notebook, student_script
from svmkit.authoring.samples import as_notebook
from svmkit.authoring.student_zip import student_files
from svmkit.authoring.verify.run import verify
from svmkit.checks import Failure, expect
from svmkit.checks.defaults import SIX_DIGITS, _expect_form, form_of
from svmkit.grading.prepare import open_key
from svmkit.model import limits
from svmkit.model.coerce import coerce
from svmkit.model.errors import CourseError
from svmkit.model.plain import plain
from svmkit.views.text import result_text

SETTINGS = """
title = "A split and a model"
seed = "secret"
libraries = ["sklearn"]
[questions.1]
points = 2
variables = ["train", "test"]
[questions.2]
points = 4
variables = ["model"]
[questions.3]
points = 3
variables = ["score", "by_kind"]
[questions.4]
points = 1
variables = ["sizes"]
"""
START = """import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
table = pd.read_csv("data/table.csv")
np.random.seed(7)"""
SPLIT = "train, test = train_test_split(table, test_size=0.25)"
FIT = 'model = Ridge(alpha=2).fit(train[["a", "b"]], train.y)'
SCORE = 'score = model.score(test[["a", "b"]], test.y)'
KINDS = 'by_kind = train.groupby("kind").y.mean()'
SIZES = "sizes = []\nfor part in (train, test):\n    sizes.append(len(part))"
CELLS = [
    START,
    SPLIT,
    'grader.check("q1")',
    'train = train.drop(columns="note")',
    FIT,
    'grader.check("q2")',
    f"{SCORE}\n{KINDS}",
    'grader.check("q3")',
    SIZES,
    'grader.check("q4")',
]
CHECKS = """
from svmkit.checks import check, class_name, expect

@check(question=2)
def predictions(student, reference):
    "The model predicts the test rows rightly."
    expect(class_name(student.model), "Ridge", "its class")
    expect(student.model.coef_, reference.model.coef_, "coef_")
    expect(student.model.get_params()["alpha"], 2, "alpha")
"""
MISTAKES = """
from svmkit.checks import mistake

@mistake("score")
def scored_on_train():
    "Which rows has the model not seen?"
    return model.score(train[["a", "b"]], train.y)

@mistake("train, test")
def swapped():
    "The first part is the larger one."
    np.random.seed(7)
    return train_test_split(table, test_size=0.25)[::-1]
"""


def course(folder, **changes):
    rng = np.random.default_rng(0)
    rows = [
        f"{a:.2f},{b:.2f},{'xyz'[n % 3]},{'' if n % 5 else 'odd'},{a - b + e:.2f}"
        for n, (a, b, e) in enumerate(rng.normal(size=(80, 3)))
    ]
    master = "".join(f"# %%\n{cell}\n" for cell in CELLS)
    for line in (SPLIT, SCORE, KINDS, "sizes.append(len(part))"):
        master = master.replace(line, f"{line}  # SOLUTION")
    files = {
        "assignment.toml": SETTINGS,
        "lab.py": master.replace(FIT, f"# BEGIN SOLUTION\n{FIT}\n# END SOLUTION"),
        "hidden_checks.py": CHECKS,
        "mistakes.py": MISTAKES,
        "data/table.csv": "\n".join(["a,b,kind,note,y", *rows]),
    }
    return write(folder / "solutions/lab", files | changes)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return open_key(course(tmp_path_factory.mktemp("variables")))


@pytest.fixture
def handed_in(graded, lab):
    """Grades the right notebook, with these replacements, and with more cells at its end."""

    def run(*changes, then=()):
        cells = CELLS
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert any(old in cell for cell in cells)
            cells = [cell.replace(old, new) for cell in cells]
        return graded({"lab.ipynb": as_notebook(*cells, *then)}, lab)

    return run


def test_right_work_gets_full_marks_though_later_cells_change_or_reuse_its_names(handed_in):
    later = ["test.drop(test.index[:3], inplace=True)", "for model in [1]:\n    score = 0"]
    result = handed_in(then=later)
    assert (result.score, result.looks, result.notes) == (10, [], [])


def test_a_variable_that_is_mended_further_down_passes(handed_in):
    assert handed_in(SCORE, "score = 0.5", then=[SCORE]).score == 10


@pytest.mark.parametrize("split", [SPLIT.replace("0.25", "0.5"), f"{SPLIT[:-1]}, random_state=1)"])
def test_a_wrong_split_costs_only_its_own_question(handed_in, split):
    result = handed_in(SPLIT, split)
    assert scores(result) == [0, 4, 3, 1] and not result.looks
    assert "Credit carried" in result.questions[1].hidden[0].output


def test_an_unstarted_split_costs_only_its_own_question(handed_in):
    assert scores(handed_in(SPLIT, "train, test = ..., ...")) == [0, 4, 3, 1]


def test_a_second_mistake_still_costs_and_is_named(handed_in):
    result = handed_in("0.25", "0.5", 'test[["a", "b"]], test.y', 'train[["a", "b"]], train.y')
    assert scores(result) == [0, 4, 1.5, 1]
    assert "Which rows has the model not seen?" in result.questions[2].hidden[0].hint


def test_a_failure_says_how_and_where_and_a_public_one_gives_nothing_away(handed_in, lab):
    result = handed_in(".mean()", ".median()", SCORE, "score = [1, 2]")
    score, by_kind = result.questions[2].public
    assert by_kind.passed and "expected score to be one number" in score.output
    assert "score is made in lab.ipynb, cell 7, line 1." in score.output
    assert "expected by_kind at row 'x' = " in result.questions[2].hidden[1].output
    kit = student_files(lab)["tests/kit/assignment.json"]
    assert json.loads(kit)["spec"]["secrets"] == {} and "not seen" not in kit


def test_the_throwaway_worker_has_no_value_of_the_variable_that_it_is_asked_for(handed_in):
    steal = """import glob, pickle
for file in glob.glob("**", recursive=True) + glob.glob(".*/*"):
    if file.endswith("score"):
        score = pickle.load(open(file, "rb"))"""
    assert scores(handed_in("0.25", "0.5", SCORE, f"score = 0.1\n{steal}")) == [0, 4, 1.5, 1]


def test_without_its_check_a_variable_is_read_at_the_end_and_nothing_is_carried(handed_in):
    result = handed_in('grader.check("q1")', "", 'train = train.drop(columns="note")', "")
    assert result.score == 10 and 'There is no grader.check("q1")' in result.notes[0]
    assert scores(handed_in('grader.check("q1")', "", "0.25", "0.5"))[:2] == [0, 0]


def test_an_error_is_shown_at_its_variable_and_needs_a_look(handed_in):
    result = handed_in(KINDS, KINDS.replace('"kind"', '"sort"'))
    assert scores(result) == [2, 4, 1.5, 1] and "by_kind" in result.looks[0]
    assert "KeyError: 'sort'" in result.questions[2].public[1].output


def test_what_leads_up_to_a_check_has_the_questions_seconds_too(handed_in, monkeypatch):
    monkeypatch.setattr(limits, "STATEMENT_SECONDS", 0.2)
    busy = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    result = handed_in(FIT, f"{busy}\n{FIT}", then=[busy])
    assert result.score == 10 and [note[:18] for note in result.notes[:-1]] == [
        "lab.ipynb, cell 11"
    ]


def test_the_handout_is_not_started_and_has_no_solution(graded, lab):
    notebook, script = student_notebook(lab), student_script(lab)
    for files in ({"lab.ipynb": notebook}, {"lab.py": script}):
        result = graded(files, lab)
        assert not any(question.started for question in result.questions) and not result.looks
    assert "train, test = ..., ..." in script and "model = ..." in script
    assert 'grader.check("q4")' in script and "alpha" not in notebook + script
    assert verify(lab).unfair + verify(lab).weak == []


def test_the_notebook_the_last_cell_and_pytest_agree(lab, tmp_path):
    write(tmp_path, student_files(lab))
    solved = nbformat.reads(solved_notebook(lab), 4)
    text, _ = run_notebook(tmp_path / "lab.ipynb", solved)
    assert "Public checks passed: 6 of 6" in text and "✗" not in text and "not started" not in text
    for cell in solved.cells:
        cell.source = cell.source.replace(SCORE, "score = 'high'").replace(
            "sizes.append(len(part))", "..."
        )
    text, _ = run_notebook(tmp_path / "lab.ipynb", solved)
    assert "score is made in cell In[" in text and "Public checks passed: 4 of 6" in text
    assert text.count("not started") == 2
    edit(tmp_path / "lab.py", "train, test = ..., ...", SPLIT)
    assert "3 failed, 1 passed" in run_pytest(tmp_path).stdout
    solved.cells[:] = [nbformat.reads(solved_notebook(lab), 4).cells[0]]
    solved.cells += map(nbformat.v4.new_code_cell, ["%run lab.py", 'grader.check("q1")'])
    assert "public checks pass" in run_notebook(tmp_path / "lab.ipynb", solved)[0]


def test_otter_grades_from_the_zip_alone(tmp_path):
    course(tmp_path)
    assert svmkit("build", "lab", cwd=tmp_path).stderr == ""
    with zipfile.ZipFile(tmp_path / "build/lab/autograder.zip") as archive:
        assert sum("/value-" in name for name in archive.namelist()) == 6
    wrong = as_notebook(*(cell.replace("0.25", "0.5") for cell in CELLS))
    write(tmp_path, {"lab.ipynb": wrong})
    otter = [sys.executable, "-m", "otter", "run", "lab.ipynb", "-a", "build/lab/autograder.zip"]
    elsewhere = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    subprocess.run(otter, cwd=tmp_path, check=True, capture_output=True, env=elsewhere)
    assert json.loads((tmp_path / "results.json").read_bytes())["score"] == 8


@pytest.mark.parametrize(
    "file, old, new, cause",
    [
        ("hidden_checks.py", "question=2", "question=3", "model is an object.* needs a check"),
        ("lab.py", "np.random.seed(7)", "np.random.seed()", "train differs from one run"),
        ("lab.py", 'grader.check("q2")', "", r'read at its grader.check\("q2"\)'),
        ("lab.py", '"q2"', '"q2.1"', "line 19: assignment.toml has no question 'q2.1'"),
        ("lab.py", f"{SPLIT}  # SOLUTION", SPLIT, "train has no solution marker"),
        ("lab.py", "table.csv", "tables.csv", "(?s)reference has no train.*list it under data"),
        ("assignment.toml", '["sizes"]', '["sizes"]\nloops = false', "rules for functions"),
    ],
)
def test_the_author_is_told_what_cannot_be_graded(tmp_path, file, old, new, cause):
    edit(course(tmp_path) / file, old, new)
    with pytest.raises(CourseError, match=cause):
        open_key(tmp_path / "solutions/lab")


def test_data_past_the_limit_is_refused_unread(tmp_path):
    with (course(tmp_path) / "data/table.csv").open("r+b") as file:
        file.truncate(limits.MAX_DATA + 1)
    with pytest.raises(CourseError, match="table.csv: .* the limit is 100 MB"):
        open_key(tmp_path / "solutions/lab")


def test_a_dropped_question_is_supplied(graded, tmp_path):
    edit(course(tmp_path) / "assignment.toml", "points = 2", "points = 2\ndrop = true")
    key = open_key(tmp_path / "solutions/lab")
    assert SPLIT in student_script(key)
    wrong = as_notebook(*(cell.replace("0.25", "0.5") for cell in CELLS))
    assert "Score: 8 of 8" in result_text(graded({"lab.ipynb": wrong}, key))


SIMPLE = st.one_of(st.integers(-2, 2), st.booleans(), st.sampled_from([0.5, "a", None]))
VALUES = st.recursive(
    SIMPLE | st.frozensets(st.integers(0, 2)),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=4,
)


@given(VALUES, VALUES, st.booleans())
def test_the_public_check_of_a_form_passes_whatever_the_hidden_one_does(got, wanted, is_same):
    got, wanted = (coerce(plain(value)) for value in (wanted if is_same else got, wanted))
    try:
        expect(got, wanted, "x")
    except Failure:
        assert not is_same
    else:
        _expect_form(got, form_of(wanted), "x")


def test_a_last_cell_that_checks_everything_again_changes_no_score(handed_in):
    again = ['grader.check("q1")\ngrader.check("q2")']
    assert handed_in(then=again).score == 10
    assert scores(handed_in("0.25", "0.5", then=again)) == [0, 4, 3, 1]


def test_credit_is_carried_through_another_name_or_else_needs_a_look(handed_in):
    ridge = FIT.replace("model", "ridge").replace("=2", "=50") + "\nmodel = ridge"
    assert scores(handed_in(FIT, ridge, "model.score", "ridge.score")) == [2, 0, 3, 1]
    early = FIT.replace("=2", "=50") + "\n" + SCORE.replace("score =", "r2 =")
    result = handed_in(SCORE, "score = r2", FIT, early)
    assert "score may fail only because of model" in result.looks[0]


@pytest.mark.parametrize(
    "got, wanted, passes",
    [
        ({"a": 0, "b": 9e-7}, {"a": 4e-7, "b": 2e-9}, False),
        ([1e-7 + 1e-15, 0], [1e-7, 1e-17], True),
        (3e-17, -1e-17, True),
        (10_000_001, 10_000_000, False),
        (10_000_001, 10_000_000.0, True),
    ],
)
def test_the_default_check_goes_by_the_size_of_each_value(got, wanted, passes):
    with contextlib.nullcontext() if passes else pytest.raises(Failure):
        expect(got, wanted, "x", SIX_DIGITS)


def test_only_the_file_at_the_named_path_is_handed_out_and_a_magic_does_no_harm(tmp_path):
    folder = course(tmp_path, **{"data/private/table.csv": "secret", "table.csv": "secret"})
    edit(folder / "lab.py", "import numpy as np", "# %matplotlib inline\nimport numpy as np")
    assert [name for name in student_files(open_key(folder)) if "csv" in name] == ["data/table.csv"]


def test_a_later_question_loses_nothing_to_a_variable_that_is_mended_below_it(handed_in):
    assert handed_in(FIT, FIT.replace("=2", "=50"), then=[FIT]).score == 10


def test_estimators_that_look_up_thread_pools_work_in_a_worker(handed_in):
    uses = """from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsRegressor
rows = [[n] for n in range(9)]
found = KMeans(2).fit(KNeighborsRegressor(algorithm="brute").fit(rows, rows).predict(rows))
"""
    assert handed_in(SCORE, f"{uses}{SCORE} + 0 * found.inertia_").score == 10


def test_a_reference_that_works_only_unconfined_stops_the_build(tmp_path):
    reads = f"open({__file__!r}).close() or model.score"
    edit(course(tmp_path) / "lab.py", "model.score", reads)
    assert "on the grader" in verify(open_key(tmp_path / "solutions/lab"), False).unfair[0]
