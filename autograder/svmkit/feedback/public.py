"""The public checks, which say the same on a laptop and in the grader."""

import re
from dataclasses import replace

from svmkit.checks.check import CHANGED_ARGUMENT, Check, checks_of, run_checks
from svmkit.feedback.diagnosis import diagnose
from svmkit.model.outcome import BLANK, Runner
from svmkit.model.request import IS_STARTED, Request
from svmkit.model.result import CheckResult, QuestionResult
from svmkit.model.spec import Question, Spec

_SHORTENED = re.compile(r"=<|\d in all| \.\.\.}")  # an argument that is not shown whole
_TO_REPEAT = 'To repeat this call in the notebook: {}(*grader.arguments("{}"))'


class PublicRun:
    """One student's public results, worked out question by question as they are asked for."""

    def __init__(self, checks: list[Check], runner: Runner, spec: Spec) -> None:
        self.checks, self.runner, self.spec = checks, runner, spec
        self.diagnoses: dict[str, str] = {}
        self._so_far: dict[int, list[CheckResult]] = {}  # before they are explained
        self._results: dict[int, QuestionResult] = {}

    def question(self, question: Question) -> QuestionResult:
        """The results of a question, with a hint on each failure."""
        if question.number not in self._results:
            results = run_checks(checks_of(question.number, self.checks), self.runner, self.spec)
            results = list(map(self._unless_untouched, results))
            named = {result.function for result in results if result.mistake}
            self._so_far[question.number] = results
            explained = [r if r.passed else self._explain(r, r.function in named) for r in results]
            self._results[question.number] = QuestionResult(
                question.number, question.title, explained
            )
        return self._results[question.number]

    def _unless_untouched(self, result: CheckResult) -> CheckResult:
        """A scaffold can give a variable a value, and even one of the right form."""
        if result.function in self.spec.variables and result.problem != BLANK:
            outcome = self.runner.call(Request(result.function, task=IS_STARTED))
            if outcome.problem == BLANK:
                return replace(result, passed=False, problem=BLANK, output=outcome.message, hint="")
        return result

    def _explain(self, result: CheckResult, is_named: bool) -> CheckResult:
        name, call = result.function, result.output.partition("\n")[0]
        if name in self.spec.functions and call.startswith(name) and _SHORTENED.search(call):
            result = replace(
                result, output=f"{result.output}\n{_TO_REPEAT.format(name, result.name)}"
            )
        if result.problem == BLANK and name in self.spec.variables:
            return result
        used = self.spec.earlier(name, self.runner.uses(name))
        for earlier in sorted(used, key=list(self.spec.question_of).index):
            if not self._passes(earlier):
                hint = (
                    f"Fix {self._what(earlier, name)} first: {name} uses {earlier}, "
                    "which does not pass its own checks yet."
                )
                if result.problem == BLANK:
                    result = replace(result, problem="", output=f"{earlier} is not finished.")
                return replace(result, hint=hint, mistake="")
        if name not in self.diagnoses:
            self.diagnoses[name] = diagnose(name, self.runner, self.spec, not is_named)
        return self.named(result)

    def named(self, result: CheckResult) -> CheckResult:
        """A failed result, with the mistake that its function was recognised by, if any."""
        mistake = self.diagnoses.get(result.function)
        if not mistake or result.mistake == CHANGED_ARGUMENT:
            return result
        return replace(result, mistake=mistake, hint=self.spec.hints[mistake])

    @property
    def at_fault(self) -> list[str]:
        """The functions that fail by themselves, and not through an earlier one."""
        return list(self.diagnoses)

    def _what(self, earlier: str, name: str) -> str:
        question = self.spec.question_of[earlier]
        return earlier if name in question.names else f"question {question.number}"

    def _passes(self, name: str) -> bool:
        question = self.spec.question_of[name]
        results = self._so_far.get(question.number) or self.question(question).public
        return all(result.passed for result in results if result.function == name)
