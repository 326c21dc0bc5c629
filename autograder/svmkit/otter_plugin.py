"""Makes `otter run` give the results of the zip's own judge, and run no student code itself."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.test_files import GradingResults, TestCase
from otter.test_files.abstract_test import TestCaseResult
from otter.test_files.exception_test import ExceptionTestFile

from svmkit.model.errors import GraderFault
from svmkit.views.results_json import ungraded_json


class Plugin(AbstractOtterPlugin):
    """Grades before Otter can, and leaves it an empty submission to run."""

    def before_grading(self, config: Any) -> None:
        chosen = Path(self.submission_path)
        submission, root = chosen.parent, chosen.parents[1]
        for name in ("tests", *(path.name for path in (root / "source/files").iterdir())):
            shutil.rmtree(submission / name)  # Otter copied these in
        subprocess.run([sys.executable, root / "source/run_otter.py"], cwd=root, check=False)
        written = root / "results/results.json"
        self.results = json.loads(written.read_bytes()) if written.exists() else ungraded_json()
        for path in submission.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        blank = nbformat.writes(nbformat.v4.new_notebook()) if chosen.suffix == ".ipynb" else ""
        chosen.write_text(blank)
        (submission / "tests").mkdir()
        if "score" not in self.results:
            raise GraderFault("svmkit could not grade this submission, for the reason above.")

    def after_grading(self, results: GradingResults) -> None:
        results.__class__ = Results  # Otter keeps this object, so it has to become ours
        Results.__init__(results, self.results)


class Results(GradingResults):
    """Gradescope's format as Otter's result type, with a test file for each question."""

    def __init__(self, results: dict[str, Any]) -> None:
        questions: dict[str, list[TestCaseResult]] = {}
        for test in results["tests"] if "score" in results else []:
            hidden = test["visibility"] != "visible"
            case = TestCase(test["name"], None, hidden, test["max_score"], None, None)
            verdict = TestCaseResult(case, test["output"], test["status"] == "passed")
            questions.setdefault(f"q{test['number'].partition('.')[0]}", []).append(verdict)
        files = []
        for name, verdicts in questions.items():
            file = ExceptionTestFile(name, name, [v.test_case for v in verdicts], False)
            file.test_case_results = verdicts
            files.append(file)
        super().__init__(files)
        self.gradescope = results
        if "score" not in results:
            self._catastrophic_error = GraderFault(results["output"])

    def to_gradescope_dict(self, ag_config: Any) -> dict[str, Any]:
        return self.gradescope
