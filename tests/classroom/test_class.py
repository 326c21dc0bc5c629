"""`svmkit grade-class`, as an instructor runs it."""

import csv
import json
import signal
import subprocess
import sys
import time

import psutil
import pytest
from classes import MEDIAN
from support import MEAN, RIGHT, VARIANCE, edit, example_course, svmkit, write

MARKUP = "<img src=x onerror=document.title=1>"
CLASS = {
    "class/ann/stats1.py": RIGHT,
    "class/bo.py": MEDIAN,
    "class/Zoë/a.py": MEDIAN,
    "class/Zoë/b.py": RIGHT,
    "class/=sum(1).pdf": "%PDF",
    f"class/{MARKUP}.py": f"def mean(x):\n    raise ValueError({MARKUP + 'x' * 300!r})",
    "class/hangs.py": "def mean(x):\n    while True: pass\n" + VARIANCE,
    "class/roster.csv": "",
}


@pytest.fixture
def course(tmp_path):
    example_course(tmp_path)
    return write(tmp_path, CLASS)


def run(course, *more):
    return svmkit("grade-class", "stats1", "class", "--out", "out", *more, cwd=course)


def grades(course):
    with (course / "out/grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def test_a_class_is_graded_and_a_rerun_grades_only_what_changed(course):
    write(course, {"out/notes.txt": "mine"})
    first = run(course)
    assert first.returncode == 0, first.stderr
    rows = grades(course)
    assert {name: row["score"] for name, row in rows.items()} == {
        "ann": "10",
        "bo": "6",
        "Zoë": "6",
        "sum(1)": "0",
        "_img src=x onerror=document.title=1_": "0",
        "hangs": "5",
    }
    assert list(rows["bo"].values())[:5] == ["bo", "6", "0", "5", "1"]
    assert rows["sum(1)"]["name"] == "'=sum(1)"
    assert [name for name, row in rows.items() if row["status"] == "look"] == [
        "hangs",
        "sum(1)",
        "Zoë",
    ]
    assert "roster.csv: not a submission" in first.stdout
    ann = course / "out/students/ann"
    assert json.loads((ann / "results.json").read_text())["score"] == 10
    assert MEAN in (ann / "code.py").read_text()
    assert "Zoë" not in (course / "out/students/bo/feedback.html").read_text()

    write(course, {"class/bo.py": RIGHT, "out/students/hangs/comment.txt": "mine too"})
    (course / "class/hangs.py").unlink()
    second = run(course).stdout
    assert "1 graded now, 4 unchanged" in second
    assert "Score moved (1):\n  bo: 6 -> 10" in second
    assert [path.name for path in (course / "out/students/hangs").iterdir()] == ["comment.txt"]

    edit(course / "solutions/stats1/assignment.toml", "seed =", 'waive = ["means"]\nseed =')
    third = run(course).stdout
    assert "0 graded now, 5 unchanged" in third  # a waiver runs no student code
    assert "Zoë: 6 -> 10" in third
    assert (course / "out/notes.txt").read_text() == "mine"


def test_another_programs_files_are_not_overwritten(course):
    write(course, {"out/grades.csv": "mine"})
    assert "would be overwritten" in run(course).stderr
    assert [(p.name, p.read_text()) for p in (course / "out").iterdir()] == [("grades.csv", "mine")]


def test_one_late_student_does_not_replace_the_class(course):
    record = {
        "format": 1,
        "assignment": "stats1",
        "bundled": False,
        "scores": dict.fromkeys("uvwxyz", 1),
    }
    write(course, {"out/.svmkit/scores.json": json.dumps(record), "out/grades.csv": "the class"})
    assert "6 students who are not in class" in run(course).stderr
    assert (course / "out/grades.csv").read_text() == "the class"


def test_the_bundled_course_does_not_regrade_what_ones_own_did(tmp_path):
    record = {"format": 1, "assignment": "hw1", "bundled": False, "scores": {}}
    write(tmp_path, {"out/.svmkit/scores.json": json.dumps(record), "class/a.py": ""})
    done = svmkit("grade-class", "hw1", "class", "--out", "out", "--bundled", cwd=tmp_path)
    assert "a course of your own" in done.stderr


def test_results_saved_in_format_1_open(course):
    record = '{"format": 1, "assignment": "stats1", "bundled": false, "scores": {"bo": 3.5}}'
    write(course, {"out/.svmkit/scores.json": record})
    assert "bo: 3.5 -> 6" in run(course).stdout


def test_results_saved_in_format_1_need_not_say_which_course(tmp_path):
    record = '{"format": 1, "assignment": "hw1", "scores": {"bo": 3.5}}'
    write(tmp_path, {"out/.svmkit/scores.json": record, "class/bo.py": ""})
    done = svmkit("grade-class", "hw1", "class", "--out", "out", "--bundled", cwd=tmp_path)
    assert "bo: 3.5 -> 0" in done.stdout


def test_a_fault_of_the_grader_leaves_the_row_ungraded(course):
    broken = "        student.mean(x) == np.median(x) and open('/no/such/file')\n        expect(student.mean"
    hidden = course / "solutions/stats1/hidden_checks.py"
    edit(hidden, "        expect(student.mean", broken)
    edit(hidden, "(3, 4, 50)", "(50,)")
    edit(hidden, "from svmkit", "import numpy as np\nfrom svmkit")
    write(course, {"book.csv": "Name,stats1\nbo,\nann,\ncy,\n"})
    done = run(course, "--gradebook", "book.csv")
    assert done.returncode == 1
    assert [grades(course)["bo"][key] for key in ("score", "q1", "status")] == ["", "", "ungraded"]
    assert (course / "out/gradebook.csv").read_text() == "Name,stats1\nbo,\nann,10\ncy,\n"
    assert "No submission (1):\n  cy" in done.stdout
    assert "not your fault" in (course / "out/students/bo/feedback.html").read_text()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL], ids=lambda sent: sent.name)
def test_an_interrupted_run_leaves_no_workers_and_can_be_finished(course, sent):
    slow = "import time\ndef mean(x):\n    time.sleep(0.05)\n    return x.mean()  # "
    write(course, {f"class/slow{n:02}.py": slow + str(n) for n in range(12)})
    command = [sys.executable, "-m", "svmkit", "grade-class", "stats1", "class", "--out", "out"]
    process = psutil.Popen(
        command,
        cwd=course,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    for _ in range(6000):
        if len(list(course.glob("out/students/*/code.py"))) >= 2:
            break
        time.sleep(0.01)
    workers = process.children(recursive=True)
    process.send_signal(sent)
    assert process.wait(20) != 0
    assert b"Traceback" not in process.stderr.read()
    _, alive = psutil.wait_procs(workers, 5)
    assert len(workers) >= 2
    assert not [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE]

    again = run(course)
    assert " 0 unchanged" not in again.stdout
    assert [row["score"] for name, row in grades(course).items() if "slow" in name] == ["4"] * 12
    assert not list(course.glob("out/**/*.partial"))
