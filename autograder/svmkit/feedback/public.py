"""The public checks, which say the same on a laptop and in the grader."""

from dataclasses import replace

from svmkit.checks.check import CHANGED_ARGUMENT, Check, run_checks
from svmkit.feedback.diagnosis import diagnose
from svmkit.model.outcome import BLANK, Runner
from svmkit.model.result import CheckResult, QuestionResult
from svmkit.model.spec import Question, Spec


def _rank(results: list[CheckResult]) -> tuple[int, int]:
    return sum(result.passed for result in results), -sum(bool(r.problem) for r in results)


class PublicRun:
    """One student's public results, worked out question by question as they are asked for."""

    def __init__(self, checks: list[Check], runner: Runner, spec: Spec) -> None:
        self.checks, self.runner, self.spec = checks, runner, spec
        self.diagnoses: dict[str, str] = {}
        self._so_far: dict[int, list[CheckResult]] = {}  # before they are explained
        self._results: dict[int, QuestionResult] = {}

    def question(self, question: Question) -> QuestionResult:
        if question.number not in self._results:
            checks = [check for check in self.checks if check.question == question.number]
            results = run_checks(checks, self.runner, self.spec)
            for name in dict.fromkeys(result.function for result in results):
                own = [at for at, result in enumerate(results) if result.function == name]
                if name in self.spec.functions:
                    best = self._in_best_load(
                        [checks[at] for at in own], [results[at] for at in own]
                    )
                    for at, result in zip(own, best, strict=True):
                        results[at] = result
            named = {result.function for result in results if result.mistake}
            self._so_far[question.number] = results
            explained = [r if r.passed else self._explain(r, r.function in named) for r in results]
            self._results[question.number] = QuestionResult(
                question.number, question.title, explained
            )
        return self._results[question.number]

    def _in_best_load(self, checks: list[Check], results: list[CheckResult]) -> list[CheckResult]:
        """One function's results, in the load that passes most. Among equals, Python's is taken."""
        name = results[0].function
        for load in self.runner.other_loads(name) if _rank(results)[0] < len(results) else ():
            before = self.runner.take(name, load)
            again = run_checks(checks, self.runner, self.spec)
            is_tie = _rank(again)[0] == _rank(results)[0]
            if _rank(again) >= _rank(results):
                results = again
            else:
                before = self.runner.take(name, before)
            if is_tie:
                self.runner.also_as_good(name, before)
            if all(result.passed for result in results):
                break
        return results

    def _explain(self, result: CheckResult, is_named: bool) -> CheckResult:
        name = result.function
        for earlier in sorted(
            self.spec.earlier(name, self.runner.uses(name)), key=self.spec.functions.index
        ):
            if not self._passes(earlier):
                return replace(
                    result,
                    hint=f"Fix {self._what(earlier, name)} first: {name} uses {earlier}, "
                    "which does not pass its own checks yet.",
                    mistake="",
                    problem="" if result.problem == BLANK else result.problem,
                    output=f"{earlier} is not finished."
                    if result.problem == BLANK
                    else result.output,
                )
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
