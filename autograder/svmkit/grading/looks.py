"""Why the staff should look at a graded program, and when there must be no grade at all."""

import platform

from svmkit.model.errors import GraderFault
from svmkit.model.outcome import LIBRARY, MISPLACED, RAISED
from svmkit.model.result import QuestionResult, Result
from svmkit.model.show import clean
from svmkit.sandbox.session import Session
from svmkit.upload.program import Program

PYTHON = (3, 13)  # that students may write, and that Gradescope's image gets


def looks(session: Session, questions: list[QuestionResult]) -> list[str]:
    found = session.program.looks + session.looks
    for check in (check for question in questions for check in question.public):
        if check.problem == MISPLACED:
            found.append(f"{check.function} is written, but cannot run: {check.output}")
        elif check.problem == LIBRARY:
            found.append(f"{check.function} uses a library that is not allowed: {check.output}")
        elif check.problem == RAISED and check.function in session.spec.answers:
            found.append(f"{check.function} could not be worked out: {check.output}")
    return [clean(" ".join(look.split()), 600) for look in dict.fromkeys(found)]


def refuse_if_python_is_too_old(program: Program, result: Result) -> None:
    """Code that is right in the Python of the handout must not lose marks in an older one."""
    checks = [check for q in result.questions for check in q.public + q.hidden]
    for number in sorted(program.influencing(c.function for c in checks if not c.passed)):
        statement = program.statements[number]
        if statement.python and tuple(map(int, statement.python.split("."))) <= PYTHON:
            cause = clean(
                f"{statement.place}, line {statement.error_line} needs Python {statement.python}, "
                f"and the grader has {platform.python_version()}."
            )
            advice = f"Install svmkit on Python {statement.python} or later."
            raise GraderFault(f"{cause} {advice}", for_student=cause)
