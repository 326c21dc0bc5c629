"""Each assignment, from its built zips to a grade."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter

import nbformat
import pytest
from support import ASSIGNMENTS, ROOT, run_notebook, run_pytest, scores

from svmkit.authoring.notebook import IDLE_GRADER, student_script
from svmkit.authoring.samples import solution
from svmkit.grading.prepare import open_key
from svmkit.views.text import summary

each_assignment = pytest.mark.parametrize("name", ASSIGNMENTS)
each_notebook = pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=pytest.mark.slow) if n in ("hw2", "hw3") else n for n in ASSIGNMENTS],
)


def opened(name):
    return open_key(ROOT / "solutions" / name)


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def same_but_for_a_solvers_last_digits(one, other):
    """Whether two JSON texts agree. What a solver returns, and its work, depend on scipy's version."""
    ours, theirs = [], []
    one, other = (re.sub(rb'"workload":{.*?},', b"", text) for text in (one, other))
    skeletons = (
        json.loads(one, parse_float=ours.append),
        json.loads(other, parse_float=theirs.append),
    )
    wanted = pytest.approx(list(map(float, theirs)), rel=1e-6, abs=1e-6)
    return skeletons[0] == skeletons[1] and list(map(float, ours)) == wanted


@each_assignment
def test_the_committed_student_folder_is_up_to_date(built, name):
    folder = ROOT / "assignments"
    files = [p for p in (folder / name).rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    committed = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    fresh = contents(built(name) / "student.zip")
    facts = f"{name}/tests/kit/assignment.json"
    assert same_but_for_a_solvers_last_digits(committed.pop(facts), fresh.pop(facts)), (
        "run `make assignments`"
    )
    stale = [n for n in committed.keys() | fresh.keys() if committed.get(n) != fresh.get(n)]
    assert not stale, "run `make assignments`"


@each_assignment
def test_students_get_no_solution_of_any_assignment(built, name):
    files = contents(built(name) / "student.zip")
    text = b"\n".join(files.values()).decode(errors="replace")
    assert not [file for file in files if re.search("hidden|mistakes|alternatives|toml", file)]
    assert "SOLUTION" not in text
    for other in map(opened, ASSIGNMENTS):
        master = other.assignment.files.text(other.assignment.files.master)
        bodies = re.findall(r"(?s)# BEGIN SOLUTION(.*?)# END SOLUTION", master)
        lines = [
            line.strip() for body in bodies for line in body.split("\n") if len(line.strip()) > 32
        ]
        assert len(bodies) >= len(other.spec.functions)
        assert not [line for line in lines if line in text]
    own = opened(name)
    for answer in own.spec.answers:
        assert set(re.findall(rf'{answer} = ([^\\\n"]*)', text)) == {"..."}
    explanations = re.findall(
        r'"[a-d]": "(.{30,}?)"', own.assignment.files.text("hidden_checks/concepts.py")
    )
    assert explanations
    assert not [sentence for sentence in explanations if sentence in text]


@each_assignment
def test_the_reference_gets_full_marks_and_the_stubs_0(built, graded, name):
    key = opened(name)
    notebook = (built(name) / f"{name}-solved.ipynb").read_bytes()
    for files in ({"a.ipynb": notebook}, solution(key), solution(key, loops=True)):
        result = graded(files, key)
        assert (result.score, result.notes) == (result.points, [])
        assert result.points + sum(answer.points for answer in result.written) == 100
    for files in (
        {"a.zip": (built(name) / "student.zip").read_bytes()},
        student_script(key),
    ):
        result = graded(files, key)
        assert (result.score, result.ambiguous) == (0, False)
        assert not any(question.started for question in result.questions)
        assert "Not started: questions 1, 2, 3" in summary(result)


@each_assignment
def test_there_are_30_mistakes_and_three_alternatives_for_each_function(name):
    key = opened(name)
    alternatives = Counter(entry.function for entry in key.assignment.entries if not entry.mistake)
    assert min(alternatives[function] for function in key.spec.functions) >= 3
    assert len(key.spec.hints) >= 30


@each_notebook
def test_a_lone_renamed_blank_notebook_runs_as_on_colab(built, tmp_path, name):
    path = tmp_path / f"Copy of {name}.ipynb"
    path.write_bytes(contents(built(name) / "student.zip")[f"{name}/{name}.ipynb"])
    shutil.copy(built(name) / "student.zip", tmp_path / "student (1).zip")
    text, figures = run_notebook(path)
    assert figures >= (2 if name == "hw4" else 8)  # hw4's other five need the student's work
    assert "This experiment is waiting for question" in text
    assert text.count("not started") == 2 * len(opened(name).spec.graded)
    assert f"graded Copy of {name}.ipynb" in text


@each_notebook
def test_the_solved_notebook_runs_and_passes(built, unzipped, name):
    solved = nbformat.read(built(name) / f"{name}-solved.ipynb", 4)
    text, figures = run_notebook(unzipped(name) / f"{name}.ipynb", solved)
    assert figures >= 7
    assert "waiting" not in text
    assert "✗" not in text
    assert re.search(r"Public checks passed: (\d+) of \1\.", text)
    if name == "hw1":
        above = dict(re.findall(r"(textbook steps|your train_svm): ([\d.]+)% above", text))
        assert float(above["textbook steps"]) > 50 > 0.1 >= float(above["your train_svm"])
        ours, theirs = map(float, re.findall(r"(?:your filter|scikit-learn): +([\d.]+)%", text))
        assert ours > 90
        assert abs(ours - theirs) < 1


@each_assignment
def test_pytest_checks_the_script_without_svmkit(unzipped, name):
    folder, key = unzipped(name), opened(name)
    subprocess.run([sys.executable, f"{name}.py"], cwd=folder, check=True)
    assert f"{len(key.spec.graded)} failed" in run_pytest(folder).stdout
    (folder / f"{name}.py").write_text(f"{IDLE_GRADER}\n{solution(key)}")
    subprocess.run([sys.executable, f"{name}.py"], cwd=folder, check=True)
    assert run_pytest(folder).returncode == 0


def with_mistake(hw1, *names):
    return solution(
        hw1, [entry for entry in hw1.assignment.entries if entry.name in names], loops=True
    )


def test_the_notebook_pytest_and_the_grader_give_one_hint(hw1, graded, unzipped):
    folder, text = unzipped("hw1"), with_mistake(hw1, "gradient_regularises_bias")
    hint = "Your g_b contains b itself"
    (folder / "hw1.py").write_text(text)
    assert hint in run_pytest(folder, "-k", "svm_subgradient").stdout

    cells = [nbformat.read(folder / "hw1.ipynb", 4).cells[0].source, text]
    cells += [
        'grader.check("q3")',
        'grader.check("q4")',
        "def hinge_loss(*a):\n    return '<b>' + 1",
    ]
    cells += ['print(grader.check("q1")._repr_html_())']
    cells += ["from sklearn.metrics import accuracy_score as s\naccuracy = lambda a, b: s(a, b)"]
    cells += ['grader.check("q5")', "kfold_split = 3", 'grader.check("q7")']
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    shown, _ = run_notebook(folder / "hw1.ipynb", notebook)
    assert shown.count(hint) == 1
    assert "Fix question 3 first" in shown
    assert re.search(r"cell In\[\d+\], line 2, in hinge_loss\n +return &#x27;&lt;b&gt;", shown)
    assert "uses scikit-learn" in shown
    assert "kfold_split is no longer your function" in shown

    assert hint in graded(text, hw1).questions[2].mistakes["gradient_regularises_bias"]


FULL = [6, 6, 14, 18, 4, 4, 12, 10, 10, 6, 10]


def test_one_mistake_costs_once_also_in_a_helper_module_with_its_own_signature(hw1, graded):
    tools = (
        "def hinge_loss(weights, bias, data, labels, verbose=False):\n"
        "    return 1 - labels * (data @ weights + bias)\n"
        "def svm_objective(w, b, X, y, C):\n"
        "    return w @ w / 2 + C * sum(hinge_loss(list(w), b, labels=y, data=X, verbose=True))\n"
    )
    main = hw1.reference_text + "from tools import hinge_loss, svm_objective\n"
    result = graded({"hw1.py": main, "tools.py": tools}, hw1)
    assert scores(result) == [0, *FULL[1:]]
    assert [list(question.mistakes) for question in result.questions[:2]] == [["no_clipping"], []]
    assert "Credit carried" in result.questions[1].hidden[0].output


def test_two_mistakes_cost_one_question_each(hw1, graded):
    result = graded(with_mistake(hw1, "labels_reversed", "worst_C"), hw1)
    lost = [q.number for q, full in zip(result.questions, FULL, strict=True) if q.score < full]
    assert lost == [5, 9]


@pytest.mark.parametrize("value", ["0", "0.5", "np.zeros(2), 0.0", "[]", "None"])
def test_constants_gain_nothing_from_follow_through(hw1, graded, value):
    calls = [f"lambda: {name}" for name in hw1.spec.functions]
    text = "import numpy as np\n"
    for at, name in enumerate(hw1.spec.functions):
        text += f"def {name}(*args):\n    used = [{', '.join(calls[:at])}]\n    return {value}\n"
    assert graded(text, hw1).score == 0


def test_partial_credit_follows_the_size_of_the_mistake(hw1, graded):
    def share(name, number):
        question = graded(with_mistake(hw1, name), hw1).questions[number - 1]
        return question.score / question.points

    assert min(share("last_point_for_best", 4), share("bad_k_accepted", 7)) > 0.8
    assert share("not_normalised", 4) >= 0.5  # a sound descent, which reaches the optimum
    assert max(share("returns_the_start", 4), share("same_fold_every_time", 7)) < 0.2


def test_a_wrong_concept_answer_is_explained_only_once_grades_are_published(hw1, graded):
    from svmkit.views.results_json import results_json

    text = hw1.reference_text.replace('answer_large_C = "b"', 'answer_large_C = "d"')
    tests = results_json(graded(text, hw1), "after_published")["tests"]
    [failed] = [test for test in tests if test["status"] == "failed"]
    assert failed["visibility"] == "after_published"
    assert "C scales only one of J's two terms" in failed["output"]
    assert json.dumps(tests).count("C scales only") == 1
