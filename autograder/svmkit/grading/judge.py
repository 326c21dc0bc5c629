"""Run an assignment's checks on a program, and score them."""

import logging
from collections.abc import Sequence

from svmkit.feedback.lines import LineFinder
from svmkit.feedback.public import PublicRun
from svmkit.feedback.stops import stop_notes
from svmkit.grading.hidden import judge_hidden
from svmkit.grading.key import AnswerKey
from svmkit.grading.looks import looks, missed_by_the_hidden
from svmkit.grading.scores import scored
from svmkit.model.result import Excerpt, Result
from svmkit.model.spec import Question
from svmkit.model.storage import digest
from svmkit.sandbox.launcher import Start
from svmkit.sandbox.session import Session
from svmkit.upload.program import Program, as_script
from svmkit.upload.written import written_answers

log = logging.getLogger(__name__)


def judge(
    key: AnswerKey,
    program: Program,
    start: Start,
    only: Sequence[Question] = (),
    finder: LineFinder | None = None,
) -> Result:
    """The result of a program, in workers from `start`, on `only` these questions or on all."""
    spec = key.spec
    with key.session(program, start) as session:
        _log_errors(session)
        log.debug("public checks")
        public = PublicRun(key.assignment.public, session, spec)
        questions = [public.question(question) for question in only or spec.graded]
        checks = [check for question in questions for check in question.public]
        if finder:
            finder.add_lines(session, checks, public.at_fault)
        notes = program.notes + stop_notes(session, checks)
        log.debug("hidden checks")  # all that a student sees at once is now final
        judge_hidden(key, session, questions, public, finder)
    for name, seconds in sorted(session.spent.items(), key=lambda pair: -pair[1]):
        if name in spec.functions:
            log.debug("%s took %.2f s of its %g s", name, seconds, spec.seconds(name))
    shown = program.by_file(program.behind_all(spec.question_of))
    result = Result(
        spec.name,
        spec.version,
        questions,
        file=program.file,
        notes=notes,
        ambiguous=program.ambiguous,
        code=as_script(shown),
        excerpts=[Excerpt(s.place, s.line, s.text) for own in shown.values() for s in own],
        looks=looks(session, questions),
        written=written_answers(program, spec),
        work={str(q.number): _digest_of_code(program, q) for q in spec.graded},
        other_files=program.other_files,
    )
    if not key.assignment.settings.waive:
        result.looks += missed_by_the_hidden(questions)
    return scored(key, result)


def _digest_of_code(program: Program, question: Question) -> str:
    numbers = program.behind_all(question.names)
    return digest([program.statements[number].text for number in numbers])[:12]


def _log_errors(session: Session) -> None:
    for number, error in sorted(session.state.errors.items()):
        statement = session.program.statements[number]
        reason = f"`{statement.text}`" if statement.is_one_import else error.rpartition("\n")[2]
        log.debug("%s failed: %s", statement.where, reason)
