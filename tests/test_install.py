"""The product as users install it: outside the checkout, from a wheel and from a git URL."""

import json
import subprocess
import sys

import pytest
from support import ROOT, write

pytestmark = pytest.mark.slow

READ_THE_SOLUTION = """
import numpy, pathlib
def hinge_loss(w, b, X, y):
    open(pathlib.Path(numpy.__file__).parents[1] / "svmkit/bundled/solutions/hw1/hw1.py").read()
"""


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_works_once_installed(tmp_path, source):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, svmkit = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/svmkit"
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(pip, "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    run(pip, "install", "-q", package)
    assert "Score: 100 of 100" in run(svmkit, "demo", cwd=tmp_path)

    write(tmp_path, {"a.py": READ_THE_SOLUTION})
    results = json.loads(run(svmkit, "grade", "hw1", "a.py", "--json", cwd=tmp_path))
    assert "PermissionError" in results["tests"][0]["output"]
