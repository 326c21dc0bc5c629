"""Run the hidden checks, so that one mistake costs once.

A check that fails is tried again in a throwaway worker, in which the reference's functions are
substituted for the student's wrong ones from earlier questions, and copies of its values for their
wrong variables. That worker holds reference code,
so none of its text is ever shown.
"""

import itertools
import logging
from collections.abc import Collection
from dataclasses import replace

from svmkit.checks.check import Check, checks_of, run_checks
from svmkit.checks.stored import remembering
from svmkit.feedback.diagnosis import diagnose, known_mistake
from svmkit.feedback.lines import LineFinder
from svmkit.feedback.public import PublicRun
from svmkit.grading.key import AnswerKey
from svmkit.model.outcome import BLANK, Runner
from svmkit.model.result import CheckResult, QuestionResult
from svmkit.sandbox.session import Session
from svmkit.upload.variables import is_set_again, made_too_early

log = logging.getLogger(__name__)


def hidden_checks(key: AnswerKey, number: int) -> list[Check]:
    """A question's hidden checks that are run, which a waived one is not."""
    waived = key.assignment.settings.waive
    return [check for check in checks_of(number, key.assignment.hidden) if check.name not in waived]


def run_hidden(key: AnswerKey, checks: list[Check], runner: Runner) -> list[CheckResult]:
    """The results of some hidden checks of one question."""
    return run_checks(checks, runner, key.spec, key.extras)


def judge_hidden(
    key: AnswerKey,
    session: Session,
    questions: list[QuestionResult],
    public: PublicRun,
    finder: LineFinder | None = None,
    known_wrong: Collection[str] = (),
) -> None:
    """Fill in the hidden verdicts of `questions`, which have their public ones."""
    supplied = [
        name for q in key.spec.questions if q.supplied for name in [*q.functions, *q.variables]
    ]
    wrong = {*supplied, *known_wrong, *set(public.at_fault).intersection(key.spec.functions)}
    credit = _Credit(key, session, wrong, finder)
    with remembering(key.known):
        for question in questions:
            results = run_hidden(key, hidden_checks(key, question.number), session)
            question.hidden = [
                r if r.passed else replace(public.named(r), lines=question.lines(r.function))
                for r in results
            ]
        for question in questions:
            credit.carry(question)


class _Credit:
    """Carries credit, question by question. `wrong` has the functions that are known to be so."""

    def __init__(
        self, key: AnswerKey, session: Session, wrong: set[str], finder: LineFinder | None
    ) -> None:
        self._key, self._session, self._wrong, self._finder = key, session, wrong, finder
        self._carried: set[str] = set()  # functions that pass only with substitutes
        # A function may be wrong where only a waived check would have shown it.
        waived = [q for q in key.spec.graded if key.assignment.waived(q.number)]
        self._unsure = {
            name for question in waived for name in [*question.functions, *question.variables]
        }
        # A variable may pass and yet not be the reference's: by a lenient check, or when mended.
        for name in key.spec.variables:
            is_compared = key.spec.secrets.get(name, {}).get("is_compared")
            if not is_compared or is_set_again(session.program, name):
                self._unsure.add(name)

    def carry(self, question: QuestionResult) -> None:
        """Try the question's failed checks again, where an earlier function may be the cause."""
        results = question.hidden
        for name in self._key.spec.question_of:
            failed = [at for at, r in enumerate(results) if r.function == name and not r.passed]
            if failed:
                for at, result in zip(failed, self._retried(question, failed), strict=True):
                    results[at] = result
            if all(results[at].passed for at in failed):
                continue
            if name in self._key.spec.functions:
                self._wrong.add(name)
            elif name in self._key.spec.variables:  # they go together, as the parts of a split do
                self._wrong.update(self._key.spec.question_of[name].variables)
        if self._key.spec.variables:
            question.hidden = list(map(self._recognised, results))

    def _recognised(self, result: CheckResult) -> CheckResult:
        """With the hint of the listed mistake whose value a wrong variable has."""
        if result.passed or result.hint or result.function not in self._key.spec.variables:
            return result
        mistake = known_mistake(result.function, self._session, self._key.spec)
        return (
            replace(result, mistake=mistake, hint=self._key.spec.hints[mistake])
            if mistake
            else result
        )

    def _retried(self, question: QuestionResult, failed: list[int]) -> list[CheckResult]:
        """The results that take the place of one name's `failed` ones."""
        key, session, spec = self._key, self._session, self._key.spec
        first = [question.hidden[at] for at in failed]
        name, suspects = first[0].function, self._wrong | self._unsure
        if name in session.program.untouched:
            return first
        suspects -= set(spec.variables) - session.program.read_at.keys()  # no place to replace them
        used = spec.earlier(name, session.uses(name) & suspects)
        variables = spec.earlier(name, suspects.intersection(spec.variables))
        used |= {other for other in variables if made_too_early(session.program, name, [other])}
        possible = spec.earlier(name, session.may_use(name) & suspects) | used
        if not possible or (not used and all(result.problem == BLANK for result in first)):
            return first
        checks = [hidden_checks(key, question.number)[at] for at in failed]
        mended, again = self._best_try(
            name, checks, spec.earlier(name, self._wrong & suspects) | possible
        )
        causes = " and ".join(sorted(used & self._wrong or used or possible))
        is_blamed = bool(used & self._wrong)  # which its public checks have told the student
        if is_blamed and not all(result.passed for result in again):
            if mended.inexact & {name, *mended.uses(name)}:
                is_blamed = False
                session.looks.append(
                    f"{name} may fail only because of {causes}. It needs an argument or an "
                    "attribute of the student's own from there, so the reference's cannot tell."
                )
            elif early := made_too_early(session.program, name, used & self._wrong):
                is_blamed = False
                session.looks.append(
                    f"{name} may fail only because of {causes}. It uses the student's own "
                    f"{', '.join(sorted(early)[:3])}, from before that is checked and replaced."
                )
            else:
                again = self._with_own_mistake(again, mended, question)
        if any(result.passed for result in again):
            self._carried.add(name)
        return [
            _carried(key, before, after, causes) if after.passed or is_blamed else before
            for before, after in zip(first, again, strict=True)
        ]

    def _best_try(
        self, name: str, checks: list[Check], wrong: set[str]
    ) -> tuple[Session, list[CheckResult]]:
        """The results with substitutes for `wrong`, and the session that gave them.

        A function that is right may make up for a wrong one that it calls, and then breaks when
        that is substituted. So a second try substitutes such functions too.
        """
        key, session = self._key, self._session
        right = key.spec.earlier(name, session.uses(name)) - wrong - self._carried
        adapted = {other for other in right if session.uses(other) & wrong}.intersection(
            key.spec.functions
        )
        tries = []
        is_checked_twice = bool(wrong & session.program.first_read_at.keys())
        sets = [wrong, wrong | adapted] if adapted else [wrong]
        for names, at_first in itertools.product(
            sets, [True, False] if is_checked_twice else [False]
        ):
            log.debug("trying %s again, with the reference's %s", name, ", ".join(sorted(names)))
            mended = session.with_substitutes(key.substitutes(names), key.copies(names), at_first)
            tries.append((mended, run_hidden(key, checks, mended)))
            if all(result.passed for result in tries[-1][1]):
                break
        return max(reversed(tries), key=lambda pair: sum(result.passed for result in pair[1]))

    def _with_own_mistake(
        self, results: list[CheckResult], mended: Session, question: QuestionResult
    ) -> list[CheckResult]:
        """Name and locate a function's own mistake, now that no earlier one is in the way."""
        spec = self._key.spec
        name = max((result.function for result in results), key=list(spec.question_of).index)
        if name in spec.variables:
            mistake = known_mistake(name, mended, spec)
            return [replace(result, mistake=result.mistake or mistake) for result in results]
        own = {result.name for result in question.public if result.function == name}
        public = run_checks([c for c in self._key.assignment.public if c.name in own], mended, spec)
        if all(result.passed for result in public):
            return results
        by_a_check = next((result.mistake for result in public if result.mistake), "")
        diagnosis = diagnose(name, mended, spec, or_in_part=not by_a_check)
        lines = self._finder.find(mended, public) if self._finder else []
        mended.forget_edits()
        return [
            replace(r, mistake=diagnosis or r.mistake or by_a_check, lines=lines) for r in results
        ]


def _carried(key: AnswerKey, first: CheckResult, again: CheckResult, names: str) -> CheckResult:
    """The first result, with the verdict, the mistake and the lines of the second."""
    if again.passed:
        output = f"Credit carried: this passes with a correct {names} in place of yours."
        return replace(first, passed=True, output=output, hint="", problem="", mistake="", lines=[])
    hint = f"This also fails with a correct {names} in place of yours."
    hint = f"{hint} {key.spec.hints.get(again.mistake, '')}".strip()
    return replace(first, hint=hint, mistake=again.mistake, lines=again.lines)
