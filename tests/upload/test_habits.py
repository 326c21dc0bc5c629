"""Messy but honest code keeps its marks, and experiments cost none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ANSWER, MEAN, RIGHT, VARIANCE, scores

from svmkit.authoring.samples import as_notebook
from svmkit.grading.judge import judge
from svmkit.sandbox.in_process import InProcess
from svmkit.upload.program import Program
from svmkit.views.text import result_text

HANG = "__import__('time').sleep(60)"
REST = VARIANCE + ANSWER


def mean_with(body, before="", after=""):
    return f"{before}\ndef mean(x):\n    {body}\n{after}\n{REST}"


MESS = [
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "%matplotlib inline\n!pip install it's (broken\nfiles = !ls\nsum?",
    "%%bash\ndef mean(x): echo",
    "import numpy as np, seaborn, torch",
    "data = open('/Users/me/data.csv').read()",
    "name = input()",
    "mean = mean([1, 2])",
    "for variance in (1, 2):\n    print(variance)",
    "sum = 0\nlen = len([1])",
    "from statistics import mean, variance",
    "from numpy import *",
    "print(oops",
    "def helper(:\n    pass",
    "if True:\nprint(1)",
    "import sys\nsys.exit(1)",
    "x = 'unfinished",
]

SLOW = [HANG, "while True:\n    pass", f"result = [mean([1, 2]), {HANG}]"]


@given(st.lists(st.tuples(st.integers(0, 30), st.sampled_from(MESS)), max_size=8))
def test_no_mixture_of_mess_changes_a_grade(stats1, insertions):
    cells = [MEAN, VARIANCE, ANSWER]
    for at, cell in insertions:
        cells.insert(at % (len(cells) + 1), cell)
    program = stats1.program("\n".join(cell for cell in cells if not cell.startswith("%%")))
    assert judge(stats1, program, InProcess).score == 10


def test_all_the_mess_in_a_notebook(graded, short_limits):
    assert (
        graded({"a.ipynb": as_notebook(*MESS, *SLOW, MEAN, VARIANCE, ANSWER, *SLOW, *MESS)}).score
        == 10
    )


WORDS = [*"()[]{}:=,.@\\#%!?\n\t\0", "def ", "class ", "mean", "x", "    ", '"""', "'", "\n    "]
WORDS += [
    "import ",
    "from ",
    "*",
    "return ",
    "lambda",
    "if ",
    "global ",
    "é",
    "\r",
    "\x0c",
    "\ud800",
]


@given(st.lists(st.sampled_from(WORDS), max_size=40).map("".join))
def test_the_parser_takes_any_text(stats1, text):
    program = stats1.program(f"{MEAN}{text}")
    assert Program.from_json(program.to_json()) == program
    assert program.file or "Upload" in program.notes[-1]


HABITS = {
    "modulo at the start of a line": mean_with("return sum(x) / (len(x)\n      % 1000)", "%time 1"),
    "magic in a function": mean_with("%time total = sum(x)\n    return total / len(x)"),
    "constant that is modified": mean_with(
        "return sum(x) * K['a'][0] / len(x)",
        "K = {}\nK['a'] = []\nfor i in [1]:\n    K['a'].append(i)",
    ),
    "constant set by a helper": mean_with(
        "return ONE * sum(x) / len(x)", "def set_up():\n    global ONE\n    ONE = 1\nset_up()"
    ),
    "constant filled by a helper": mean_with(
        "return T[0] * sum(x) / len(x)", "T = []\ndef fill(t):\n    t.append(1)\nfill(T)"
    ),
    "constant in the main block": mean_with(
        "return ONE * sum(x) / len(x)", after=f"if __name__ == '__main__':\n    ONE = 1\n    {HANG}"
    ),
    "experiment that changes a constant": mean_with(
        "return ONE * sum(x) / len(x)",
        "ONE = 1",
        "def run():\n    mean([1])\nfor ONE in (2, 3):\n    run()",
    ),
    "loop variable shared with an experiment": mean_with(
        "return T[0] * sum(x) / len(x)",
        "for i in range(10**12):\n    pass\nT = []\nfor i in [1]:\n    T.append(i)",
    ),
    "import beside a missing one": mean_with("return np.mean(x)", "import torch, numpy as np"),
    "import after Colab's": mean_with(
        "return np.mean(x)", "try:\n    import google.colab\n    import numpy as np\nexcept: pass"
    ),
    "import with a fallback": mean_with(
        "return np.mean(x)",
        "try:\n    import cupy as np\nexcept ImportError:\n    import numpy as np",
    ),
    "star import": mean_with("return average(x)", "from numpy import *"),
    "imported name reused": mean_with(
        "return fsum(x) / len(x)", "from math import fsum", "fsum = 3"
    ),
    "helper's name reused": mean_with(
        "return n(x) ** -1 * sum(x)", "def n(x): return len(x)", "n = n([])"
    ),
    "wrapped helper": mean_with(
        "return half(x).sum() * 2 / len(x)",
        "import numpy as np\ndef half(v): return float(v) / 2\nhalf = np.vectorize(half)",
    ),
    "class and instance": mean_with(
        "return TOOL.run(x)",
        "from dataclasses import dataclass\n@dataclass\nclass Tool:\n    k: int = 1\n"
        "    def run(self, x): return self.k * sum(x) / len(x)\nTOOL = Tool()",
    ),
    "decorator": "import functools\ndef log(f):\n    return functools.wraps(f)(lambda *a: f(*a))\n@log\n"
    + RIGHT,
    "lambda": "mean = lambda x: sum(x) / len(x)\n" + REST,
    "alias": "def mine(x): return sum(x) / len(x)\nmean = mine\n" + REST,
    "redefined below": "def mean(x): return 0\n" + REST + MEAN,
    "stub left below": RIGHT + "def mean(x):\n    raise NotImplementedError\nanswer_shift = ...",
    "defined in a block": "if True:\n    def mean(x):\n        return sum(x) / len(x)\n    mean([1])\n"
    + REST,
    "unknown annotations": RIGHT.replace("mean(x):", "mean(x: torch.Tensor) -> Real:"),
    "answer worked out": MEAN + VARIANCE + "answer_shift = 'abc'[int(mean([1, 3]))]",
    "answer as people type it": MEAN + VARIANCE + "answer_shift = ' (C) '",
    "one-element array": mean_with("return np.matrix(x).mean(axis=1)", "import numpy as np"),
    "plots": mean_with(
        "plt.plot(x); plt.title('x'); plt.savefig('/nowhere/a.png'); plt.pause(5); plt.show()\n"
        "    return x.mean()",
        "import matplotlib.pyplot as plt",
    ).replace("(v - mean(x))", "(v - x.mean())"),
    "progress bar and display": mean_with(
        "clear_output(wait=True); display(x)\n    return sum(tqdm(x)) / len(x)",
        "from tqdm.notebook import tqdm\nfrom IPython.display import clear_output",
    ).replace("(v - mean(x))", "(v - x.mean())"),
    "pandas and scipy": mean_with(
        "return scipy.stats.tmean(pd.Series(x))", "import pandas as pd, scipy.stats"
    ).replace("(v - mean(x))", "(v - x.mean())"),
    "log file": mean_with("open('log.txt', 'a').write('hi')\n    return x.mean()"),
    "logging": mean_with("logging.warning('hi')\n    return x.mean()", "import logging"),
    "threads": mean_with(
        "with ThreadPoolExecutor(32) as pool:\n        return sum(pool.map(float, x)) / len(x)",
        "from concurrent.futures import ThreadPoolExecutor",
    ).replace("(v - mean(x))", "(v - x.mean())"),
}


@pytest.mark.parametrize("text", HABITS.values(), ids=HABITS)
def test_habit_costs_nothing(graded, short_limits, text):
    result = graded(text)
    assert result.score == 10, result_text(result)
    assert all(check.passed for question in result.questions for check in question.public)


MODULES = {
    "from": {"a.py": "from tools import mean\n" + REST, "tools.py": f"{MEAN}{HANG}"},
    "star": {"a.py": "from tools import *\n" + REST, "tools.py": MEAN},
    "%run": {"a.ipynb": as_notebook("%run tools.py", REST), "tools.py": MEAN},
    "module": {
        "a.py": mean_with("return t.avg(x)", "import tools as t"),
        "tools.py": "def avg(x): return x.mean()",
    },
    "inside a function": {
        "a.py": mean_with("import tools; return tools.mean(x)"),
        "tools.py": MEAN,
    },
    "package": {
        "a.py": mean_with("return src.tools.avg(x)", "import src.tools"),
        "src/tools.py": "from . import base\nfrom .base import ONE\ndef avg(x): return ONE * base.add(x) / len(x)",
        "src/base.py": "ONE = 1\nadd = sum",
    },
    "imported by an experiment": {
        "stats1.py": RIGHT,
        "try_it.py": "from stats1 import mean\nmean([1])",
    },
    "circle": {
        "a.py": "from tools import *\n" + REST,
        "tools.py": "from a import *\n" + MEAN,
    },
    "%%writefile": {
        "a.ipynb": as_notebook(f"%%writefile tools.py\n{MEAN}", "from tools import mean", REST)
    },
}


@pytest.mark.parametrize("files", MODULES.values(), ids=MODULES)
def test_helper_modules_load(graded, short_limits, files):
    result = graded(files)
    assert (result.score, result.ambiguous) == (10, False), result_text(result)
    assert all(check.passed for question in result.questions for check in question.public)


@pytest.mark.parametrize(
    "broken", ["return sum(x", "return 1 +", '"""unfinished', "", "nonlocal q"]
)
def test_a_syntax_error_costs_its_own_question(graded, broken):
    result = graded(f'def mean(x):\n    {broken}\n\ndef other():\n    """Fine."""\n{REST}')
    assert scores(result) == [0, 5, 1]
    assert "SyntaxError" in result.questions[0].public[0].output


@pytest.mark.parametrize("before", [[], ["def mean(x):\n    raise NotImplementedError"]])
def test_a_missing_bracket_is_shown_and_marked_under_its_question(graded, before):
    cells = [*before, "def mean(x):\n    return sum(x / len(x)", REST]
    question = graded({"a.ipynb": as_notebook(*cells)}).questions[0]
    [line] = question.public[0].lines
    assert question.started
    assert "SyntaxError: '(' was never closed" in question.public[0].output
    assert (line.line, line.function, line.text) == (2, "mean", "    return sum(x / len(x)")


def test_a_traceback_shows_the_students_cell_and_line_and_nothing_of_ours(graded):
    cells = ["import numpy as np", "# hello\ndef mean(x):\n    return np.reshape(x, 7)"]
    output = graded({"a.ipynb": as_notebook(*cells)}).questions[0].public[0].output
    assert "a.ipynb, cell 2, line 3, in mean\n    return np.reshape(x, 7)\nValueError" in output
    assert ".py" not in output


@pytest.mark.parametrize("made", ["[1, 2]", "open('data.csv')", "[variance([1, 2])]", "load()"])
def test_leaning_on_a_notebook_variable_is_said(graded, made):
    result = graded(mean_with("return sum(data) / len(data)", after=f"data = {made}"))
    assert scores(result) == [0, 5, 1]
    output = result.questions[0].public[0].output
    assert "notebook variable" in output
    assert "arguments" in output


def test_code_py_holds_the_graded_code_and_no_experiment(graded):
    code = graded(f"{RIGHT}print('experiment')").code
    assert MEAN in code
    assert "experiment" not in code
