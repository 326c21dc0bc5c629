"""Scaffolds, the rules on loops and calls, and masters as instructors keep them."""

import json

import jupytext
import nbformat
import pytest
from support import RIGHT, edit, example_course, scores, write

from svmkit.authoring.notebook import student_notebook, student_script
from svmkit.authoring.student_zip import student_files
from svmkit.authoring.verify.run import verify
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError

MASTER = """
# %%
import numpy as np

def slow(x):
    total = 0
    for value in x:
        # Add this one's square.
        # BEGIN SOLUTION
        total += value**2
        # END SOLUTION
    return total

def fast(x):
    return np.dot(  # SOLUTION
        x, x
    )

def ends(x):
    low, high = min(x), max(x)  # SOLUTION
    return high - low
"""
SETTINGS = """
title = "Squares"
seed = "secret"
[questions.1]
points = 1
functions = ["slow"]
[questions.2]
points = 2
functions = ["fast"]
loops = false
forbidden = ["slow"]
[questions.3]
points = 4
functions = ["ends"]
"""
CHECKS = "import numpy as np\nfrom svmkit.checks import check, expect\n" + "".join(
    f'@check(question={n})\ndef of_{name}(student):\n    "Right."\n'
    f"    expect(student.{name}(np.array([1, 2, 4])), {value})\n"
    for n, name, value in [(1, "slow", 21), (2, "fast", 21), (3, "ends", 3)]
)
SLOW = "import numpy as np\ndef slow(x):\n    return sum(v * v for v in x)\n"
WRONG = "import numpy as np\ndef slow(x):\n    return 0\n"


@pytest.fixture(scope="module")
def squares(tmp_path_factory):
    files = {"sq.py": MASTER, "assignment.toml": SETTINGS}
    files |= dict.fromkeys(["public_checks.py", "hidden_checks.py"], CHECKS)
    return open_key(write(tmp_path_factory.mktemp("scaffolds") / "solutions/sq", files))


def test_a_scaffold_reaches_students_and_is_not_started_until_they_change_it(graded, squares):
    script = student_script(squares)
    assert "Add this one's square.\n        raise NotImplementedError\n    return total" in script
    assert "    return ...\n" in script and "low, high = ..., ..." in script and "dot" not in script
    assert verify(squares).unfair == []
    assert not any(question.started for question in graded(script, squares).questions)
    assert graded(script.replace("..., ...", "x[0], x[-1]"), squares).score == 4


@pytest.mark.parametrize(
    "first, fast, line",
    [
        (SLOW, "def fast(x):\n    return slow(x)", 5),
        (WRONG, "def fast(x):\n    return slow(x)", 5),
        (SLOW, "def fast(x):\n    return np.apply_along_axis(slow, 0, x)", 5),
        (SLOW, "def fast(x):\n    return slow.__wrapped__(x)", 5),
        (SLOW, "fast = slow", 3),
        (SLOW, "@lambda f: lambda x: f(x)\ndef fast(x):\n    return sum(v * v for v in x)", 6),
        (SLOW, "def fast(x):\n    return sum([v * v for v in x])", 5),
        (SLOW, "def own(x):\n    return sum(v * v for v in x)\nfast = lambda x: own(x)", 5),
    ],
)
def test_a_loop_or_a_forbidden_graded_function_earns_nothing(graded, squares, first, fast, line):
    question = graded(first + fast, squares).questions[1]
    assert question.score == 0 and f"sq.py, line {line}" in question.public[0].output


def test_loops_elsewhere_and_other_graded_functions_are_allowed(graded, squares):
    text = f"""{SLOW}
def fast(x):
    for v in x: pass
ONES = [1 for _ in range(3)]
def ends(x):
    return [v for v in x][-1] - x[0]
def fast(x):
    "There is no for here."
    return (x * ONES) @ x + 0 * ends(x)
print([slow([n]) == fast(np.array([n, 0, 0])) for n in range(3)])
"""
    assert scores(graded(text, squares)) == [1, 2, 4]


@pytest.fixture
def as_notebook(tmp_path):
    """Makes the example's master an .ipynb, with one more cell. Gives its folder."""

    def run(cell):
        folder = example_course(tmp_path)
        notebook = jupytext.read(folder / "stats1.py")
        notebook.metadata = {"otter": {"tests": "SECRET"}}
        for code in (its for its in notebook.cells if its.cell_type == "code"):
            code.outputs = [nbformat.v4.new_output("stream", text="SECRET")]
            code.metadata = {"note": "SECRET", "nbgrader": {"solution": False, "locked": True}}
        notebook.cells.append(cell)
        nbformat.write(notebook, folder / "stats1.ipynb")
        (folder / "stats1.py").unlink()
        return folder

    return run


def test_a_notebook_serves_as_the_master_without_its_outputs_or_metadata(
    as_notebook, graded, stats1
):
    last = nbformat.v4.new_code_cell('%matplotlib inline\nprint("stats1.ipynb")')
    key = open_key(as_notebook(last))
    files = student_files(key)
    assert not any("SECRET" in text for text in files.values() if isinstance(text, str))
    assert "x.sum()" not in files["stats1.ipynb"] and graded(RIGHT, key).score == 10
    ours, theirs = (json.loads(student_notebook(its))["cells"] for its in (key, stats1))
    assert ours[:-3] == theirs[:-2] and "".join(ours[-3]["source"]) == last.source


@pytest.mark.parametrize(
    "kind, source, metadata, remedy",
    [
        ("raw", "# BEGIN TESTS", {}, "Move the tests"),
        ("raw", "# BEGIN QUESTION\nname: q1", {}, "assignment.toml"),
        ("raw", "# ASSIGNMENT CONFIG", {}, "assignment.toml"),
        ("raw", "# BEGIN SOLUTION", {}, "Each cell needs its own two"),
        ("code", "# HIDDEN\nassert mean([1]) == 1", {}, "Move the tests"),
        ("code", "# hidden\nassert mean([1]) == 1", {}, "Move the tests"),
        ("code", "## Hidden Test ##\nmean([1])", {}, "Move the tests"),
        ("code", '""" # BEGIN TEST CONFIG\nhidden: true\n"""', {}, "Move the tests"),
        ("code", "### BEGIN HIDDEN TESTS\n1\n### END HIDDEN TESTS", {}, "Move the tests"),
        ("code", "### AUTOTEST mean([1])", {}, "Move the tests"),
        ("code", "x = 1  # SOLUTION NO PROMPT", {}, "Write one of those"),
        ("code", "x = 1  # solution", {}, "Write one of those"),
        ("code", "# START SOLUTION\nx = 1", {}, "Write one of those"),
        ("code", "# BEGIN_SOLUTION\nx = 1", {}, "Write one of those"),
        ("code", "# SOLUTION\nx = 1", {}, "only a simple statement"),
        ("code", "x = 1  # IGNORE", {}, "Put it between"),
        ("code", "if True:  # SOLUTION\n    x = 1", {}, "only a simple statement"),
        ("code", "grader = otter.Notebook()", {}, "Delete it"),
        ("markdown", "**SOLUTION:** Because.", {}, "Put it between"),
        ("markdown", "=== BEGIN MARK SCHEME ===\nTwo.", {}, "rubric"),
        ("markdown", "Because.", {"nbgrader": {"solution": True}}, "remove that metadata"),
        ("code", "x = 1", {"tags": ["otter_assign_solution_cell"]}, "remove that metadata"),
        ("code", "x = 1", {"tags": ["solution"]}, "remove that metadata"),
    ],
)
@pytest.mark.parametrize("is_paired", [False, True])
def test_another_graders_marker_stops_the_build(
    as_notebook, kind, source, metadata, remedy, is_paired
):
    make = getattr(nbformat.v4, f"new_{kind}_cell")
    folder, place = as_notebook(make(source, metadata=metadata)), r"stats1.ipynb, cell 11\b"
    if is_paired:
        jupytext.write(
            jupytext.read(folder / "stats1.ipynb"), folder / "stats1.py", fmt="py:percent"
        )
        (folder / "stats1.ipynb").unlink()
        place = r"stats1.py, line \d+"
    with pytest.raises(CourseError, match=f"{place}.*{remedy}"):
        open_key(folder)


def test_a_solution_in_another_file_or_a_second_master_stops_the_build(tmp_path):
    folder = example_course(tmp_path)
    jupytext.write(jupytext.read(folder / "stats1.py"), folder / "stats1.ipynb")
    assert open_key(folder).spec.points == 10
    edit(folder / "stats1.py", "import numpy as np", "import numpy as np\nimport helpers")
    write(folder, {"helpers.py": "x = 1  # SOLUTION"})
    with pytest.raises(CourseError, match="two masters that differ"):
        open_key(folder)
    (folder / "stats1.ipynb").unlink()
    with pytest.raises(CourseError, match="would get helpers.py as it is"):
        student_files(open_key(folder))
