"""Test that another seed fails no correct solution, and passes no mistake."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from svmkit.authoring.verify.entries import first_failure
from svmkit.authoring.verify.findings import Findings
from svmkit.checks.stored import remembering
from svmkit.grading.hidden import hidden_checks, run_hidden
from svmkit.grading.key import AnswerKey
from svmkit.grading.parallel import spread
from svmkit.grading.prepare import open_key
from svmkit.sandbox.in_process import InProcess


def verify_seeds(key: AnswerKey, count: int) -> Iterator[Findings]:
    """What is found with each of `count` other seeds."""
    for _, found in spread(functools.partial(_tester, key.assignment.folder), range(count)):
        yield found


def _tester(folder: Path) -> Callable[[int], Findings]:
    opened = open_key(folder)
    programs = [
        (entry, opened.with_entry(entry, opened.spec.question_of[entry.function].number))
        for entry in opened.assignment.live_entries
    ]

    def test(number: int) -> Findings:
        key, found = replace(opened, seed=f"{opened.seed}/{number}"), Findings()
        with remembering({}):
            with opened.session(opened.reference, InProcess) as runner:
                checks = [check for q in key.spec.graded for check in hidden_checks(key, q.number)]
                if failure := first_failure(run_hidden(key, checks, runner)):
                    return Findings(unfair=[f"seed {number}: the reference fails {failure}"])
            for entry, program in programs:
                asked = key.spec.question_of[entry.function].number
                with opened.session(program, InProcess) as runner:
                    results = (run_hidden(key, [c], runner) for c in hidden_checks(key, asked))
                    failure = next(filter(None, map(first_failure, results)), "")
                if failure and not entry.mistake:
                    found.unfair.append(f"seed {number}: the correct {entry.name} fails {failure}")
                if entry.mistake and not failure and not key.assignment.waived(asked):
                    found.weak.append(f"seed {number}: {entry.name} passes every hidden check")
        return found

    return test
