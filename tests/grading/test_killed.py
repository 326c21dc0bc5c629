"""A process of the grader's that is killed from outside, at any stage, never becomes a grade."""

import signal

import psutil
import pytest
from support import ANSWER, MEAN, VARIANCE, edit, example_course, write

from svmkit.grading.grade import grade, upload_of
from svmkit.grading.prepare import open_key
from svmkit.model.errors import GraderFault
from svmkit.sandbox.child import Child
from svmkit.sandbox.client import Sandbox, confining_modes

# It needs a further layer of libraries, a search for a line, and a worker with a substitute.
UPLOAD = "import tqdm\ntqdm.tqdm\n" + MEAN.replace("/", "*") + VARIANCE + ANSWER
STEPS = [(Child, "await_ready"), (Child, "send"), (Child, "receive"), (Child, "close")]


class Killer:
    """Sends a signal at the judge's n-th step: to the child in question, or to its parent."""

    def __init__(self, monkeypatch):
        self.steps, self.plan = [], None
        for owner, name in STEPS:
            monkeypatch.setattr(owner, name, self._before(getattr(owner, name), name))

    def _before(self, method, name):
        def step(child, *args, **kwargs):
            request = args[0] if name == "send" else None
            self.steps.append((child, name, request[0] if isinstance(request, list) else ""))
            if self.plan and self.plan[0] == len(self.steps) - 1 and child._status is None:
                _, victim, number = self.plan
                process = child._process if victim == "child" else child._process.parent()
                assert psutil.Process() in process.parents()  # so it is one that this test started
                process.send_signal(number)
            return method(child, *args, **kwargs)

        return step

    def stages(self):
        """The first step of each kind with each child."""
        firsts = {step: at for at, step in reversed(list(enumerate(self.steps)))}
        return sorted(firsts.values())


def graded_once(key, upload):
    with Sandbox(confining_modes()[:1]) as sandbox:
        try:
            return grade(key, upload_of(upload), sandbox)
        except GraderFault:
            return None


def with_a_library(folder):
    edit(folder / "assignment.toml", "title =", 'libraries = ["joblib"]\ntitle =')
    edit(folder / "stats1.py", "import numpy as np", "import joblib\nimport numpy as np")
    edit(folder / "stats1.py", "return x.sum()", "return joblib and x.sum()")
    return folder


def case(victim, number, library=False, every=1, slow=True):
    name = f"{victim}-{number.name}{'-library' * library}{'-some' * (every > 1)}"
    return pytest.param(victim, number, library, every, id=name, marks=[pytest.mark.slow] * slow)


CASES = [
    case("child", signal.SIGTERM, every=3, slow=False),
    *(case("child", number) for number in (signal.SIGTERM, signal.SIGKILL, signal.SIGINT)),
    *(case("child", number) for number in (signal.SIGHUP, signal.SIGSTOP)),
    *(case("parent", number) for number in (signal.SIGTERM, signal.SIGKILL)),
    *(case(victim, signal.SIGKILL, library=True) for victim in ("child", "parent")),
]


@pytest.mark.parametrize("victim, number, library, every", CASES)
def test_it_is_ungraded_or_unharmed(tmp_path, monkeypatch, victim, number, library, every):
    folder = example_course(tmp_path / "course")
    key = open_key(with_a_library(folder) if library else folder)
    upload, killer = write(tmp_path / "upload", {"a.py": UPLOAD}), Killer(monkeypatch)
    healthy = graded_once(key, upload)
    assert healthy.score == 6
    assert {"run", "call", "find"} <= {task for _, _, task in killer.steps}
    for at, step in [(at, killer.steps[at][1:]) for at in killer.stages()[::every]]:
        killer.steps, killer.plan = [], (at, victim, number)
        result = graded_once(key, upload)
        may_be_done = step[0] != "send"  # then the signal can come after its last reply
        assert result is None or (may_be_done and result == healthy), step
