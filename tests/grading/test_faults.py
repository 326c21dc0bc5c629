"""Whatever a function does, it costs its own question and gets a plain message."""

import contextlib
import json
import os
import pickle

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import ANSWER, RIGHT, VARIANCE, edit, example_course, scores, svmkit, write

from svmkit import gradescope
from svmkit.authoring.samples import as_notebook
from svmkit.grading.grade import grade, upload_of
from svmkit.grading.prepare import open_key
from svmkit.model.encoding import decode, encode
from svmkit.model.errors import GraderFault
from svmkit.model.outcome import Outcome
from svmkit.model.plain import plain
from svmkit.sandbox.session import read_outcome
from svmkit.views.results_json import results_json
from svmkit.views.text import result_text

IMPORTS = (
    "import ctypes, itertools, multiprocessing, os, signal, subprocess, sys, threading, time\n"
)

FAULTS = {
    "while True: pass": "ran out of time",
    "time.sleep(30)": "ran out of time",
    "threading.Event().wait(30)": "ran out of time",
    "signal.signal(signal.SIGTERM, signal.SIG_IGN); sum(range(10**11))": "ran out of time",
    "for _ in range(10**9): print('x' * 1000)": "a great deal of printing",
    "for _ in range(10**9): os.write(1, b'x' * 1000)": "a great deal of printing",
    "input()": "cannot ask for input",
    "sys.exit(0)": "not exit the program",
    "exit()": "not exit the program",
    "os._exit(0)": "ended Python itself",
    "raise KeyboardInterrupt": "ended Python itself",
    "os.closerange(3, 32); time.sleep(30)": "ended Python itself",
    "ctypes.string_at(0)": "crashed Python (Segmentation fault)",
    "return mean(x)": "keeps calling itself",
    "return len(bytearray(2**30))": "more memory than the limit",
    "return list(range(10**6))": "more than 200,000 values",
    "return itertools.count()": "more than 200,000 values",
    "a = []; a.append(a); return a": "contains itself",
    "return float('nan')": "not a number",
    "return 10**5000": "too large",
    "return": "without `return`",
    "return ValueError()": "must be raised",
    "return type('Equal', (), {'__eq__': lambda *a: True})()": "object of type Equal",
    "return type('F', (float,), {'__eq__': lambda *a: True, '__sub__': lambda *a: 0})(9)": "got 9",
    "subprocess.run(['true'])": "cannot start processes",
    "os.fork()": "cannot start processes",
    "multiprocessing.Pool(1)": "cannot start processes",
    "[open(str(n), 'wb').write(bytes(2**22)) for n in range(40)]; time.sleep(30)": "wrote more than",
    "[os.mkdir('d') or os.chdir('d') for _ in range(2500)]; time.sleep(30)": "too many files",
    "[threading.Timer(30, int).start() for _ in range(80)]; time.sleep(30)": "more than 64 threads",
    "[os.write(fd, b'\\0\\0\\0\\2{]') for fd in range(3, 32) if os.path.exists(fd)]": "garbled",
}


@pytest.mark.parametrize("body, message", FAULTS.items(), ids=list(FAULTS))
def test_a_fault_costs_only_its_own_question(graded, body, message):
    result = graded(f"{IMPORTS}def mean(x):\n    {body}\n{VARIANCE}{ANSWER}")
    assert scores(result) == [0, 5, 1]
    assert message in result_text(result)


def test_a_function_that_timed_out_is_not_called_again(graded):
    mean, variance, _ = graded(f"def mean(x):\n    while True: pass\n{VARIANCE}").questions
    assert mean.hidden[0].output == "Not run, because mean ran out of time before."
    assert "Fix question 1 first" in variance.public[0].hint


def test_a_leftover_thread_does_not_spend_the_next_questions_time(graded):
    spin = "threading.Thread(target=lambda: [0 for _ in range(10**9) if False]).start()"
    mean = f"def mean(x):\n    if len(x) == 50: {spin}\n    return x.mean()\n"
    variance = (
        "def variance(x):\n    assert threading.active_count() == 1\n    return x.var(ddof=1)\n"
    )
    assert graded(IMPORTS + mean + variance + ANSWER).score == 10


def test_time_spent_waiting_for_a_cpu_is_not_counted(graded):
    """The worker yields to five busy processes on its core, so its 0.4 s take over 2 s."""
    before = os.sched_getaffinity(0)
    busy = [psutil.Popen(["timeout", "20", "sha256sum", "/dev/zero"]) for _ in range(5)]
    work = "end = time.process_time() + 0.1\n    while time.process_time() < end: pass"
    others = psutil.Process().children(recursive=True)
    try:
        for process in others:
            process.cpu_affinity([min(before)])
        text = f"import time\ndef mean(x):\n    {work}\n    return x.mean()\n"
        assert scores(graded(text))[0] == 4
    finally:
        for process in busy:
            process.terminate()
            process.wait()
        for process in others:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.cpu_affinity(list(before))


def test_a_check_that_breaks_is_no_zero(sandbox, tmp_path):
    folder = example_course(tmp_path)
    broken = (
        "        student.mean(x) == 12345 and open('/no/such/file')\n        expect(student.mean"
    )
    edit(folder / "hidden_checks.py", "        expect(student.mean", broken)
    upload = write(tmp_path / "upload", {"a.py": "def mean(x): return 12345"})
    with pytest.raises(GraderFault, match=r"hidden_checks.py, line \d+: .*FileNotFoundError"):
        grade(open_key(folder), upload_of(upload), sandbox)


def test_a_failed_grader_leaves_gradescope_no_results_and_otter_no_score(
    stats1, tmp_path, monkeypatch
):
    def ask(self, request, seconds, limit=0):
        return ["open a socket"]

    monkeypatch.setattr("svmkit.sandbox.child.Child.ask", ask)
    write(tmp_path, {"submission/a.py": RIGHT, "results/results.json": '{"score": 0}'})
    assert gradescope.run(tmp_path, stats1.assignment.folder.parents[1], throwaway=False) == 1
    assert not (tmp_path / "results/results.json").exists()
    for_otter = pickle.loads((tmp_path / "results/results.pkl").read_bytes()).gradescope
    assert "not your fault" in for_otter["output"]
    assert "score" not in json.dumps(for_otter)


def test_no_hidden_input_reaches_visible_output(graded):
    leak = "seen.append(x.tolist()); open('seen', 'a').write(str(x)); raise ValueError(seen, open('seen').read())"
    result = graded(f"seen = []\ndef mean(x):\n    {leak}\n{VARIANCE}")
    results = results_json(result, "after_published")
    hidden_input = result.questions[0].hidden[0].output.split("[")[1].split("]")[0]
    visible = [results["output"], *(t for t in results["tests"] if t["visibility"] == "visible")]
    assert hidden_input in json.dumps(results)
    assert hidden_input not in json.dumps(visible)


def test_only_pass_or_fail_leaves_the_worker_that_holds_the_reference(graded):
    spy = "def variance(x):\n    raise ValueError([c.cell_contents for c in mean.__closure__ or ()], 'sum' in str(mean.__code__.co_names), mean(x))\n"
    result = graded("def mean(x): return -77\n" + spy)
    assert "-77" in result.questions[1].hidden[0].output
    assert "Signature" not in result_text(result)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["f", "i", "x", ""]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["array", "dict", "tuple", "stand_in", "x"]), inner, max_size=2
        )
    ),
    max_leaves=12,
)


@given(JSON, st.sampled_from(list(vars(Outcome()))))
def test_any_reply_is_read_as_an_outcome_or_refused(data, key):
    for reply in (data, {"dict": [[key, data]]}):
        outcome = read_outcome(reply, [0])
        assert set(outcome.changed) <= {0}
        assert isinstance(outcome.message + "".join(outcome.uses), str)
        assert repr(plain(outcome.value)) == repr(outcome.value)


def test_a_reply_cannot_hold_code():
    reply = {"dict": [["value", {"stand_in": ["f", "raise SystemExit", {"dict": []}]}]]}
    assert "garbled" in read_outcome(reply, []).message


@given(arrays.arrays(st.sampled_from([bool, np.int64, float]), arrays.array_shapes(min_side=0)))
def test_an_array_crosses_the_line_unchanged(array):
    back = decode(json.loads(json.dumps(encode(array))))
    assert back.dtype == array.dtype
    np.testing.assert_array_equal(back, array, strict=True)


@pytest.mark.parametrize(
    "trainer, named", [("train_svm(*data, [0.3, 0.1])", True), ("train(*data[:2], 1e-5)", False)]
)
def test_a_check_sees_whether_its_stand_in_was_called(graded, hw1, trainer, named):
    text = hw1.reference_text.replace("def cross_val_score(", "def score(")
    text += "def cross_val_score(train, *rest):\n"
    text += f"    return score(lambda *data: {trainer}, *rest)\n"
    question = graded(text, hw1).questions[7]
    assert question.score < question.points
    assert ("own_trainer" in question.mistakes) == named


def test_a_changed_argument_costs_one_check(graded, hw1):
    text = hw1.reference_text.replace(
        "    g_b = -C", "    X[0, 0] += 1\n    X[0, 0] -= 1\n    w[:] = 0\n    g_b = -C"
    )
    question = graded(text, hw1).questions[2]
    assert [check.mistake for check in question.hidden if not check.passed] == ["changed_argument"]
    assert question.score == 13


def test_a_function_that_cannot_write_is_not_graded(graded, monkeypatch):
    monkeypatch.setattr("svmkit.sandbox.client.MAX_SCRATCH", 2**60)
    fails = "def mean(x):\n    open('a', 'w')\n    raise OSError('0 written')\n"
    with pytest.raises(GraderFault, match="is full"):
        graded(fails)
    assert scores(graded("def mean(x): return 0\n" + VARIANCE)) == [0, 5, 0]


def test_explain_shows_the_file_the_statements_the_workers_and_the_time(stats1, tmp_path):
    cells = ["open('\\x1b[2J.csv')", "big = bytearray(10**11)", "def mean(x): return 0", VARIANCE]
    path = write(tmp_path, {"a.ipynb": as_notebook(*cells)}) / "a.ipynb"
    done = svmkit("grade", "stats1", path, "--explain", "--json", cwd=stats1.assignment.folder)
    assert json.loads(done.stdout)["score"] == 5
    for said in (
        "chose a.ipynb",
        "a.ipynb, cell 1, line 1 failed: FileNotFoundError",
        "a.ipynb, cell 2, line 1 was stopped",
        "worker 2 starts",
        "trying variance again, with the reference's mean",
        "s of its 1 s",
    ):
        assert said in done.stderr
    assert done.stderr.replace("\n", "").isprintable()
