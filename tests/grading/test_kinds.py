"""Classes, tables, plots, libraries and a question's own rules, as hw4 uses them."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from support import ROOT, edit, example_course, scores

from svmkit.authoring.samples import solution
from svmkit.grading.prepare import open_key
from svmkit.model.request import Request
from svmkit.sandbox.in_process import InProcess
from svmkit.upload.cells import Cell
from svmkit.upload.choose import program_in
from svmkit.upload.files import Upload
from svmkit.views.text import result_text
from svmkit.worker.calls.plots import plots_made

RECALLS = "def recalls(t, p):\n    labels = np.unique(t)\n    return dict(zip(labels, {}(t, p, labels=labels, average=None)))\n"
CURVE = """
def plot_validation_curve(model, name, values, X, y, folds):
    scores = validation_curve(model, X, y, param_name=name, param_range=values, cv=folds, scoring="balanced_accuracy", n_jobs=-1)
    means = pd.DataFrame(np.mean(scores, axis=2).T, values, {})
    means.plot(logx=True, xlabel=name, ylabel="balanced accuracy")
    plt.show()
"""


@pytest.fixture(scope="module")
def hw4():
    return open_key(ROOT / "solutions/hw4")


def lost(result):
    return [question.number for question in result.questions if question.score < question.points]


@pytest.mark.parametrize("body", ["raise NotImplementedError", "return self", "self.coef_ = 1 / 0"])
def test_right_methods_keep_their_marks_beside_a_wrong_or_unwritten_fit(hw4, graded, body):
    text = re.sub(r"(?s)self.classes_ = np.unique.*?return self", body, solution(hw4), count=1)
    assert lost(graded(text, hw4)) == [1]


def test_a_wrong_fit_may_keep_a_flag_and_a_cache_for_the_other_methods(hw4, graded):
    text = solution(hw4).replace("self.C = C", "self.C, self.ready = C, False")
    text = text.replace(
        "signs, self.C)", "signs, 1)\n        self.ready, self.b = True, +self.intercept_"
    )
    text = text.replace("+ self.intercept_", "+ self.b / self.ready")
    assert lost(graded(text, hw4)) == [1]


def test_a_wrong_fit_may_keep_its_results_under_other_names_too(hw4, graded):
    text = solution(hw4).replace("self.coef_, self.intercept_ = train", "self.w, self.b = train")
    text = text.replace(
        "signs, self.C)", "-signs, self.C)\n        self.coef_, self.intercept_ = self.w, self.b"
    )
    text = text.replace("+ self.intercept_", "+ self.b")
    assert "self.w, self.b = train" in text and "+ self.b" in text
    assert lost(graded(text, hw4)) == [1]


def test_a_right_function_may_make_up_for_a_wrong_one(hw1, graded):
    text = solution(hw1).replace("np.maximum(0, 1 - margins)", "np.maximum(0, 1 - margins).sum()")
    text = text.replace("np.sum(hinge_loss(w, b, X, y))", "hinge_loss(w, b, X, y)")
    assert lost(graded(text.replace("g_b = -C", "g_b = C"), hw1)) == [1, 3]


def test_an_argument_that_the_reference_lacks_gives_a_look_and_no_false_hint(graded):
    mean = "def mean(x, of_squares=False):\n    return 1 + (x**2 if of_squares else x).mean()\n"
    variance = (
        "def variance(x):\n    return mean(x - x.mean(), of_squares=True) * len(x) / (len(x) - 1)"
    )
    result = graded(mean + variance)
    assert "variance may fail only because of mean" in result.looks[0]
    assert not any(check.hint or check.lines for check in result.questions[1].hidden)


def test_a_syntax_error_costs_one_method_and_needs_a_look(hw4, graded):
    result = graded(solution(hw4).replace("!= 2:", "!= 2"), hw4)
    assert lost(result) == [1]
    assert "has a syntax error" in result.looks[0]


@pytest.mark.parametrize(
    "draw",
    [
        "plt.bar(['b', 'a'], [2, 1])",
        "[plt.bar(name, height) for name, height in dict(a=1, b=2).items()]",
        "plt.bar([1, 2], [1, 2], tick_label=['a', 'b'], align='edge')",
        "pd.Series(dict(a=1, b=2)).plot.barh()",
    ],
)
def test_bars_are_known_by_their_names(draw):
    plt.switch_backend("Agg")
    [plot] = plots_made(lambda: eval(draw, {"plt": plt, "pd": pd}))
    assert plot["bars"] == {"a": 1, "b": 2}


def test_a_methods_slip_gets_its_line_and_costs_part_of_its_question(hw4, graded):
    result = graded(solution(hw4).replace("+ self.intercept_", "- self.intercept_"), hw4)
    question = result.questions[1]
    assert lost(result) == [2]
    assert 0 < question.score < question.points
    assert "- self.intercept_" in question.lines("LinearSVM.decision_function")[0].text


def test_a_plot_counts_for_what_it_shows_and_a_table_may_be_filled_in_place(hw4, graded):
    in_place = "def fill_missing(a, b):\n    m = a.median()\n    a.fillna(m, inplace=True)\n    b.fillna(m, inplace=True)\n    return a, b\n"
    assert lost(graded(solution(hw4) + in_place + CURVE.format(["train", "validation"]), hw4)) == []
    renamed = solution(hw4).replace('table["spread"]', 'table["std"]')
    result = graded(renamed + CURVE.format(["validation", "train"]), hw4)
    assert lost(result) == [9, 10]
    assert re.search("no column .spread", result_text(result))


def test_a_forbidden_call_is_found_under_another_name(hw4, graded):
    text = solution(hw4) + "from sklearn.metrics import recall_score as r\n" + RECALLS.format("r")
    result = graded(text, hw4)
    assert (lost(result), result.questions[4].score) == ([5], 0)
    assert "recall_score" in result.questions[4].public[0].output


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("return sum(sorted(x)) / len(x)", 0),
        ("order = eval('sor' + 'ted')\n    return sum(order(x)) / len(x)", 0),
        ("x = list(x)\n    x.sort()\n    return sum(x) / len(x)", 0),
        ("sorted = list\n    return sum(sorted(x)) / len(x)", 4),
        ("import statistics\n    statistics.median(x)\n    return sum(x) / len(x)", 4),
    ],
)
def test_only_a_questions_own_code_is_held_to_its_rules(tmp_path, graded, body, score):
    folder = example_course(tmp_path)
    edit(folder / "assignment.toml", '["mean"]', '["mean"]\nforbidden = ["sorted", "list.sort"]')
    text = f"def mean(x):\n    {body}\ndef variance(x):\n    return sum((v - mean(x)) ** 2 for v in sorted(x)) / (len(x) - 1)"
    assert scores(graded(text, open_key(folder)))[:2] == [score, 5]


@pytest.mark.parametrize("name", ["my-packages.py", "<frozen.py", "<string>.py"])
def test_no_file_name_escapes_a_questions_rules(tmp_path, graded, name):
    folder = example_course(tmp_path)
    edit(folder / "assignment.toml", '["mean"]', '["mean"]\nforbidden = ["sorted"]')
    text = "def mean(x):\n    return sum(sorted(x)) / len(x)"
    assert graded({name: text}, open_key(folder)).score == 0


def test_an_allowed_library_stays_forbidden_in_the_next_assignment(hw4, graded):
    assert graded(solution(hw4), hw4).score == 92
    mean = "from sklearn.utils import shuffle\ndef mean(x):\n    return shuffle(x).mean()"
    assert graded(mean).score == 0


def test_a_substitute_uses_the_handouts_helper_and_not_an_uploaded_one():
    hw2 = open_key(ROOT / "solutions/hw2")
    code = {"a.py": "import qp\ndef hard_margin_svm(X, y): return 0", "qp.py": "solve_qp = None"}
    upload = Upload({name: [Cell(name, text)] for name, text in code.items()})
    with hw2.session(program_in(upload, hw2.spec, hw2.provided), InProcess) as session:
        mended = session.with_substitutes(hw2.substitutes({"hard_margin_svm"}), {})
        points = np.array([[-1.0], [1]]), np.array([-1, 1])
        w, b = mended.call(Request("hard_margin_svm", points)).value
    assert [*w, b] == pytest.approx([1, 0], abs=1e-6)
