"""autograder.zip's own setup.sh and run_autograder, in a bare Debian root. Needs root and debootstrap."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile

import pytest
from support import RIGHT, ROOT, example_course, svmkit, write
from test_confinement import WITHOUT_LANDLOCK
from test_other_systems import NO_POSIX

from svmkit.authoring.samples import solution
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


def submit(root, kernel, text):
    for name in ("submission", "results"):
        shutil.rmtree(root / "autograder" / name, ignore_errors=True)
        (root / "autograder" / name).mkdir()
    write(root / "autograder/submission", {"hw1.py": text})
    no_chroot = ["setpriv", "--bounding-set=-sys_chroot"] * ("no chroot" in kernel)
    began = time.monotonic()
    inside(
        root, *no_chroot, "sh", "-c", "/autograder/run_autograder || true", wrapper=KERNELS[kernel]
    )
    results = json.loads((root / "autograder/results/results.json").read_text())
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
    assert submit(root, kernel, saves).get("score") == (None if "chroot" in kernel else 100)
    assert "reached []" in submit(root, kernel, SNOOP)["tests"][0]["output"]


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


def test_an_assignment_with_a_library(root, built):
    """Last, since it replaces hw1's image."""
    set_up(root, built("hw4"))
    right = solution(open_key(ROOT / "solutions/hw4"))
    for kernel in KERNELS:
        assert submit(root, kernel, right)["score"] == 92
