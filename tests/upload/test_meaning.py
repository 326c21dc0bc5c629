"""Code means what it does in Python, and all that the rules allow works on the grader."""

import json
import sys

import pytest
from support import ANSWER, MEAN, RIGHT, VARIANCE, scores

from svmkit.authoring.samples import as_notebook
from svmkit.model.errors import GraderFault
from svmkit.views.text import result_text

pytestmark = pytest.mark.usefixtures("short_limits")

REST = "def variance(x):\n    return x.var(ddof=1)\n" + ANSWER
STUB = "def mean(x):\n    raise NotImplementedError\n"
WITH_ONE = "def mean(x):\n    return ONE * sum(x) / len(x)\n"
DATABRICKS = (
    "# Databricks notebook source\n{}\n\n# COMMAND ----------\n\n{}\n\n# COMMAND ----------\n\n"
)
COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"


def using(line, before=""):
    return f"{before}\ndef mean(x):\n    {line}\n    return x.mean()\n{REST}"


def notebook(*cells, **files):
    return {"a.ipynb": as_notebook(*cells, REST), **files}


def full_marks(result):
    assert result.score == result.points, result_text(result)
    assert all(question.passed for question in result.questions), result_text(result)
    assert not result.looks


RIGHT_WORK = {
    "registry": "R = {}\ndef put(f):\n    R['m'] = f\n    return f\n@put\ndef _m(x): return x.mean()\n"
    "def mean(x): return R['m'](x)\n" + REST,
    "global set on the side": "def setup():\n    global ONE\n    ONE = 1\n    return True\n"
    "ok = setup()\n" + WITH_ONE + REST,
    "plot that is not drawn": "import matplotlib.pyplot as plt\ndef one(draw=False):\n"
    "    if draw: plt.show()\n    return 1\nONE = one()\n" + WITH_ONE + REST,
    "plot that is drawn": "import matplotlib.pyplot as plt\ndef one():\n    plt.plot([1]); plt.show()\n"
    "    return 1\nONE = one()\n" + WITH_ONE + REST,
    "factory": STUB + "def make(k): return lambda x: k * x.mean()\nmean = make(1)\n" + REST,
    "callable object": "class M:\n    def __call__(self, x): return x.mean()\nmean = M()\n" + REST,
    "ClassVar": "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\nclass T:\n"
    "    table: ClassVar[list] = []\n    one: int = 1\nONE = T().one\n" + WITH_ONE + REST,
    "annotations that are used": "def cast(f):\n    return lambda x: f.__annotations__['return'](f(x))\n"
    "import numpy as np\n@cast\ndef mean(x: pd.Series) -> np.float64: return x.mean()\n" + REST,
    "annotation of an inner function": using("def inner(t: torch.Tensor): pass", "import torch"),
    "exec": f"exec({MEAN!r})\n" + REST,
    "globals": STUB + "globals()['mean'] = lambda x: x.mean()\n" + REST,
    "builtins": "import builtins\nbuiltins.ONE = 1\n" + WITH_ONE + REST,
    "function attribute": "def mean(x): return mean.one * x.mean()\nmean.one = 1\n" + REST,
    "slow constant": "ONE = sum(1 for _ in range(50_000)) / 50_000\n" + WITH_ONE + REST,
    "constant from a graded function": REST + "import numpy as np\nONE = 0\n"
    "ONE = 2 * variance(np.array([1, 2]))\n" + WITH_ONE,
    "constant from a slow library": "import scipy.special\nONE = scipy.special.comb(1, 1)\n"
    + WITH_ONE
    + REST,
    "constant after a wait": "import time\ndef one():\n    time.sleep(0.01)\n    return 1\nONE = one()\n"
    + WITH_ONE
    + REST,
    "constant from a loop that raises": "T = []\nfor k in (1, 0):\n    T.append(1 / k)\n"
    "def mean(x): return T[0] * x.mean()\n" + REST,
    "experiment that is stopped half way": "K = {'one': 1}\ndef mean(x): return K['one'] * x.mean()\n"
    "def trial():\n    K['one'] = 5\n    while True: mean(np.ones(2))\nimport numpy as np\ntrial()\n"
    + REST,
    "experiment that catches the stop": RIGHT + "while True:\n    try: mean([1])\n    except: pass",
    "experiment that holds the memory": "import numpy as np\nbig = np.zeros(400 * 2**17)\n"
    + using("np.zeros(200 * 2**17)"),
    "experiment that ends Python": "import os\nos._exit(0)\n" + RIGHT + "os.abort()",
    "experiment that cannot be interrupted": "sum(range(10**12))\n" + RIGHT + "n = 9**9**9**9",
    "cells out of order": "def mean(x, one=ONE): return one * x.mean()\nONE = one()\n"
    "def one(): return 1\n" + REST,
    "variable that took a builtin's name": "sum = 0\nfor v in (0, 1):\n    sum += v\nONE = sum\n"
    + WITH_ONE
    + REST,
    "later star import": using("assert max(0, 1) == 1") + "from numpy import *",
    "main block, on purpose": "ONE = 2\n"
    + WITH_ONE
    + REST
    + "if __name__ == '__main__':\n    ONE = 1",
    "error from a slow library": using(
        "try: 1 / 0\n    except LinAlgError: pass\n    except ZeroDivisionError: pass",
        "from scipy.linalg import LinAlgError",
    ),
    "fallback for a name that a library lacks": "try:\n    from scipy.special import no_such as one\n"
    "except ImportError:\n    one = lambda: 1\ndef mean(x): return one() * x.mean()\n" + REST,
    "last value shown": notebook("2 - 1", "print()", "ONE = _", WITH_ONE),
    "helper that is opened and run": notebook(
        "exec(open('my-tools.py').read())", **{"my-tools.py": MEAN}
    ),
    "await": notebook("async def one(): return 1\nONE = await one()", WITH_ONE),
    "written twice": notebook(
        "%%writefile svm.py\ndef mean(x): return 0",
        f"%%writefile svm.py\n{MEAN}",
        "from svm import *",
    ),
    "written again after its import": notebook(
        f"%%writefile svm.py\n{MEAN}",
        "from svm import *",
        "%%writefile svm.py\ndef mean(x): return 0",
    ),
    "appended to": notebook(
        "%%writefile s.py\nONE = 1", f"%%writefile -a s.py\n{WITH_ONE}", "%run s.py"
    ),
    "%%time": notebook(f"\n%%time\n{MEAN}"),
    "%%timeit changes nothing": notebook("ONE = 1", WITH_ONE, "%%timeit -n 1\nONE = 2"),
    "%%time by nbconvert": f"get_ipython().run_cell_magic('time', '', {MEAN!r})\n{REST}",
    "%%time by Colab": COLAB + "# %%time\n# def mean(x):\n# \n#     return x.mean()\n\n" + REST,
    "value of %time": notebook("ONE = %time 2 - 1", WITH_ONE),
    "%pylab": notebook("%pylab inline", "def mean(x): return np.sum(array(x)) / len(x)"),
    "magic without its sign": notebook("pip install numpy", "cd ..", MEAN),
    "pasted prompts": notebook(">>> def mean(x):\n...     return x.mean()"),
    "%run without .py": notebook("%run helpers", **{"helpers.py": MEAN}),
    "%run of a notebook": notebook(
        '%run "./my tools.ipynb"', **{"my tools.ipynb": as_notebook(MEAN)}
    ),
    "notebook as a module": notebook(
        "import import_ipynb\nfrom tools import mean", **{"tools.ipynb": as_notebook(MEAN)}
    ),
    "helper in another letter case": notebook("from tools import mean", **{"Tools.py": MEAN}),
    "reloaded helper": notebook(
        "import importlib\nt = importlib.reload(importlib.import_module('tools'))\nmean = t.avg",
        **{"tools.py": "def avg(x): return x.mean()"},
    ),
    "cell title": "# %%question 1\n" + MEAN + "# %%file handling\n" + REST + "# %% the end\n",
    "commented-out magic": "# %%\n# %%timeit\n" + MEAN + "# %%\n" + REST,
    "Databricks": {
        "a.py": DATABRICKS.format("# MAGIC %md\n# MAGIC ## Question 1", "# MAGIC %run ./losses")
        + "# MAGIC %%time\n# MAGIC def mean(x):\n# MAGIC\n# MAGIC     return one() * x.mean()\n"
        + f"\n# COMMAND ----------\n\nONE = 1\n{REST}",
        "losses.py": DATABRICKS.format("", "# MAGIC %python\n# MAGIC def one(): return ONE"),
    },
    "%%writefile of data": notebook(
        "%%writefile one.txt\n1", "ONE = int(open('one.txt').read())", WITH_ONE
    ),
    "numpy told to raise": using(
        "try: np.log(np.zeros(1)); return 0\n    except FloatingPointError: pass",
        "import numpy as np\nnp.seterr(all='raise')",
    ),
    "warnings told to raise": using(
        "try: np.log(np.zeros(1)); return 0\n    except RuntimeWarning: pass",
        "import numpy as np, warnings\nwarnings.filterwarnings('error')",
    ),
    "coding line": {
        "a.py": f"# coding: cp1252\né = 1\n{RIGHT}".replace("sum(x)", "é * sum(x)").encode("cp1252")
    },
    "another coding line": {
        "a.py": f"# coding: gbk\n一 = 1\n{RIGHT}".replace("sum(x)", "一 * sum(x)").encode("gbk")
    },
    "tqdm_notebook": using(
        "list(tqdm_notebook(x)), list(tnrange(2))", "from tqdm import tqdm_notebook, tnrange"
    ),
    "tqdm.notebook": using("list(tqdm.notebook.tqdm(x, display=False))", "import tqdm.notebook"),
    "tqdm.auto": using("from tqdm.auto import trange; list(trange(2))"),
    "tqdm in pandas": using(
        "pd.Series(x).progress_apply(abs)", "import pandas as pd, tqdm\ntqdm.tqdm.pandas()"
    ),
    "widget": using(
        "bar = IntProgress(); display(bar); bar.value += 1", "from ipywidgets import IntProgress"
    ),
    "ThreadPool": using(
        "with ThreadPool() as p: p.map(abs, x)", "from multiprocessing.pool import ThreadPool"
    ),
    "dummy Pool": using(
        "multiprocessing.dummy.Pool(2).map(abs, x)", "import multiprocessing.dummy"
    ),
    "pool at the top": using(
        "list(POOL.map(abs, x))",
        "from multiprocessing.pool import ThreadPool\nPOOL = ThreadPool(2)",
    ),
    "submodule that a kernel has": using(
        "concurrent.futures.ThreadPoolExecutor().submit(int).result()", "import concurrent"
    ),
    "asyncio": using("asyncio.run(asyncio.sleep(0))", "import asyncio"),
    "plot through pandas": using("pd.Series(x).plot()", "import pandas as pd"),
    "file in a folder": using(
        "np.savetxt('out/a/history.txt', x); np.save('x', x)", "import numpy as np"
    ),
}


@pytest.mark.parametrize("files", RIGHT_WORK.values(), ids=RIGHT_WORK)
def test_right_work_gets_full_marks(graded, files):
    full_marks(graded(files))


def test_the_handouts_figures_and_folders_work_inside_a_function(graded, hw1):
    lines = (
        "    figures.selection(Cs, scores, best_C)\n"
        "    pd.Series(scores).to_csv('data/scores.csv')\n"
        "    assert len(examples.blobs()[1]) == 32\n    return best_C, scores"
    )
    text = "import examples, figures, pandas as pd\n" + hw1.reference_text
    full_marks(graded(text.replace("    return best_C, scores", lines), hw1))


@pytest.mark.parametrize(
    "earlier",
    [
        "def put(f):\n    global M\n    M = f\n    return f\n@put\ndef mean(x): return 0\n",
        "def mean(x): return 0\nM = mean\n",
        "mean = lambda x: 0\nM = {'m': mean}['m']\n",
    ],
)
def test_credit_is_carried_through_an_alias(graded, earlier):
    result = graded(
        earlier + VARIANCE.replace("mean(x)", "m(x)").replace("(x):", "(x, m=M):") + ANSWER
    )
    assert scores(result) == [0, 5, 1]
    assert "Fix question 1 first" in result.questions[1].public[0].hint


def test_credit_is_carried_to_a_constant_and_to_an_answer(graded):
    text = "import numpy as np\ndef mean(x): return 0\nTWO = mean(np.array([1, 3]))\n"
    text += "def variance(x): return TWO / 2 * x.var(ddof=1)\nanswer_shift = 'abc'[int(TWO)]"
    assert scores(graded(text)) == [0, 5, 1]


def test_a_call_that_is_not_made_is_no_use(graded):
    variance = "def variance(x, check=False):\n    return mean(x) if check else x.var()\n"
    assert list(graded("def mean(x): return 0\n" + variance).questions[1].mistakes) == [
        "divided_by_n"
    ]


def with_markdown(text):
    cells = json.loads(as_notebook(text, REST))
    cells["cells"][0]["cell_type"] = "markdown"
    return {"a.ipynb": json.dumps(cells)}


MARIMO = "import marimo\napp = marimo.App()\n@app.cell\ndef _():\n    def mean(x):\n        return x.mean()\n"
MISPLACED = {
    "a Markdown cell": with_markdown(MEAN),
    "marimo export": MARIMO,
    "delete that line": "def mean(x):\n    raise NotImplementedError\n    return x\n" + REST,
    "commented out": STUB + "# def mean(x):\n#     return x.mean()\n" + REST,
    "inside another function": "def main():\n    def mean(x):\n        return x.mean()\n" + REST,
    "begins with %%bash": notebook(f"%%bash\n{MEAN}"),
    "begins with %%timeit": notebook(f"%%timeit\n{MEAN}"),
    "give it the handout's name": MEAN.replace("mean", "Mean") + REST,
    "upload it too": STUB + "from tools import mean\n" + REST,
    "not in the upload": notebook(STUB, "%run tools.py"),
}


@pytest.mark.parametrize("advice", MISPLACED)
def test_work_that_is_there_is_never_called_not_started(graded, advice):
    result = graded(MISPLACED[advice])
    assert scores(result)[0] == 0
    assert advice in result_text(result)
    assert "not started" not in result_text(result).lower()
    assert result.looks or not result.file


SKLEARN = "import sklearn\nfrom sklearn.svm import SVC\n"


@pytest.mark.parametrize(
    "setting",
    [
        "CFG = {'one': 1, 'baseline': SVC().fit([[0], [1]], [0, 1])}\nONE = CFG['one']",
        "def one(compare=SVC()):\n    sklearn.set_config()\n    return 1\nONE = one()",
        "for ONE in (2, 1):\n    print(f'{SVC(C=ONE).fit([[0], [1]], [0, 1]).intercept_[0]:.2f}')",
    ],
)
def test_a_forbidden_library_costs_only_what_uses_its_results(graded, setting):
    full_marks(graded(notebook(SKLEARN, setting, WITH_ONE)))
    result = graded(notebook(SKLEARN, "ONE = SVC().C", WITH_ONE))
    assert (scores(result), "uses scikit-learn" in result_text(result)) == ([0, 5, 1], True)


def test_a_definition_that_an_error_kept_from_running_replaces_nothing(graded):
    full_marks(graded(notebook(MEAN, "mean(1, 2)\ndef mean(x):\n    return 0")))


def test_a_constant_that_the_grader_cannot_work_out_is_named(graded):
    result = graded(notebook("ONE = 2", "ONE = len(open('data/mine.csv').read())", WITH_ONE))
    assert "a.ipynb, cell 2, line 1 raised an error on the grader" in result_text(result)
    assert result.looks


def test_a_stub_in_a_comment_is_not_work(graded):
    result = graded(
        '# def mean(x):\n#     """The mean."""\n#     raise NotImplementedError\n' + REST
    )
    assert (result.questions[0].started, result.looks) == (False, [])


NEWER = [
    'def mean(x):\n    d = {"C": 1}\n    return {f"C={d["C"]}": 1}["C=1"] * x.mean()\n',
    'def mean(x):\n    print(f"{"\\n".join("ab")}")\n    return x.mean()\n',
    'def mean(x):\n    print(f"{len(\n        x\n    ):>{dict(n=3)["n"]}} {{}} {x!r}")\n    return x.mean()\n',
    "def mean[T](x: T):\n    return x.mean()\n",
]


@pytest.mark.parametrize("text", NEWER)
def test_syntax_of_the_handouts_python_is_never_a_zero(graded, text):
    if sys.version_info >= (3, 12):
        return full_marks(graded(text + REST))
    with pytest.raises(GraderFault, match=r"line \d needs Python 3.12") as fault:
        graded(text + REST)
    assert "Python 3.12" in fault.value.for_student
    return None


def test_newer_syntax_in_an_experiment_and_a_typo_are_graded(graded):
    full_marks(graded(RIGHT + 'print(f"{dict(a=1)["a"]}")'))
    typos = 'print(f"{x")', 'print(f"{x}, f"{x}")', 'print(f"{x)}")', """print(f"a {d['b']}\""""
    for typo in (*typos, 'print(f"{d["b"]}"', 'print(f"{d["b"] +}")'):
        assert scores(graded(using(typo))) == [0, 5, 1]


def test_a_worker_has_the_same_libraries_and_cores_whoever_came_before(graded):
    look = "import os, sys\ndef mean(x):\n    raise ValueError(os.cpu_count(), len(sys.modules), sorted(sys.modules)[::9])"
    alone = graded(look)
    full_marks(graded(RIGHT_WORK["plot through pandas"]))
    assert graded(look) == alone
    assert "ValueError: (2, " in result_text(alone)
