"""Time svmkit beside stock Otter. Usage: bench.py [ASSIGNMENT]

The stock autograder runs the very same checks, in the notebook's process as Otter does. It imports
scikit-learn, as any tests that compare with it must, but is given the expected values ready made.
The submissions hold no experiments, which it would run and svmkit would not.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

import nbclient
import nbformat
import psutil

from svmkit.authoring.archive import zipped
from svmkit.authoring.build import build
from svmkit.authoring.samples import as_notebook, generated_class, solution
from svmkit.course.folders import assignment_folders
from svmkit.grading.grade import upload_of
from svmkit.grading.judge import judge
from svmkit.grading.parallel import cores
from svmkit.grading.prepare import open_key
from svmkit.submission import runtime
from svmkit.submission.call import call
from svmkit.submission.choose import load
from svmkit.submission.here import Here

BIN = Path(sys.executable).parent
REPEATS, STOCK_SAMPLE, SHARE_SAMPLE, CLASS = 5, 30, 90, 300

STOCK_TEST = """
import sys
from pathlib import Path
import sklearn.model_selection, sklearn.svm
from otter.test_files import test_case
from svmkit.checks.check import run_checks
from svmkit.checks.stored import remembering
from svmkit.grading.prepare import open_key
from svmkit.local import Live

OK_FORMAT, name = False, "q{number}"
if not hasattr(sys, "assignment"):
    sys.assignment = open_key(Path({folder!r}))

@test_case(points={points})
def checks(env):
    a = sys.assignment
    ours = [check for check in a.public + a.hidden if check.question == {number}]
    with remembering(a.known):
        assert all(r.passed for r in run_checks(ours, Live(env, a.spec), a.spec, a.extras))
"""


@dataclass
class Cost:
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.cpu:7.2f} s CPU {self.megabytes:5.0f} MB"


def busy_seconds():
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def measure(*commands, workers=1, watch=False):
    """CPU is the whole machine's. Memory is the peak of the processes' summed shares (PSS)."""

    def run(command):
        subprocess.run(command, check=True, capture_output=True)

    began, busy, peak = time.perf_counter(), busy_seconds(), 0
    with ThreadPoolExecutor(workers) as pool:
        runs = [pool.submit(run, command) for command in commands]
        while watch and not all(future.done() for future in runs):
            with contextlib.suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_full_info().pss for child in children))
            wait(runs, watch)
        for future in runs:
            future.result()
    return Cost(time.perf_counter() - began, busy_seconds() - busy, peak / 2**20)


def typical(command):
    """The median run, with the memory of one more, since watching it takes time."""
    megabytes = measure(command, watch=0.02).megabytes
    cost = sorted((measure(command) for _ in range(REPEATS)), key=lambda c: c.seconds)[REPEATS // 2]
    return Cost(cost.seconds, cost.cpu, megabytes)


def stock_zip(key):
    Path("tests").mkdir()
    for q in key.spec.graded:
        test = STOCK_TEST.format(
            number=q.number, points=q.points, folder=str(key.assignment.folder)
        )
        Path(f"tests/q{q.number}.py").write_text(test)
    for name, text in key.provided.items():
        Path("lib", name).parent.mkdir(exist_ok=True)
        Path("lib", name).write_text(text)
    subprocess.run([BIN / "otter", "generate", "-o", "stock.zip"], check=True)
    os.environ["PYTHONPATH"] = str(Path("lib").resolve())


def one_submission(key):
    Path("submission").mkdir()
    path = Path("submission/work.ipynb")
    path.write_text(as_notebook(*solution(key).split("\n\n\n")))
    zipfile.ZipFile("built/autograder.zip").extractall("source")
    stock = typical([BIN / "otter", "run", path, "-a", "stock.zip"])
    assert (
        sum(t.get("score", 0) for t in json.loads(Path("results.json").read_text())["tests"]) == 100
    )
    print(f"  one submission, stock otter run   {stock}")
    for label, command in {
        "svmkit grade": [BIN / "svmkit", "grade", key.assignment.name, path],
        "the zip's runner": [sys.executable, "-I", "source/run_otter.py"],
    }.items():
        cost = typical(command)
        print(
            f"  one submission, {label:17} {cost}  {stock.seconds / cost.seconds:.1f} times as fast"
        )


def students_share(key, paths):
    """The mean seconds that a submission spends in its own functions."""
    spent = 0

    def timed(fetch, args):
        def fetch_timed():
            function = fetch()

            def run(*given):
                nonlocal spent
                began = time.perf_counter()
                try:
                    return function(*given)
                finally:
                    spent += time.perf_counter() - began

            return function if args is None else run

        return call(fetch_timed, args)

    runtime.call = timed
    for path in paths:
        program = load(upload_of(path), key.spec, key.provided)
        judge(key, program, Here)
    runtime.call = call
    return spent / len(paths)


def a_class(key, sizes, varied=False):
    print("  a class that mixes the alternatives" if varied else "  a class")
    paths = []
    for name, text in generated_class(key, SHARE_SAMPLE, varied):
        paths.append(Path(name))
        paths[-1].write_text(text)
    runs = [[BIN / "otter", "run", path, "-a", "stock.zip"] for path in paths[:STOCK_SAMPLE]]
    stock = measure(*runs, workers=cores(), watch=3)
    stock_rate = STOCK_SAMPLE / stock.seconds
    print(f"    {f'{STOCK_SAMPLE}, stock otter run':32}{stock}  {stock_rate:.2f} a second")

    def timed(label, size, command, watch=3):
        cost = measure(command, watch=watch)
        print(
            f"    {f'{size}, {label}':32}{cost}  {size / cost.seconds / stock_rate:.1f} times stock"
        )
        return cost

    for size in sizes:
        Path("class.zip").write_bytes(zipped(dict(generated_class(key, size, varied))))
        fresh = Path(tempfile.mkdtemp(dir=".")).resolve()
        command = [BIN / "svmkit", "grade-class", key.assignment.name, "class.zip"]
        command += ["--bundled", "--out"]
        cost = timed("svmkit", size, [*command, fresh / "graded"])
        timed("again, with nothing changed", size, [*command, fresh / "graded"], watch=1)
        if size == CLASS and not varied:
            empty_cache = ["env", f"XDG_CACHE_HOME={fresh}"]
            timed("with no build first", size, [*empty_cache, *command, fresh / "cold"])
    share = students_share(key, paths) * size / cost.cpu
    print(f"    the students' own code is {share:.0%} of svmkit's CPU time")


def on_a_laptop(key):
    zipfile.ZipFile("built/student.zip").extractall()
    name = key.assignment.name
    timing = (
        "import time\nslowest = []\n"
        f"for number in {[q.number for q in key.spec.graded]}:\n"
        "    began = time.perf_counter()\n"
        "    assert grader.check(f'q{number}').passed_all\n"
        "    slowest.append(time.perf_counter() - began)\n"
        "print(max(slowest))"
    )
    first = nbformat.read(f"{name}/{name}.ipynb", 4).cells[0].source
    for label, loops in (("numpy", False), ("loops", True)):
        text = solution(key, loops=loops)
        notebook = nbformat.reads(as_notebook(first, text, timing), 4)
        nbclient.execute(notebook, cwd=name)
        print(
            f"  slowest grader.check, in {label}    {float(notebook.cells[-1].outputs[0].text):7.2f} s"
        )
    Path(name, f"{name}.py").write_text(solution(key))
    print(f"  pytest, every question            {typical([BIN / 'pytest', name])}")


def main(name=None):
    print(f"{cores()} cores, Python {sys.version.split()[0]}")
    for at, folder in enumerate(assignment_folders(name)):
        print(folder.name)
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            key = open_key(folder)
            build(key, Path("built"))
            stock_zip(key)
            one_submission(key)
            a_class(key, [CLASS, 10 * CLASS] if at == 0 and not name else [CLASS])
            a_class(key, [CLASS], varied=True)
            on_a_laptop(key)
            os.chdir(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
