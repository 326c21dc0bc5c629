"""A student's own machine tells the truth, and checking changes none of their files."""

import json
import os
import re
import subprocess
import sys
import time

import psutil
import pytest
from jupyter_client.manager import start_new_kernel
from support import (
    ANSWER,
    MEAN,
    NOT_INSTALLED,
    RIGHT,
    VARIANCE,
    example_course,
    run_pytest,
    with_written,
    write,
)

from svmkit.authoring.archive import zipped
from svmkit.authoring.samples import as_notebook
from svmkit.authoring.student_zip import student_files
from svmkit.grading.prepare import open_key
from svmkit.upload.written import PLACEHOLDER

WITHOUT_OTTER = "sys.modules['otter'] = None"


@pytest.fixture(scope="module")
def handout(stats1):
    return student_files(stats1)


def first_cell(files):
    [notebook] = [text for name, text in files.items() if name.endswith(".ipynb")]
    return "".join(json.loads(notebook)["cells"][0]["source"])


class Kernel:
    def __init__(self):
        self.manager, self.client = start_new_kernel()

    def start_afresh(self, folder, *cells):
        """As a new kernel in this folder would be, which takes longer to get."""
        self.run(
            f"{NOT_INSTALLED}; {WITHOUT_OTTER}; import os; os.chdir({str(folder)!r}); "
            "get_ipython().reset(); get_ipython().user_ns['_dh'][:] = [__import__('os').getcwd()]"
        )
        self.run(*cells)

    def run(self, *cells, interrupt_after=None):
        """What the last cell shows."""
        for cell in cells:
            shown = []

            def hear(message, shown=shown):
                content = message["content"]
                if message["msg_type"] == "execute_input" and interrupt_after:
                    time.sleep(interrupt_after)
                    self.manager.interrupt_kernel()
                shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))
                shown.extend(content.get("traceback", []))

            self.client.execute_interactive(cell, output_hook=hear, timeout=120)
        return "".join(shown)


@pytest.fixture(scope="module")
def running():
    kernel = Kernel()
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(running, handout, tmp_path):
    running.start_afresh(write(tmp_path, handout), first_cell(handout))
    return running


def save(kernel, handout, folder, *cells, name="stats1.ipynb"):
    write(folder, {name: as_notebook(first_cell(handout), *cells)})
    kernel.run(*cells)


def is_green(kernel):
    return kernel.run("check_saved().passed_all") == "True"


def test_a_question_can_be_named_as_people_name_it(kernel):
    kernel.run(MEAN)
    for name in ("'q1'", "'Q1'", "1", "'q1a'", "'question 1'", "'mean'", "mean"):
        assert "1 of 1 public checks pass" in kernel.run(f"grader.check({name})")
    assert kernel.run("grader.check('q77')").splitlines() == [
        "There is no question 'q77' in stats1.",
        'They go from grader.check("q1") to grader.check("q3").',
    ]


def test_an_endless_loop_gets_three_lines_or_the_graders_time(kernel):
    kernel.run("def mean(x):\n    while True: pass", VARIANCE)
    lines = kernel.run("grader.check('q1')", interrupt_after=0.5).splitlines()
    assert re.fullmatch(r"The check was interrupted in mean \(cell In\[\d+\], line 2\):", lines[0])
    assert lines[1:] == ["    while True: pass", "Is there a loop that never ends?"]
    assert "mean ran out of time: it has 1 s" in kernel.run("grader.check('q1')")


def test_an_interrupt_names_the_loop_and_not_the_helper_that_it_calls(kernel):
    endless = "def variance(x):\n    n = 0\n    while n < 1:\n        mean(x)"
    kernel.run("import time\ndef mean(x):\n    for v in x:\n        time.sleep(0.01)", endless)
    lines = kernel.run("grader.check('q2')", interrupt_after=0.3).splitlines()
    assert re.fullmatch(r"The check was interrupted in variance \(.*, line 3\):", lines[0])
    assert lines[1] == "    while n < 1:"


@pytest.mark.parametrize(
    "earlier", ["def mean(x): raise NotImplementedError", "def mean(x): return 1"]
)
def test_a_latest_version_that_has_a_syntax_error_is_said_not_to_be_checked(kernel, earlier):
    said = kernel.run(earlier, "def mean(x):\n    return sum(x / len(x)", "grader.check('q1')")
    assert "latest version of mean has not been run or checked" in said
    assert "syntax error in line 2:\n    return sum(x / len(x)" in said
    assert "not started" not in said
    assert "latest" not in kernel.run(MEAN, "grader.check('q1')")


WRITERS = {
    "sqlite": ("import sqlite3", "sqlite3.connect(f'file:{PATH}.db?mode=rwc', uri=True).execute('create table t(a)')"),
    "thread pool": ("import numpy as np\nfrom concurrent.futures import ThreadPoolExecutor\nPOOL = ThreadPoolExecutor()", "POOL.submit(np.savetxt, PATH, x)"),
    "pool out of sight": ("import numpy as np, concurrent.futures as f\nPOOLS = [f.ThreadPoolExecutor()]", "POOLS[0].submit(np.savetxt, PATH, x).exception()"),
    "late thread": ("import threading, os", "threading.Timer(0.05, os.remove, [PATH]).start()"),
    "open file": ("LOG = open('history.txt', 'a')", "print(x, file=LOG, flush=True)"),
    "log": ("import logging\nLOG = logging.FileHandler('history.txt')\nlogging.getLogger('a').addHandler(LOG)", "logging.getLogger('a').warning('called')"),
}  # fmt: skip


@pytest.mark.parametrize("before, line", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("taken", [True, False], ids=["by a check", "by the search"])
def test_no_way_of_writing_changes_a_file(kernel, handout, tmp_path, before, line, taken):
    write(tmp_path, {"history.txt": "mine"})
    mean = (
        f"def mean(x):\n    if len(x) {'>' if taken else '<'} 0:\n        {line}\n    return max(x)"
    )
    save(kernel, handout, tmp_path, f"PATH = {str(tmp_path / 'history.txt')!r}", before, mean)
    files = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert "0 of 1 public checks pass" in kernel.run("grader.check('q1')")
    kernel.run("import time; time.sleep(0.1)", "LOG.close()")
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == files


def test_a_function_that_logs_to_an_open_file_passes(kernel):
    mean = MEAN.replace("    return", "    print(x, file=LOG)\n    return")
    assert "1 of 1" in kernel.run("LOG = open('log.txt', 'w')", mean, "grader.check('q1')")
    kernel.run("LOG.close()")


def test_a_worker_in_an_endless_loop_ends_with_its_kernel(handout, tmp_path):
    write(tmp_path, {**handout, "stats1.py": "while True: pass\n" * 3 + RIGHT})
    command = [sys.executable, "-c", f"{NOT_INSTALLED}; import pytest; pytest.main([])"]
    parent = psutil.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL)
    while not (workers := [p for p in parent.children() if p.cpu_times().user > 1]):
        assert parent.poll() is None
        time.sleep(0.05)
    parent.kill()
    parent.wait()
    for _ in range(50):  # a statement's own limit is further off
        time.sleep(0.04)
        if not workers[0].is_running() or workers[0].status() == psutil.STATUS_ZOMBIE:
            return
    workers[0].kill()
    pytest.fail("the worker has outlived its parent")


def test_checking_changes_no_file_and_shows_no_figure(kernel, handout, tmp_path):
    write(tmp_path, {"history.txt": "mine", "old.txt": "mine"})
    mean = (
        "import os, numpy as np, matplotlib.pyplot as plt\nfrom pathlib import Path\nHERE = Path.cwd()\n"
        "def mean(x):\n    plt.plot(x); plt.savefig('plot.png'); plt.show()\n"
        "    np.savetxt(HERE / 'history.txt', x)\n    return x.mean()"
    )
    experiments = [f"os.remove({str(tmp_path / 'old.txt')!r})", "open('history.txt', 'w')"]
    save(kernel, handout, tmp_path, mean, VARIANCE, ANSWER)
    write(
        tmp_path,
        {"stats1.ipynb": as_notebook(first_cell(handout), mean, VARIANCE, ANSWER, *experiments)},
    )
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert re.fullmatch(
        "Question 1: mean +1 of 1 public checks pass", kernel.run("grader.check(1)")
    )
    assert is_green(kernel)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


@pytest.mark.parametrize(
    "line, said",
    [
        ("open('README.md').read()", "No such file"),
        ("__import__('importlib').import_module('sklearn')", "uses scikit-learn"),
        ("__import__('subprocess').run(['true'])", "cannot start processes"),
        ("__import__('time').sleep(0.25)", "mean is slow"),
    ],
)
def test_the_last_cell_is_not_green_for_what_the_grader_fails(
    kernel, handout, tmp_path, line, said
):
    mean = f"def mean(x):\n    {line}\n    return x.mean()"
    save(kernel, handout, tmp_path, mean, "def variance(x): return x.var(ddof=1)", ANSWER)
    assert said in kernel.run("last = check_saved()", "last")
    assert kernel.run("last.passed_all") == "False"


def test_the_last_cell_checks_the_open_notebook_and_notices_unsaved_work(kernel, handout, tmp_path):
    save(kernel, handout, tmp_path, MEAN, VARIANCE, ANSWER, name="mine.ipynb")
    write(tmp_path, {"Untitled.ipynb": as_notebook("def mean(x): return 0")})
    assert "graded mine.ipynb" in kernel.run("check_saved()")
    assert is_green(kernel)
    assert "mine.ipynb is not saved: its answer_shift" in kernel.run(
        "answer_shift = 'a'", "check_saved()"
    )


def test_a_deleted_cell_is_named_only_while_it_is_needed(kernel, handout, tmp_path):
    kernel.run("def total(x): return sum(x)")
    save(kernel, handout, tmp_path, MEAN.replace("sum", "total"), VARIANCE, ANSWER)
    assert "total was run, but is not in stats1.ipynb" in kernel.run("check_saved()")
    save(kernel, handout, tmp_path, MEAN, VARIANCE, ANSWER)
    assert is_green(kernel)


def test_a_deleted_import_is_named(kernel, handout, tmp_path):
    kernel.run("import math")
    save(kernel, handout, tmp_path, MEAN.replace("sum", "math.fsum"), VARIANCE, ANSWER)
    assert "math was run, but is not in stats1.ipynb" in kernel.run("check_saved()")


def test_the_last_cell_names_the_function_of_a_line(kernel, handout, tmp_path):
    save(kernel, handout, tmp_path, MEAN.replace("/", "*"))
    assert "Look at stats1.ipynb, cell 2, line 2, in mean:" in kernel.run("check_saved()")


def test_an_answer_in_words_must_be_freshly_saved_and_within_its_limit(running, tmp_path):
    files = student_files(open_key(with_written(example_course(tmp_path / "course"), max_words=3)))
    running.start_afresh(write(tmp_path, files), first_cell(files), RIGHT)

    def saved(words):
        notebook = json.loads(files["stats1.ipynb"].replace(PLACEHOLDER, words))
        notebook["cells"] += json.loads(as_notebook(RIGHT))["cells"]
        return write(tmp_path, {"stats1.ipynb": json.dumps(notebook)}) / "stats1.ipynb"

    saved("One - two, three.")
    assert is_green(running)
    said = running.run("check_saved()")
    assert "Save the notebook now" in said
    assert re.search(r"as saved \d+ s ago.*\n.*ends .*two, three", said)
    os.utime(saved("One."), (0, time.time() - 60))
    assert not is_green(running)
    saved("One two three four.")
    assert "4 words found, which is over the limit of 3" in running.run("(last := check_saved())")
    assert running.run("last.passed_all") == "False"


def test_a_renamed_notebook_is_not_taken_for_a_fresh_one_of_its_name(running, handout, tmp_path):
    path = write(tmp_path, handout) / "stats1.ipynb"
    running.start_afresh(tmp_path, f"__session__ = {str(path)!r}", first_cell(handout))
    path.rename(tmp_path / "mine.ipynb")
    save(running, handout, write(tmp_path, handout), RIGHT, name="mine.ipynb")
    assert "graded mine.ipynb" in running.run("check_saved()")


def test_the_checks_are_found_from_the_folder_above_and_after_chdir(running, handout, tmp_path):
    write(tmp_path / "course/stats1", handout)
    running.start_afresh(tmp_path, first_cell(handout))
    save(running, handout, tmp_path / "course/stats1", MEAN, VARIANCE, ANSWER, "os.chdir('/')")
    assert "1 of 1" in running.run(first_cell(handout), "grader.check('q1')")
    assert is_green(running)


VANISHING = """
import os, unittest.mock
def scan(path, real=os.scandir):
    if str(path).endswith("vanishing"):
        os.rmdir(path)
    return real(path)
os.mkdir("vanishing")
with unittest.mock.patch("os.scandir", scan):
    last = check_saved()
last.passed_all
"""


def test_a_folder_may_vanish_while_helpers_are_looked_for(kernel, handout, tmp_path):
    save(kernel, handout, tmp_path, MEAN, VARIANCE, ANSWER)
    assert kernel.run(VANISHING) == "True"


def test_two_assignments_share_a_folder_and_a_kernel(running, handout, tmp_path):
    other = example_course(tmp_path / "course")
    (other / "stats1.py").rename(other / "stats2.py")
    write(
        other,
        {
            "mistakes.py": "",
            "public_checks.py": (other / "public_checks.py").read_text().replace("three", "3"),
        },
    )
    second = student_files(open_key(other.rename(other.with_name("stats2"))))
    zips = {
        "student.zip": zipped({f"stats1/{name}": data for name, data in handout.items()}),
        "student (1).zip": zipped({f"stats2/{name}": data for name, data in second.items()}),
    }
    running.start_afresh(write(tmp_path / "content", zips), "def mean(x): return 0")
    for files, word in [(handout, "three"), (second, "3"), (handout, "three")]:
        assert f"mean of {word} numbers" in running.run(first_cell(files), "grader.check('q1')")


def test_otter_runs_the_same_checks(handout, tmp_path):
    write(tmp_path, {**handout, "stats1.py": RIGHT.replace("/ (len(x) - 1)", "/ len(x)")})
    command = [sys.executable, "-c", f"{NOT_INSTALLED}; from otter.cli import cli; cli()"]
    command += ["check", "stats1.py"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "q1 results: All test cases passed" in shown
    assert "Look at the divisor again" in shown


def test_pytest_runs_experiments_where_they_harm_nothing(handout, tmp_path):
    harm = f"open('notes.txt', 'w')\nopen({str(tmp_path / 'notes.txt')!r}, 'w')\nwhile True: pass"
    write(tmp_path, {**handout, "stats1.py": RIGHT + harm, "notes.txt": "mine"})
    said = run_pytest(tmp_path).stdout
    assert "3 passed" in said
    assert "was stopped: it takes more than 4 s. It begins `while True: pass`" in said
    assert (tmp_path / "notes.txt").read_text() == "mine"
