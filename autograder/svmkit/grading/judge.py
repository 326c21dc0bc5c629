"""Run an assignment's checks on a program, and score them."""

from collections.abc import Sequence
from dataclasses import replace

from svmkit.checks.check import Check, run_checks
from svmkit.checks.stored import remembering
from svmkit.feedback.diagnosis import diagnose
from svmkit.feedback.lines import LineFinder
from svmkit.feedback.public import PublicRun
from svmkit.grading.key import AnswerKey
from svmkit.grading.looks import looks
from svmkit.grading.scores import scored
from svmkit.model.outcome import Runner
from svmkit.model.result import CheckResult, Excerpt, QuestionResult, Result
from svmkit.model.spec import Question
from svmkit.sandbox.launcher import Start
from svmkit.sandbox.session import Session
from svmkit.upload.program import Program, as_script
from svmkit.upload.written import written_answers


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
        checks = [check for question in questions for check in question.public]
        notes = session.notes(checks)
        if finder:
            finder.add_lines(session, checks, public.at_fault)
        wrong = {name for q in spec.questions if q.supplied for name in q.functions}
        judge_hidden(key, session, questions, wrong | set(public.at_fault), public, finder)
    graded = program.own(session.graded_statements())
    result = Result(
        spec.name,
        spec.version,
        questions,
        program.file,
        program.notes + notes,
        program.ambiguous,
        as_script(graded),
        [Excerpt(s.place, s.line, s.text) for statements in graded.values() for s in statements],
        looks(session, questions) + notes,
        written_answers(program, spec),
    )
    return scored(key, result)


def judge_hidden(
    key: AnswerKey,
    session: Session,
    questions: list[QuestionResult],
    wrong: set[str],
    public: PublicRun,
    finder: LineFinder | None = None,
) -> None:
    """Fill in the hidden checks' verdicts. `wrong` has the functions that are known to be so."""
    with remembering(key.known):
        for question in questions:
            question.hidden = run_hidden(key, hidden_checks(key, question.number), session)
        for question in questions:
            _follow_through(key, session, question, wrong, public, finder)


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
    spec, results, checks = key.spec, question.hidden, hidden_checks(key, question.number)
    # A function may be wrong where only a waived check would have shown it.
    unsure = {n for q in spec.graded if key.assignment.waived(q.number) for n in q.functions}
    for name in (name for name in spec.question_of if name in {r.function for r in results}):
        failed = [at for at, r in enumerate(results) if r.function == name and not r.passed]
        causes = spec.earlier(name, session.uses(name) & (wrong | unsure)) if failed else set()
        for at in failed:
            results[at] = replace(public.named(results[at]), lines=question.lines(name))
        if causes:
            mended = session.with_stand_ins(key.stand_ins(spec.earlier(name, wrong | causes)))
            again = _with_stand_ins(key, [checks[at] for at in failed], mended, session, name)
            if causes & wrong and not all(result.passed for result in again):
                again = _second_mistake(key, again, mended, question, finder)
            for at, result in zip(failed, again, strict=True):
                if result.passed or causes & wrong:
                    names = " and ".join(sorted(causes & wrong or causes))
                    results[at] = _carried(key, results[at], result, names)
        if not all(results[at].passed for at in failed):
            wrong.add(name)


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
    name = max((result.function for result in results), key=list(key.spec.question_of).index)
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
        return replace(first, passed=True, output=output, hint="", problem="", mistake="", lines=[])
    hint = f"This also fails with a correct {names} in place of yours."
    hint = f"{hint} {key.spec.hints.get(again.mistake, '')}".strip()
    return replace(first, hint=hint, mistake=again.mistake, lines=again.lines)
