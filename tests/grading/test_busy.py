"""A busy machine changes no grade: the other tests' uploads, graded idle and under load."""

import contextlib
import os
import subprocess

import pytest
import test_habits
import test_meaning
import test_one_run
from support import ANSWER, VARIANCE
from test_faults import FAULTS, IMPORTS

pytestmark = pytest.mark.slow

UPLOADS = {
    "habits": [*test_habits.HABITS.values(), *test_habits.MODULES.values()],
    "meaning": [*test_meaning.RIGHT_WORK.values(), *test_meaning.MISPLACED.values()],
    "departures": [test_one_run.notebook(*cells) for cells, _ in test_one_run.DEPARTURES.values()],
    "stops": [
        *(test_one_run.notebook(test_one_run.MEAN, cell) for cell in test_one_run.STOPS),
        *(test_one_run.notebook(*cells) for cells, _ in test_one_run.LOOKS.values()),
    ],
    "faults": [f"{IMPORTS}def mean(x):\n    {body}\n{VARIANCE}{ANSWER}" for body in FAULTS],
}


@contextlib.contextmanager
def load():
    """Three busy processes for each core."""
    command = ["timeout", "900", "sha256sum", "/dev/zero"]
    busy = [subprocess.Popen(command) for _ in range(3 * len(os.sched_getaffinity(0)))]
    try:
        yield
    finally:
        for process in busy:
            process.terminate()
            process.wait()


def verdicts(result):
    checks = [check for question in result.questions for check in question.public + question.hidden]
    return [check.passed for check in checks], result.looks


@pytest.mark.parametrize("kind", UPLOADS)
def test_every_verdict_and_look_is_the_same(graded, kind):
    idle = [verdicts(graded(upload)) for upload in UPLOADS[kind]]
    with load():
        for upload, expected in zip(UPLOADS[kind], idle, strict=True):
            assert verdicts(graded(upload)) == expected, upload
