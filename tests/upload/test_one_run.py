"""Every statement runs, only time and memory stop one, and each departure from Python is fixed."""

import pytest
from support import ANSWER, MEAN, ROOT, VARIANCE, scores

from svmkit.authoring.samples import as_notebook, solution
from svmkit.grading.prepare import open_key
from svmkit.views.text import result_text, summary

pytestmark = pytest.mark.usefixtures("short_limits")

REST = "def variance(x):\n    return x.var(ddof=1)\n" + ANSWER
WITH_K = "def mean(x):\n    return K * x.mean()\n"
WRONG = "def mean(x):\n    return 0\n"
STUB = "def mean(x):\n    raise NotImplementedError\n"
ENDLESS = "while True:\n    pass"
COMPILED = "sum(range(10**13))"


def notebook(*cells):
    return {"a.ipynb": as_notebook(*cells, REST)}


def indented(text):
    return "".join(f"    {line}\n" for line in text.splitlines())


# Each departure, and beside it a case that it must not reach. The number is question 1's score.
DEPARTURES = {
    "a syntax error costs one statement": ([f"print(oops\n{MEAN}"], 4),
    "and the rest of its cell counts": ([MEAN, f"{WRONG}print(oops"], 0),
    "imports run name by name": (["import torch, math", "K = math.cos(0)", WITH_K], 4),
    "also within a try": (["try:\n    import torch, math\nexcept: pass", "K = math.cos(0)", WITH_K], 4),
    "but not where Python skips them": (["if False:\n    import os, math", "K = math.cos(0)", WITH_K], 0),
    "a slow import waits": (["from scipy.special import no_such_name\nK = 1", WITH_K], 4),
    "a forbidden library ends no cell": (["K = 2", "from sklearn.svm import SVC\nSVC()\nK = 1", WITH_K], 4),
    "nor does an error that comes from it": ([WRONG, "from sklearn.svm import SVC\ndef f(): return divmod(SVC().C, 2)", f"f()\n{MEAN}"], 4),
    "or from a variable that it made": ([WRONG, "from sklearn.svm import SVC\nc = SVC().C", f"divmod(c, 2)\n{MEAN}"], 4),
    "or from a library that pandas lacks": ([WRONG, f"import pandas as pd\npd.DataFrame().to_markdown()\n{MEAN}"], 4),
    "or from a magic": ([WRONG, f"t = %timeit -o 1\nt.average * 2\n{MEAN}"], 4),
    "or from a stop": ([WRONG, f"a = bytearray(10**11)\nb = len(a)\nprint(b)\n{MEAN}"], 4),
    "an annotation costs nothing": ([MEAN.replace("(x)", "(x: Unknown)", 1)], 4),
    "after an error, names are added": ([f"1 / 0\nT = []\nT.append(1)\nK = T[0]\n{WITH_K}"], 4),
    "and a stub is replaced": ([STUB, f"1 / 0\n{MEAN}"], 4),
    "but no work": ([WRONG, f"1 / 0\n{MEAN}"], 0),
    "and nothing is changed in place": (["T = [1]", "1 / 0\nfor i in [2]:\n    T.append(i)", "K = T[-1]", WITH_K], 4),
    "a statement that lacked a name is tried again": (["K = one()", WITH_K, "def one(): return 1"], 4),
    "but replaces nothing": (["K = 2", "K = one()", WITH_K, "def one(): return 1"], 0),
    "a stub replaces no work": ([MEAN, STUB], 4),
    "but del does": ([MEAN, "del mean"], 0),
    "a variable replaces no graded function": ([MEAN, "mean = mean([1, 2])"], 4),
    "but top-level code sees the variable": (["def mean(x): return K * sum(x) / len(x)", "K = 1\nmean = mean([1])\nK = mean"], 4),
    "nor a helper": (["def one(): return 1", "def mean(x): return one() * x.mean()", "one = one()"], 4),
    "nor a builtin": ([MEAN, "sum = 0"], 4),
    "but it does replace a module": (["import time", "def mean(x): return time.sum() * x.mean()", "import numpy\ntime = numpy.ones(1)"], 4),
    "an import replaces no function": ([WRONG, "from numpy import mean"], 0),
    "nor a builtin that is called above it": (["def mean(x): return max(0, 1) * x.mean()", "from numpy import *"], 4),
    "but below it, it does": (["from numpy import *", "def mean(x): return sum(x, axis=0) / len(x)"], 4),
    "a loop gives its variable's name back": (["K = 1", WITH_K, "for K in (2, 3):\n    pass"], 4),
    "but top-level code sees its last value": (["K = 5", WITH_K, "for K in (2, 3):\n    pass", "K = K - 2"], 4),
    "and a new name keeps it": ([WITH_K, "for K in (2, 1):\n    pass"], 4),
}  # fmt: skip


@pytest.mark.parametrize("cells, score", DEPARTURES.values(), ids=DEPARTURES)
def test_departure(graded, cells, score):
    result = graded(notebook(*cells))
    assert scores(result) == [score, 5, 1], result_text(result)


def test_a_helpers_main_block_runs_only_under_run(graded):
    helper = {"tools.py": "K = 1\nif __name__ == '__main__':\n    K = 2"}
    assert graded(notebook("from tools import K", WITH_K) | helper).score == 10
    assert graded(notebook("%run tools.py", WITH_K) | helper).score == 6


STOPS = {
    ENDLESS: "more than 0.4 s",
    "import time\ntime.sleep(60)": "more than 0.4 s",
    "while True:\n    try: mean([1])\n    except: pass": "more than 0.4 s",
    "import contextlib\nwhile True:\n    with contextlib.suppress(BaseException): sum(range(10**6))": "was stopped",
    COMPILED: "a single step in it takes too long",
    "import numpy as np\nbig = np.zeros(200 * 2**17)": "past 150 MB",
    "import numpy as np; big = np.zeros(200 * 2**17)": "past 150 MB",
    "big = bytearray(10**11)": "past 150 MB",
    "import os\nos._exit(0)": "ended Python itself",
    "import ctypes\nctypes.string_at(0)": "crashed Python",
}


@pytest.mark.parametrize("cell", STOPS)
def test_a_stop_costs_nothing_and_is_never_silent(graded, cell):
    result = graded(notebook(MEAN, cell))
    assert (result.score, result.looks) == (10, [])
    assert "a.ipynb, cell 2, line" in summary(result)
    assert STOPS[cell] in summary(result)


def test_no_check_runs_in_a_worker_that_stopped_something(graded):
    spoils = "def trial():\n    T[0] = 5\n    while True: pass\ntrial()"
    result = graded(notebook("T = [1]", "def mean(x): return T[0] * x.mean()", spoils))
    assert result.score == 10


def test_the_rest_of_a_stopped_statements_cell_runs(graded):
    assert graded(notebook(WRONG, f"{ENDLESS}\n{MEAN}")).score == 10


def test_memory_counts_in_all_and_only_while_it_is_held(graded):
    hold = "import numpy as np\n{} = np.zeros(100 * 2**17)"
    cells = [
        hold.format("a"),
        "del a",
        hold.format("b"),
        hold.format("b"),
        hold.format("c"),
        "K = b[0] + 1",
        WITH_K,
    ]
    result = graded(notebook(*cells))
    assert result.score == 10
    assert [note.split(" was")[0] for note in result.notes[:-1]] == ["a.ipynb, cell 5, line 2"]


def test_late_statements_get_enough_for_a_constant_and_any_import(graded):
    late = "import scipy.fft, numpy as np\nK = scipy.fft.fft(np.ones(1))[0].real"
    result = graded(notebook(*[ENDLESS] * 5, late, WITH_K))
    assert result.score == 10
    assert summary(result).count("had used up 1 s") == 2


def test_after_three_kills_what_has_finished_and_what_is_plain_still_run(graded):
    cells = ["ONE = abs(-1)", *[COMPILED] * 50, "K = ONE", WITH_K, "K = abs(-1) + 1"]
    result = graded(notebook(*cells))
    assert result.score == 10
    assert "mean may depend on what did not finish: a.ipynb, cell 54, line 1" in result.looks[0]


def test_hundreds_of_experiments_are_not_waited_for(graded):
    cells = [
        "import numpy as np, time, matplotlib.pyplot as plt",
        *["for k in range(10**9): pass", "time.sleep(60)", "plt.plot([1])", "mean([1])"] * 50,
        *["np.linalg.svd(np.ones((1500, 1500)))", "sum(range(10**8))"] * 100,
    ]
    result = graded(notebook(MEAN, *cells))
    assert (result.score, result.looks) == (10, [])


LOOKS = {
    "a function that lacks a name": ([f"K = {COMPILED} and 1", WITH_K], 6),
    "a stale value": (["K = 2", f"K = {COMPILED} and 1", WITH_K], 6),
    "a stopped redefinition": ([MEAN, f"if True:\n{indented(WRONG + ENDLESS)}"], 10),
    "a stopped definition": ([STUB, f"if True:\n{indented(MEAN + ENDLESS)}"], 6),
}


@pytest.mark.parametrize("cells, score", LOOKS.values(), ids=LOOKS)
def test_a_stop_that_may_decide_a_mark_needs_a_look(graded, cells, score):
    result = graded(notebook(*cells))
    assert result.score == score
    assert "The marks for mean may depend on what did not finish" in result.looks[0]
    assert "was stopped" in summary(result)
    assert result.questions[0].started


def test_work_that_an_error_has_kept_from_counting_is_named_and_needs_a_look(graded):
    result = graded(notebook(WRONG, f"open('mine.csv')\n{MEAN}"))
    assert "cell 2, line 2 changed nothing, because of an error above it" in summary(result)
    assert "a.ipynb, cell 2, line 2" in result.looks[0]


def test_an_answer_under_ready_is_not_called_not_started(graded):
    result = graded(f"{MEAN}{VARIANCE}answer_shift = ...\nif ready(1):\n    {ANSWER}")
    assert "ready() always is" in result.questions[2].public[0].output
    assert result.looks


def test_a_wrong_answer_after_a_stop_needs_a_look(graded):
    result = graded(f"{MEAN}{VARIANCE}{ENDLESS}\nanswer_shift = 'a'")
    assert scores(result) == [4, 5, 0]
    assert "answer_shift may depend on what did not finish: stats1.py, line 5" in result.looks[0]


def test_time_that_a_wrong_function_wastes_in_the_run_costs_no_later_question(graded):
    slow = "import time\nTWO = time.sleep(0.15) or 2"
    variance = "def variance(x):\n    return TWO / 2 * x.var(ddof=1)"
    cells = [f"def mean(x):\n{indented(ENDLESS)}", *["mean([1.0])"] * 3, slow, variance, ANSWER]
    assert scores(graded({"a.ipynb": as_notebook(*cells)})) == [0, 5, 1]


def test_time_that_a_wrong_function_wastes_in_a_call_costs_no_later_question(graded, hw1):
    text = solution(hw1).replace("def cross_val_score(", "def score(")
    text += "def cross_val_score(train, *rest):\n"
    text += "    return score(lambda *data: train_svm(*data, np.geomspace(1, 1e-3, 7000)), *rest)\n"
    result = graded(text, hw1)
    assert "ran out of time" in "".join(check.output for check in result.questions[8].public)
    assert [q.number for q in result.questions if q.score < q.points] == [8]


def test_a_value_may_come_from_a_loop_or_the_handouts_data(graded, hw1):
    before = (
        "import examples, pandas as pd\nfrom data.loaders import load_spambase\n"
        "ROWS = list(range(100))\nfor n in range(100, 10_000):\n    ROWS.append(n)\n"
        "FEATURES = load_spambase()[0].shape[1]\nassert len(examples.spam(5)[0]) == 5\n"
        "COLUMNS = len(pd.read_csv('data/spambase.csv.gz').columns)\n"
    )
    text = solution(hw1).replace("permutation(n)", "permutation(ROWS[:n])")
    assert "ROWS[:n]" in text
    text = text.replace("answer_fits = 36", "answer_fits = 36 * (COLUMNS - FEATURES)")
    result = graded(before + text, hw1)
    assert (result.score, result.notes, result.looks) == (100, [], [])


def test_a_librarys_setting_lasts(graded):
    hw4 = open_key(ROOT / "solutions/hw4")
    fill = (
        "import sklearn\nfrom sklearn.impute import SimpleImputer\n"
        "sklearn.set_config(transform_output='pandas')\n"
        "def fill_missing(train, test):\n    fill = SimpleImputer(strategy='median').fit(train)\n"
        "    return fill.transform(train), fill.transform(test)\n"
    )
    result = graded(solution(hw4) + fill, hw4)
    assert result.questions[5].score == 4, result_text(result)


def test_the_handouts_figures_are_left_out_but_a_list_of_that_name_is_not(graded, hw1):
    text = "import figures\nfigures.margin(1 / 0)\nfigures = []\nfigures.append(0)\n"
    text += solution(hw1).replace("answer_fits = 36", "answer_fits = 36 + figures[0]")
    assert graded({"hw1.ipynb": as_notebook(text)}, hw1).score == 100
