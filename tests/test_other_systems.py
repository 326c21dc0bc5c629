"""The commands on a system that has no fork, no fcntl and no confinement."""

import csv
import json
import os
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest
from support import RIGHT, example_course, write

from svmkit.container import inside

# As a sitecustomize, so that it holds in every process that a command starts.
NO_POSIX = """
import os, signal, sys
import asyncio, psutil, subprocess, multiprocessing.connection  # which have other code for Windows
for name in ("fcntl", "resource", "pwd", "grp", "termios", "landlock", "pyseccomp"):
    sys.modules[name] = None
for name in ("fork", "geteuid", "getuid", "sched_getaffinity", "statvfs", "killpg", "setsid"):
    delattr(os, name)
for name in ("SIGALRM", "SIGKILL", "setitimer", "alarm"):
    delattr(signal, name)
"""

RECORDER = f"""#!{sys.executable} -I
import json, pathlib, sys
log = pathlib.Path(__file__).with_name("log")
calls = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
print(json.dumps(sys.argv[1:]), file=log.open("a"))
sys.exit(sys.argv[1] == "image" and not any(call[0] == "build" for call in calls))
"""


@pytest.fixture
def run(tmp_path):
    example_course(tmp_path / "course")
    write(tmp_path, {"site/sitecustomize.py": NO_POSIX, "class, late/a.py": RIGHT})
    places = {"PYTHONPATH": str(tmp_path / "site"), "PATH": str(tmp_path / "bin")}

    def run(*args):
        command = [sys.executable, "-m", "svmkit", *args]
        options = {"cwd": tmp_path / "course", "env": os.environ | places}
        return subprocess.run(command, capture_output=True, text=True, **options)

    return run


def test_all_but_grading_needs_no_container(run):
    commands = "init ../copy", "upgrade --dry-run", "verify", "build", "new week2", "demo"
    for command in commands:
        done = run(*command.split())
        assert (done.returncode, done.stderr) == (0, "")
    assert "Score: 10 of 10" in done.stdout


@pytest.mark.parametrize("command", ["grade", "grade-class", "grade --no-sandbox"])
def test_without_an_engine_grading_says_what_to_install(run, command):
    done = run(*command.split(), "stats1", "../class, late")
    assert done.returncode == 2
    assert "Install Docker Desktop (docker.com) or Podman" in done.stderr


def test_the_image_is_built_once_and_sees_only_what_was_named(run, tmp_path):
    write(tmp_path, {"bin/podman": RECORDER, "book.csv": "Name\na\n"})
    (tmp_path / "bin/podman").chmod(0o755)
    run("grade", "stats1", "../class, late/a.py")
    run("grade-class", "stats1", "../class, late", "--gradebook", "../book.csv", "--out", "../out")
    calls = [json.loads(line) for line in (tmp_path / "bin/log").read_text().splitlines()]
    assert [call[0] for call in calls if call[0] in ("build", "run")] == ["build", "run", "run"]
    pairs = list(zip(calls[-1], calls[-1][1:], strict=False))
    mounts = csv.reader(value for option, value in pairs if option == "--mount")
    assert ("--network", "none") in pairs
    assert {mount[1].removeprefix(f"source={tmp_path}/"): mount[3:] for mount in mounts} == {
        **{name: ["readonly"] for name in ("book.csv", "class, late", "course")},
        "out": [],
        "source=svmkit-cache": [],
    }


def test_windows_paths_have_a_place_in_the_container():
    paths = r"C:\Users\ta\course", r"\\server\share\hw1.zip"
    places = [inside(PureWindowsPath(path)) for path in paths]
    assert places == ["/host/C/Users/ta/course", "/host/server/share/hw1.zip"]
