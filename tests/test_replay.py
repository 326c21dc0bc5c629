"""Sharing verdicts and a loader within a class changes nobody's result."""

import random

import psutil
import pytest
from support import ANSWER, ASSIGNMENTS, RIGHT, ROOT, VARIANCE, edit, example_course, scores, write

from svmkit.classroom import replay
from svmkit.course.prepare import open_assignment
from svmkit.generate import solution
from svmkit.grade import grade, upload_of
from svmkit.sandbox.worker import Worker

LAST_CALL = "def mean(x):\n    if len(x) == 50: {}\n    return sum(x) / len(x)\n"


@pytest.fixture
def in_a_class(sandbox, tmp_path):
    shared = replay.Replay()

    def run(text, assignment):
        folder = write(tmp_path / "class", {f"{assignment.name}.py": text})
        return grade(assignment, upload_of(folder), sandbox, shared.run_check)

    return run


@pytest.fixture
def calls(monkeypatch):
    """The requests that are sent to student code."""
    sent, exchange = [], Worker.exchange
    monkeypatch.setattr(Worker, "exchange", lambda *args: sent.append(args[2]) or exchange(*args))
    return sent


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_each_student_gets_the_calls_and_the_result_that_they_would_alone(
    name, graded, in_a_class, calls
):
    assignment, rng = open_assignment(ROOT / "solutions" / name), random.Random(0)
    for count in (0, 0, 1, 2, 4, 8):
        text = solution(assignment, rng.sample(assignment.live_entries, count))
        alone = graded(text, assignment), calls[:]
        calls.clear()
        assert (in_a_class(text, assignment), calls) == alone
        calls.clear()


@pytest.mark.parametrize(
    "fault",
    [
        "return 0",
        "raise ValueError",
        "m = sum(x) / len(x); x.sort(); return m",
        "bytearray(2**30)",
        "__import__('os')._exit(0)",
        "__import__('time').sleep(30)",
    ],
)
def test_a_fault_after_the_replies_of_one_who_passed_is_caught(fault, stats1, graded, in_a_class):
    text = LAST_CALL.format(fault) + VARIANCE + ANSWER
    assert in_a_class(RIGHT, stats1).score == 10
    alone = graded(text)
    assert scores(alone)[0] == 0
    assert in_a_class(text, stats1) == in_a_class(text, stats1) == alone
    assert in_a_class(RIGHT, stats1).score == 10


def test_checks_run_once_for_the_same_replies_until_too_much_is_remembered(
    stats1, in_a_class, monkeypatch
):
    ran, run_check = [], replay.run_check
    monkeypatch.setattr(replay, "run_check", lambda *a: ran.append(a[0].name) or run_check(*a))
    for text in (RIGHT, RIGHT.replace("v", "v_").replace("v_ariance", "variance")):
        assert in_a_class(text, stats1).score == 10
    assert sorted(ran) == sorted(check.name for check in stats1.public + stats1.hidden)
    monkeypatch.setattr(replay, "MAX_REMEMBERED", 0)
    assert in_a_class(LAST_CALL.format("print(1)") + VARIANCE + ANSWER, stats1).score == 10
    assert ran.count("shifting") == 2


def changed_check(tmp_path, old, new):
    hidden = example_course(tmp_path) / "hidden_checks.py"
    edit(hidden, old, new)
    edit(hidden, "from svmkit", "import random\nfrom time import monotonic\nfrom svmkit")
    return open_assignment(hidden.parent)


def test_a_check_that_reads_the_clock_always_runs(in_a_class, tmp_path):
    call = "        expect(student.mean(x), reference.mean(x))\n"
    timed = f"        began = monotonic()\n{call}    assert monotonic() - began < 0.6\n"
    assignment = changed_check(tmp_path, call, timed)
    slow = LAST_CALL.format("__import__('time').sleep(0.7)")
    assert [scores(in_a_class(text, assignment))[0] for text in (RIGHT, slow)] == [4, 0]


def test_a_check_with_unseeded_inputs_gets_the_replies_to_its_own_calls(in_a_class, tmp_path):
    unseeded = "x += random.random(); expect(student.mean(x), x.mean())"
    assignment = changed_check(tmp_path, "expect(student.mean(x), reference.mean(x))", unseeded)
    texts = [RIGHT, LAST_CALL.format("print(1)"), RIGHT, LAST_CALL.format("return 0")]
    assert [scores(in_a_class(text, assignment))[0] for text in texts] == [4, 4, 4, 0]


def test_the_loader_is_kept_until_an_upload_swells_it_or_it_is_lost(graded, sandbox):
    graded(RIGHT)
    first = sandbox.loader()
    assert graded(RIGHT).score == 10
    assert sandbox.loader() is first
    assert graded(RIGHT + f"data = [{'0,' * 300_000}]").score == 10
    assert sandbox.loader() is not first
    lost = sandbox.loader()._process
    lost.kill()
    with pytest.raises(psutil.TimeoutExpired):  # it is the nursery's to collect
        lost.wait(0.5)
    assert graded(RIGHT).score == 10
