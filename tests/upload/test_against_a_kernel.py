"""A real IPython kernel says what a notebook means. The grader never gives less."""

import pytest
from jupyter_client.manager import start_new_kernel
from notebooks import CUT_SHORT, HARMFUL, exports, generate

from svmkit.authoring.samples import as_notebook

IS_RIGHT = "__import__('numpy').isclose(mean(__import__('numpy').array([1.0, 2, 6])), 3)"
SEEDS = [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 400))]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """Runs all the cells afresh, with errors allowed, and says whether `mean` is then right."""
    manager, client = start_new_kernel()

    def run(cells):
        options = {"allow_stdin": False, "stop_on_error": False, "output_hook": lambda _: None}
        for cell in [f"%reset -f\n%cd {tmp_path_factory.mktemp('kernel')}", *cells]:
            client.execute_interactive(cell, timeout=60, **options)
        reply = client.execute_interactive(f"assert {IS_RIGHT}", timeout=60, **options)
        return reply["content"]["status"] == "ok"

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def is_right(graded, name, text):
    result = graded({name: text})
    assert result.questions[1].score == 5
    return result.questions[0].score == 4


@pytest.mark.parametrize("seed", SEEDS)
def test_a_notebook_and_its_exports_mean_what_they_do_in_a_kernel(kernel, graded, seed):
    cells = generate(seed)
    files = {"a.ipynb": as_notebook(*cells)} | {f"{n}.py": t for n, t in exports(cells).items()}
    verdicts = {name: is_right(graded, name, text) for name, text in files.items()}
    assert verdicts == dict.fromkeys(files, kernel(cells)), cells


@pytest.mark.parametrize("seed", SEEDS)
def test_a_stop_or_a_rescue_never_costs_marks(kernel, graded, seed):
    cells = generate(seed, HARMFUL + CUT_SHORT)
    assert is_right(graded, "a.ipynb", as_notebook(*cells)) >= kernel(cells), cells
