"""What the tests share, apart from fixtures."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbclient
import nbformat

from svmkit.course.settings import read_settings
from svmkit.course.versions import too_new

ROOT = Path(__file__).parents[1]
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("solutions/*/assignment.toml"))
HAS_NEWER_LIBRARIES = bool(too_new(read_settings(ROOT / "solutions/hw1/assignment.toml")))

# A correct submission for the guide's small example, which most tests of the engine use.
MEAN = "def mean(x):\n    return sum(x) / len(x)\n"
VARIANCE = "def variance(x):\n    return sum([(v - mean(x)) ** 2 for v in x]) / (len(x) - 1)\n"
ANSWER = "answer_shift = 'c'\n"
RIGHT = MEAN + VARIANCE + ANSWER


def svmkit(*args, cwd=ROOT, **options):
    command = [sys.executable, "-m", "svmkit", *map(str, args)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=280, **options)


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def edit(path, old, new):
    assert old in path.read_text(), f"{old!r} is not in {path}"
    path.write_text(path.read_text().replace(old, new, 1))


def example_course(course):
    """A course that holds the guide's example, with short time limits. Returns its folder.

    It has the first three questions, and no data.
    """
    folder = shutil.copytree(ROOT / "docs/example/stats1", course / "solutions/stats1")
    shutil.rmtree(folder / "data")
    for file, start in [
        ("assignment.toml", "\n[questions.4]"),
        ("stats1.py", "\n# %% [markdown]\n# ### Question 4"),
    ]:
        (folder / file).write_text((folder / file).read_text().partition(start)[0])
    for name in ("mean", "variance"):
        edit(folder / "assignment.toml", f'["{name}"]', f'["{name}"]\nseconds = 1')
    return folder


def with_data(folder, files):
    """Give an assignment these data files."""
    write(folder.parents[1] / "datasets", {"loaders.py": "", "README.md": "", **files})
    edit(folder / "assignment.toml", "seed =", f"data = {list(files)}\nseed =")
    return folder


WRITTEN = """
# %% [markdown]
# ### Question 4 ({{q4.points}})
#
# Why n - 1?
#
# BEGIN SOLUTION
# The mean was fitted too. Rubric: all or nothing.
# END SOLUTION
"""


def with_written(folder, max_words=0):
    """Give the guide's example a fourth question, which is answered in words."""
    table = f"[questions.4]\npoints = 5\nwritten = true\nmax_words = {max_words}\n"
    edit(folder / "assignment.toml", "[questions.3]", f"{table}[questions.3]")
    edit(folder / "stats1.py", 'grader.check("q3")\n', f'grader.check("q3")\n{WRITTEN}')
    return folder


def scores(result):
    return [question.score for question in result.questions]


# Makes `import svmkit` fail unless it finds the student's own copy.
NOT_INSTALLED = (
    f"import sys; sys.path[:] = [p for p in sys.path if p != {str(ROOT / 'autograder')!r}]"
)


def run_notebook(path, saved=None, cwd=None):
    """Run all, and return the text shown and the number of figures."""
    notebook = saved or nbformat.read(path, 4)
    nbformat.write(notebook, path)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(NOT_INSTALLED))
    nbclient.execute(notebook, cwd=str(cwd or path.parent), timeout=200)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
    return text, sum("image/png" in output.get("data", {}) for output in outputs)


def run_pytest(folder, *args):
    command = [
        sys.executable,
        "-c",
        f"{NOT_INSTALLED}; import pytest; sys.exit(pytest.main())",
        *args,
    ]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, env=environment)
