"""Generated notebooks for the guide's example, which mix ways of defining things with experiments."""

import random

import jupytext
import nbconvert
import nbformat

# Each sets the constant K to {k}. A mean is right if it ends up multiplied by 1.
CONSTANTS = [
    "K = {k}",
    "def set_up():\n    global K\n    K = {k}\n    return True\nok = set_up()",
    "T = {{}}\nalias = T\nalias['k'] = {k}\nK = T['k']",
    "try:\n    from no_such_library import K\nexcept ImportError:\n    K = {k}",
    "K = %time {k} + 0",
    "%%capture\nprint('set')\nK = {k}",
    "import time\ntime.sleep(0.001)\n(K := {k})",
    "globals().update(K={k})",
    "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\nclass C:\n"
    "    ks: ClassVar[list] = [{k}]\nK = C().ks[0]",
    "with open('k.txt', 'w') as file:\n    file.write('{k}')\nK = int(open('k.txt').read())",
    "K = 0\nfor _ in range({k} * 20_000):\n    K += 1\nK //= 20_000",
    "import numpy as np\nK = variance(np.array([0.0, 2.0])) / 2 * {k}",
    "import scipy.special\nK = scipy.special.comb({k}, 1)",
    "import pandas as pd\nK = int(pd.read_csv('data/ks.csv')['k'][{k}])",
    "ROWS = list(range(100))\nfor n in range(100, {k} * 10_000):\n    ROWS.append(n)\n#--\n"
    "K = len(ROWS) / 10_000",
    "if __name__ == '__main__':\n    K = {k}\nelse:\n    K = 3",
    "import numpy as np\nnp.random.seed({k})\n#--\nK = 1 + (np.random.rand() > 0.42)",
    "import matplotlib.pyplot as plt\nK = int(plt.plot([{k}])[0].get_ydata()[0])\nplt.close()",
    "K = 3\nwhile K > {k}:\n    K -= variance(__import__('numpy').array([0, 1])) * 2",
]
DATA = "k\n0\n1\n2\n"  # the handout's data/ks.csv
# Each defines mean as {value}.
MEANS = [
    "def mean(x):\n    return {value}",
    "mean = lambda x: {value}",
    "%%time\ndef mean(x):\n    return {value}",
    "def make():\n    def inner(x):\n        return {value}\n    return inner\nmean = make()",
    "R = {{}}\ndef put(f):\n    R['m'] = f\n    return f\n@put\ndef avg(x):\n    return {value}\n"
    "def mean(x):\n    return R['m'](x)",
    "import functools\nmean = functools.partial(lambda s, x: s * {value}, 1)",
    "class M:\n    def __call__(self, x):\n        return {value}\nmean = M()",
    "class N:\n    @staticmethod\n    def of(x):\n        return {value}\nmean = N.of",
    "if len('ab') == 2:\n    def mean(x):\n        return {value}\n    mean(__import__('numpy').ones(2))",
    "try:\n    def mean(x):\n        return {value}\n    mean(None)\nexcept AttributeError:\n    pass",
    "if __name__ == '__main__':\n    def mean(x):\n        return {value}",
    "for _ in range(2):\n    def mean(x):\n        return {value}",
    "exec('def mean(x): return {value}')",
    "def install():\n    global mean\n    def mean(x):\n        return {value}\ninstall()",
    "def mean(x, k=K):\n    return k * x.mean()",
    "%%writefile tools.py\ndef mean(x):\n    return {k} * x.mean()\n#--\n%run tools",
]
EXPERIMENTS = [
    "import numpy as np\nprint(mean(np.ones(3)), variance(np.arange(4.0)))",
    "total = 0\nfor i in range(30_000):\n    total += i",
    "data = open('/no/such/file.csv').read()",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.close('all')",
    "import time\ntime.sleep(0.001)",
    "%env SEED=1",
    "print(oops",
    "name = input()",
    "%timeit -n 1 -r 1 sum([1])",
    "rest = (7\n% 4)",
    "if False:\n    def mean(x):\n        return {value}",
    "%timeit -n 1 -r 1 K = {k}",
    "def unused():\n    global K\n    K = {k}",
    "del mean",
]
# Only a notebook says where a cell ends. Each comes after K and mean have been made.
CUT_SHORT = [
    "1 / 0\nK = {k}",
    "K = {k}\nopen('/no/such/file.csv')\nK = 3",
    "no_such_name\ndef mean(x):\n    return {value}",
    "K = {k} + no_such_name",
    "ROWS = [{k}]\n#--\nraise SystemExit\nROWS.append(2)\n#--\nK = ROWS[-1]",
]


def generate(seed, endings=()):
    rng = random.Random(seed)

    def some(kinds, count):
        ks = [rng.choice([1, 1, 2]) for _ in range(count)]
        values = [rng.choice(["K * x.mean()", f"{k} * x.mean()"]) for k in ks]
        return [rng.choice(kinds).format(k=k, value=v) for k, v in zip(ks, values, strict=True)]

    cells = [*some(CONSTANTS, rng.randint(1, 2)), *some(MEANS, rng.randint(1, 2))]
    cells = ["def variance(x):\n    return x.var(ddof=1)", *cells, *some(CONSTANTS, seed % 2)]
    for cell in some(EXPERIMENTS, rng.randint(0, 5)):
        cells.insert(rng.randint(1, len(cells)), cell)
    cells += some(endings, rng.randint(1, 2)) if endings else []
    return [part for cell in cells for part in cell.split("\n#--\n")]


def as_colab_writes_it(cells):
    blocks = []
    for cell in cells:
        lines = cell.split("\n")
        marked = [f"# {line}" if cell[:2] == "%%" or line[:1] == "%" else line for line in lines]
        header = ["# Commented out IPython magic to ensure Python compatibility."]
        blocks.append("\n".join(header + marked if marked != lines else lines))
    return "\n\n".join(blocks)


def exports(cells):
    kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells], metadata=kernel
    )
    return {
        "nbconvert": _NBCONVERT.from_notebook_node(notebook)[0],
        "percent": jupytext.writes(notebook, "py:percent"),
        "light": jupytext.writes(notebook, "py:light"),
        "colab": as_colab_writes_it(cells),
    }


_NBCONVERT = nbconvert.PythonExporter()
