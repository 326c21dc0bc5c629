"""Three questions on a student's own code. A confined worker makes each, on public inputs."""

import logging
import random
from collections.abc import Sequence
from typing import Any

import msgspec

from svmkit.feedback.lines import own_statements
from svmkit.grading.grade import prepared
from svmkit.grading.key import AnswerKey
from svmkit.model.errors import OutOfTime
from svmkit.model.quiz import KINDS, RETURNS, WHICH_LINE, WITHOUT, QuizQuestion
from svmkit.model.result import Result
from svmkit.model.show import clean
from svmkit.model.storage import digest
from svmkit.sandbox.client import Sandbox
from svmkit.sandbox.session import Session
from svmkit.worker.search.trials import PASSED

SECONDS = 10  # for one question, which its count of steps should end long before
MAX_REPLY = 10_000  # characters

# The kinds for which fewest functions will do come first. The rest make up for any that lack.
_ORDER = (WITHOUT, RETURNS, WHICH_LINE, WHICH_LINE, WITHOUT, RETURNS, WHICH_LINE)

log = logging.getLogger(__name__)


def make_quiz(
    key: AnswerKey, upload: Sequence[tuple[str, str]], result: Result, sandbox: Sandbox
) -> list[QuizQuestion]:
    """As many of the three as the functions with full marks allow, each on another of them.

    The choice follows from the code and the course's seed, so that no student can foresee it.
    """
    passing = [q for q in result.questions if all(c.passed for c in q.public + q.hidden)]
    checks = [check for question in passing for check in question.public]
    names = sorted({check.function for check in checks} & {*key.spec.functions})
    rng = random.Random(digest(key.seed, result.work))
    rng.shuffle(names)
    quiz: list[QuizQuestion] = []
    with key.session(prepared(key, upload, sandbox), sandbox.worker) as session:
        untried = {kind: list(names) for kind in KINDS}
        for kind in _ORDER:
            while untried[kind] and len(quiz) < len(KINDS):
                name, shown = untried[kind].pop(), {f for question in quiz for f in question.shows}
                if any(question.function == name for question in quiz):
                    continue
                verdicts = {check.name: PASSED for check in checks if check.function == name}
                request = {"name": name, "kind": kind, "verdicts": verdicts}
                question = _ask(session, key, request | {"seed": rng.getrandbits(32)})
                if question and shown.isdisjoint(question.shows):
                    quiz.append(question)
                    break
    return sorted(quiz, key=lambda question: KINDS.index(question.kind))


def _ask(session: Session, key: AnswerKey, request: dict[str, Any]) -> QuizQuestion | None:
    """The worker's question, believed no further than its types."""
    name, spec = request["name"], key.spec
    if name not in session.program.behind:
        return None
    request |= {
        "sources": key.public_sources,
        "statements": own_statements(name, session.program, spec),
    }
    try:
        reply, _ = session.search("quiz", request, min(SECONDS, session.launcher.left))
        question = msgspec.convert(reply, QuizQuestion)
    except (OutOfTime, msgspec.ValidationError) as error:
        log.debug("%s gives no question of the kind %r: %r", name, request["kind"], error)
        return None
    is_as_asked = (question.kind, question.function) == (request["kind"], name)
    texts = [*question.code, *(v for v in vars(question).values() if isinstance(v, str))]
    is_plain = all(clean(text) == text for text in texts) and len(repr(reply)) < MAX_REPLY
    has_its_line = 0 < question.line <= len(question.code) or question.kind == RETURNS
    return question if is_as_asked and is_plain and has_its_line else None
