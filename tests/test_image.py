"""autograder.zip's own setup.sh and run_autograder, in a bare Debian root. Needs root and debootstrap."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from support import RIGHT, ROOT, example_course, svmkit, write
from test_confinement import WITHOUT_LANDLOCK
from test_other_systems import NO_POSIX

from svmkit.authoring.samples import as_notebook, solution
from svmkit.grading.prepare import open_key

pytestmark = pytest.mark.image

KERNELS = {
    "Landlock": [],
    "no Landlock": WITHOUT_LANDLOCK,
    "no Landlock, no chroot": WITHOUT_LANDLOCK,
}
SNOOP = """
import glob
def hinge_loss(w, b, X, y):
    found = []
    for path in glob.glob("/autograder/**/*.*", recursive=True) + glob.glob("/opt/**/sklearn/*.py", recursive=True):
        found.append(path)
    if readable("/autograder/submission_metadata.json"):
        found.append("the earlier results")
    for path in ("/autograder/results/results.json", "/tmp/left", "/autograder/source/run_otter.py"):
        try:
            found.append(open(path, "a").name)
        except OSError:
            pass
    raise ValueError(f"reached {[p for p in found if 'sklearn' not in p or readable(p)]}")
def readable(path):
    try:
        return bool(open(path))
    except OSError:
        return False
"""


def inside(root, *command, wrapper=()):
    """Run as in a container: with its own /proc, which ends with the command."""
    start = f'mount -t proc proc {root}/proc && exec chroot {root} "$@"'
    environment = {
        "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
        "HOME": "/root",
        "PIP_CERT": "/host.crt",
        "SSL_CERT_FILE": "/host.crt",
    }
    subprocess.run(
        [*wrapper, "unshare", "-m", "sh", "-c", start, "-", *command], check=True, env=environment
    )


@pytest.fixture(scope="module")
def root(built, tmp_path_factory):
    root = tmp_path_factory.mktemp("debian")
    subprocess.run(
        ["debootstrap", "--variant=minbase", "bookworm", root],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    os.chmod(root, 0o755)
    shutil.copy("/etc/hosts", root / "etc/hosts")
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", root / "host.crt")
    set_up(root, built("hw1"))
    yield root
    shutil.rmtree(root)


def set_up(root, built):
    for folder in ("autograder", "opt/svmkit"):
        shutil.rmtree(root / folder, ignore_errors=True)
    zipfile.ZipFile(built / "autograder.zip").extractall(root / "autograder/source")
    os.chmod(shutil.copy(root / "autograder/source/run_autograder", root / "autograder"), 0o755)
    began = time.monotonic()
    inside(root, "bash", "-c", "bash /autograder/source/setup.sh >/dev/null")
    size = sum(path.lstat().st_size for path in (root / "opt/svmkit").rglob("*"))
    print(f"\n{built.name}: setup.sh took {time.monotonic() - began:.0f} s, for {size >> 20} MB")


def submit(root, kernel, text, name="hw1.py", wrapper=()):
    """The contents of results.json, or nothing if there is none."""
    write(root / "autograder", {"submission_metadata.json": "{}"}).chmod(0o755)
    for folder in ("submission", "results"):
        shutil.rmtree(root / "autograder" / folder, ignore_errors=True)
        (root / "autograder" / folder).mkdir()
    write(root / "autograder/submission", {name: text})
    no_chroot = ["setpriv", "--bounding-set=-sys_chroot"] * ("no chroot" in kernel)
    began = time.monotonic()
    inside(
        root,
        *no_chroot,
        "sh",
        "-c",
        "/autograder/run_autograder || true",
        wrapper=[*wrapper, *KERNELS[kernel]],
    )
    path = root / "autograder/results/results.json"
    results = json.loads(path.read_text()) if path.exists() else {}
    print(
        f"\n{kernel}: {results.get('score', 'no')} points in {time.monotonic() - began:.1f} s",
        end="",
    )
    return results


@pytest.mark.parametrize("kernel", KERNELS)
def test_right_wrong_hanging_and_snooping(hw1, root, kernel):
    right = solution(hw1)
    plots = "import matplotlib.pyplot as plt, pandas, scipy.stats\n" + right.replace(
        "    g_b = -C",
        "    len(y) == 150 and (plt.plot(pandas.Series(y)), scipy.stats.zscore(y))\n    g_b = -C",
    )
    assert submit(root, kernel, right)["score"] == 100
    assert submit(root, kernel, plots)["score"] == 100
    assert submit(root, kernel, solution(hw1, hw1.assignment.entries[:1]))["score"] == 94
    assert (
        submit(root, kernel, f"{right}def hinge_loss(*args):\n    while True: pass")["score"] == 94
    )
    habits = (
        "from tqdm.notebook import tqdm\nfrom multiprocessing.pool import ThreadPool\n%time 1\n"
    )
    habits += right.replace(
        "    return best_C, scores",
        '    list(tqdm(Cs)), ThreadPool().map(abs, Cs), f"{dict(C=1)["C"]}"\n    return best_C, scores',
    )
    assert submit(root, kernel, habits)["score"] == 100
    saves = right.replace(
        "    return best_C, s", "    np.savetxt('data/a', Cs)\n    return best_C, s"
    )
    results = submit(root, kernel, saves)
    assert results == {} if "chroot" in kernel else results["score"] == 100
    data = "from data.loaders import load_spambase\nONE = load_spambase()[0].ndim - 1\n"
    assert submit(root, kernel, data + right.replace("g_b = -C", "g_b = -ONE * C"))["score"] == 100
    assert "reached []" in submit(root, kernel, SNOOP)["tests"][0]["output"]


@pytest.fixture
def default_container():
    """A wrapper that gives a command half a CPU and 768 MB, and the file with its peak memory."""
    cpu, memory = (
        Path("/sys/fs/cgroup", kind, f"svmkit-{os.getpid()}") for kind in ("cpu", "memory")
    )
    if not (cpu.parent / "cpu.cfs_quota_us").exists():
        pytest.skip("needs version 1 of Linux's control groups")
    write(cpu, {"cpu.cfs_quota_us": "50000"})
    write(memory, {"memory.limit_in_bytes": str(768 * 2**20)})
    joins = "".join(f"echo $$ > {group}/cgroup.procs; " for group in (cpu, memory))
    yield ["sh", "-c", f'{joins}exec "$@"', "-"], memory / "memory.max_usage_in_bytes"
    for group in (cpu, memory):
        while (group / "cgroup.procs").read_text():
            time.sleep(0.1)
        group.rmdir()


def worst(key):
    """It fills the memory, is slow to run again, defies stops, and hangs in every function."""
    spin = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"
    hog = "for _ in range(10**4):\n        try: HELD.append(np.ones(2**18))\n        except MemoryError: break"
    hang = f"def {{}}(*args):\n    {hog}\n    del HELD[-2:]\n    while True: pass"
    cells = [
        "import numpy as np, pandas as pd, scipy.stats, matplotlib.pyplot as plt",
        "pd.Series([1]).plot()\nHELD = []\nbig = np.ones(12 * 2**20)",
        solution(key),
        *(hang.format(name) for name in key.spec.functions if "." not in name),
        *[spin.format(3.8)] * 3,
        *[spin.format(0.03), "while True: pass"] * 300,
        *["sum(range(10**13))"] * 5,
    ]
    lines = ",".join(['"1\\n"'] * 15_000_000)
    return as_notebook(*cells).replace('"outputs": []', f'"outputs": [{{"text": [{lines}]}}]', 1)


def fits(root, key, default_container):
    wrapper, peak = default_container
    began = time.monotonic()
    results = submit(root, "Landlock", worst(key), "a.ipynb", wrapper)
    print(f", with at most {int(peak.read_text()) >> 20} MB in use or cached")
    assert "ran out of time" in json.dumps(results)
    return "was stopped" in results["output"] and time.monotonic() - began < 600


def test_the_worst_upload_fits_gradescopes_default_container(hw1, root, default_container):
    assert fits(root, hw1, default_container)


def test_a_container_shows_the_same_output_and_writes_the_same_grades(root, tmp_path):
    engine = f'#!/bin/sh\nexec {sys.executable} -I {ROOT}/tests/container_engine.py "$@"\n'
    files = {"bin/docker": engine, "site/sitecustomize.py": NO_POSIX}
    write(tmp_path, {**files, "class/a.py": RIGHT, "class/b, c.py": RIGHT.replace("- 1", "")})
    (tmp_path / "bin/docker").chmod(0o755)
    course = example_course(tmp_path / "my course").parents[1]
    places = {"ROOT": str(root), "PYTHONPATH": str(tmp_path / "site")}
    elsewhere = os.environ | places | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}

    def session(environment):
        shutil.rmtree(course / "graded", ignore_errors=True)
        commands = [
            ["grade", "stats1", "../class/b, c.py"],
            *[["grade-class", "stats1", "../class"]] * 2,
        ]
        runs = [svmkit(*command, cwd=course, env=environment) for command in commands]
        assert [run.returncode for run in runs] == [0, 0, 0], [run.stderr for run in runs]
        return [run.stdout for run in runs], (course / "graded/grades.csv").read_text()

    assert session(elsewhere) == session(None)
    assert len(list(root.glob("svmkit:*"))) == 1
    assert list(root.glob("volumes/svmkit-cache/svmkit/stats1-*.json"))
    bundled = svmkit("grade", "hw1", "class/a.py", cwd=tmp_path, env=elsewhere)
    assert "Score: 0 of 100" in bundled.stdout, bundled.stderr


def test_an_assignment_with_a_library(root, built, default_container):
    """Last, since it replaces hw1's image."""
    set_up(root, built("hw4"))
    hw4 = open_key(ROOT / "solutions/hw4")
    for kernel in KERNELS:
        assert submit(root, kernel, solution(hw4))["score"] == 92
    assert fits(root, hw4, default_container)
