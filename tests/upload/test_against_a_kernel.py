"""A real IPython kernel says what a notebook means. The grader gives neither less nor more."""

import pytest
from jupyter_client.manager import start_new_kernel
from notebooks import CUT_SHORT, DATA, exports, generate
from support import example_course, with_data, write

from svmkit.authoring.samples import as_notebook
from svmkit.grading.prepare import open_key

IS_RIGHT = "__import__('numpy').isclose(mean(__import__('numpy').array([1.0, 2, 6])), 3)"
SEEDS = [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 400))]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """Runs all the cells afresh, with errors allowed, and says whether `mean` is then right."""
    manager, client = start_new_kernel()

    def run(cells):
        options = {"allow_stdin": False, "stop_on_error": False, "output_hook": lambda _: None}
        folder = write(tmp_path_factory.mktemp("kernel"), {"data/ks.csv": DATA})
        for cell in [f"%reset -f\n%cd {folder}", *cells]:
            client.execute_interactive(cell, timeout=60, **options)
        reply = client.execute_interactive(f"assert {IS_RIGHT}", timeout=60, **options)
        return reply["content"]["status"] == "ok"

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return open_key(with_data(example_course(tmp_path_factory.mktemp("course")), {"ks.csv": DATA}))


@pytest.fixture
def is_right(graded, key):
    def run(name, text):
        result = graded({name: text}, key)
        assert result.questions[1].score == 5
        return result.questions[0].score == 4

    return run


@pytest.mark.parametrize("seed", SEEDS)
def test_a_notebook_and_its_exports_mean_what_they_do_in_a_kernel(kernel, is_right, seed):
    cells = generate(seed)
    files = {"a.ipynb": as_notebook(*cells)} | {f"{n}.py": t for n, t in exports(cells).items()}
    verdicts = {name: is_right(name, text) for name, text in files.items()}
    assert verdicts == dict.fromkeys(files, kernel(cells)), cells


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rest_of_a_cell_changes_nothing_after_an_error(kernel, is_right, seed):
    cells = [cell for cell in generate(seed, CUT_SHORT) if cell != "del mean"]
    assert is_right("a.ipynb", as_notebook(*cells)) == kernel(cells), cells
