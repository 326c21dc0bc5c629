"""Run an assignment's checks on a program, and score them."""

from collections.abc import Sequence
from dataclasses import replace

from svmkit.checks.check import Check, run_checks
from svmkit.checks.diagnosis import diagnose
from svmkit.checks.lines.ask import LineFinder
from svmkit.checks.public import PublicRun
from svmkit.checks.stored import remembering
from svmkit.grading.key import AnswerKey
from svmkit.grading.looks import looks
from svmkit.model.outcome import Runner
from svmkit.model.result import CheckResult, Excerpt, QuestionResult, Result
from svmkit.model.spec import Question
from svmkit.submission.launcher import Start
from svmkit.submission.program import Program, as_script
from svmkit.submission.session import Session


def judge(
    key: AnswerKey,
    program: Program,
    start: Start,
    only: Sequence[Question] = (),
    finder: LineFinder | None = None,
) -> Result:
    spec = key.spec
    with Session(program, spec, start) as session:
        # All that is visible is final before a hidden input exists.
        public = PublicRun(key.assignment.public, session, spec)
        questions = [public.question(question) for question in only or spec.graded]
        if finder:
            finder.add_lines(session, [c for q in questions for c in q.public], public.at_fault)
        with remembering(key.known):
            for question in questions:
                question.hidden = run_hidden(key, hidden_checks(key, question.number), session)
            wrong = {name for q in spec.questions if q.supplied for name in q.functions}
            for question in questions:
                _follow_through(key, session, question, wrong, public, finder)
                wrong |= {check.function for check in question.hidden if not check.passed}
                wrong |= set(public.at_fault)
                score(key, question)
    graded = program.own(session.graded_statements())
    return Result(
        spec.name,
        spec.version,
        questions,
        program.file,
        program.notes,
        program.ambiguous,
        as_script(graded),
        [Excerpt(s.place, s.line, s.text) for statements in graded.values() for s in statements],
        looks(session, questions),
    )


def hidden_checks(key: AnswerKey, number: int) -> list[Check]:
    """A question's hidden checks that are run, which a waived one is not."""
    waived = key.assignment.settings.waive
    return [c for c in key.assignment.hidden if c.question == number and c.name not in waived]


def run_hidden(key: AnswerKey, checks: list[Check], runner: Runner) -> list[CheckResult]:
    return run_checks(checks, runner, key.spec, key.extras)


def _follow_through(
    key: AnswerKey,
    session: Session,
    question: QuestionResult,
    wrong: set[str],
    public: PublicRun,
    finder: LineFinder | None,
) -> None:
    """One mistake costs once: try failed checks again, with the wrong earlier functions mended."""
    results, checks = question.hidden, hidden_checks(key, question.number)
    for name in dict.fromkeys(result.function for result in results if not result.passed):
        failed = [at for at, r in enumerate(results) if r.function == name and not r.passed]
        causes = key.spec.earlier(name, session.uses(name) & wrong)
        if not causes:
            for at in failed:
                results[at] = replace(public.named(results[at]), lines=question.lines(name))
            continue
        mended = session.with_stand_ins(key.stand_ins(key.spec.earlier(name, wrong)))
        again = _with_stand_ins(key, [checks[at] for at in failed], mended, session, name)
        if not all(result.passed for result in again):
            again = _second_mistake(key, again, mended, question, finder)
        for at, result in zip(failed, again, strict=True):
            results[at] = _carried(key, results[at], result, " and ".join(sorted(causes)))


def _with_stand_ins(
    key: AnswerKey, checks: list[Check], mended: Session, session: Session, name: str
) -> list[CheckResult]:
    """The results in the function's own load, or in one that the public checks like as well."""
    tried = []
    for load in [session.taken[name], *session.rivals[name]]:
        mended.take(name, load)
        tried.append((load, run_hidden(key, checks, mended)))
        if all(result.passed for result in tried[-1][1]):
            break
    load, results = max(tried, key=lambda pair: sum(result.passed for result in pair[1]))
    mended.take(name, load)
    return results


def _second_mistake(
    key: AnswerKey,
    results: list[CheckResult],
    mended: Session,
    question: QuestionResult,
    finder: LineFinder | None,
) -> list[CheckResult]:
    """Name and locate a function's own mistake, now that no earlier one is in the way."""
    name = results[0].function
    own = {result.name for result in question.public if result.function == name}
    checks = [check for check in key.assignment.public if check.name in own]
    public = run_checks(checks, mended, key.spec)
    if all(result.passed for result in public):
        return results
    by_a_check = next((result.mistake for result in public if result.mistake), "")
    diagnosis = diagnose(name, mended, key.spec, or_in_part=not by_a_check)
    lines = finder.find(mended, public) if finder else []
    mended.launcher.close()
    return [replace(r, mistake=diagnosis or r.mistake or by_a_check, lines=lines) for r in results]


def _carried(key: AnswerKey, first: CheckResult, again: CheckResult, names: str) -> CheckResult:
    """A worker with stand-ins holds reference code, so none of the text of `again` is shown."""
    if again.passed:
        output = f"Credit carried: this passes with a correct {names} in place of yours."
        return replace(first, passed=True, output=output, hint="", problem="", mistake="")
    hint = f"This also fails with a correct {names} in place of yours."
    hint = f"{hint} {key.spec.hints.get(again.mistake, '')}".strip()
    return replace(first, hint=hint, mistake=again.mistake, lines=again.lines)


def score(key: AnswerKey, question: QuestionResult) -> None:
    [points] = [q.points for q in key.spec.questions if q.number == question.number]
    checks = [check for check in key.assignment.hidden if check.question == question.number]
    weights = [check.weight for check in checks]
    # Rounding the running total makes the shares add up to the question's points.
    totals = [round(points * sum(weights[:n]) / sum(weights), 2) for n in range(len(weights) + 1)]
    results, question.hidden = {result.name: result for result in question.hidden}, []
    for at, check in enumerate(checks):
        note = "This check is waived for all who started the question."
        result = results.get(check.name) or CheckResult(
            check.name, check.title, question.started, note
        )
        question.hidden.append(replace(result, points=round(totals[at + 1] - totals[at], 2)))
