"""Why the staff should look at a graded program, and when there must be no grade at all."""

import platform
from collections import defaultdict

from svmkit.feedback.stops import unfinished
from svmkit.model.errors import GraderFault
from svmkit.model.outcome import LIBRARY, MISPLACED, RAISED
from svmkit.model.result import QuestionResult, Result
from svmkit.model.show import clean
from svmkit.model.spec import top
from svmkit.sandbox.session import Session
from svmkit.upload.program import Program

MAX_PLACES = 3


def looks(session: Session, questions: list[QuestionResult]) -> list[str]:
    """A sentence for each reason to doubt the grade."""
    found = session.program.looks + session.looks + _looks_at_the_run(session, questions)
    for check in (check for question in questions for check in question.public):
        if check.problem == MISPLACED:
            found.append(f"{check.function} is written, but cannot run: {_gist(check.output)}")
        elif check.problem == LIBRARY:
            found.append(f"{check.function} uses what is not allowed: {_gist(check.output)}")
        elif check.problem == RAISED and check.function in session.spec.answers:
            found.append(f"{check.function} could not be worked out: {check.output}")
    return [clean(" ".join(look.split()), 600) for look in dict.fromkeys(found)]


def missed_by_the_hidden(questions: list[QuestionResult]) -> list[str]:
    """A look for each fault that only a public check sees. Carried credit has an output."""
    return [
        f"Question {q.number} fails a public check, and has full marks."
        for q in questions
        if q.hidden and all(c.passed and not c.output for c in q.hidden) and not q.passed
    ]


def _gist(output: str) -> str:
    """The last line, without the traceback above it."""
    return output.strip().rpartition("\n")[2]


def _looks_at_the_run(session: Session, questions: list[QuestionResult]) -> list[str]:
    """Where a statement that did not finish may have changed a verdict, either way."""
    spec, program, stopped = session.spec, session.program, session.state.stopped
    checks = [check for question in questions for check in question.public + question.hidden]
    failing = {check.function for check in checks if not check.passed}
    blank = set(program.untouched)
    hidden = [check for question in questions for check in question.hidden]
    failing -= set(spec.variables) - {check.function for check in hidden if not check.passed}
    failed = unfinished(session)
    doubted: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for name in spec.question_of:
        numbers = [number for number in program.behind.get(name, ()) if number in failed]
        if name not in failing:  # then the stopped statement may have been about to spoil it
            numbers = [n for n in numbers if n in stopped and _sets_for_good(program, n, name)]
        elif name in blank:
            numbers = []
        elif name not in spec.functions:
            numbers = numbers or sorted(stopped)
        if numbers:
            doubted[tuple(numbers[:MAX_PLACES])].append(name)
    found = [
        f"The marks for {', '.join(names)} may depend on what did not finish: "
        f"{'; '.join(program.statements[number].where for number in numbers)}."
        for numbers, names in doubted.items()
    ]
    if unread := sorted(failing.intersection(spec.variables) - blank - program.read_at.keys()):
        found.append(f"{', '.join(unread)} had no grader.check, and may have been right above.")
    if session.launcher.left <= 0:
        found.append("It used up the time for a whole submission.")
    return found


def _sets_for_good(program: Program, number: int, name: str) -> bool:
    """Whether a statement defines a function, or sets a variable, that is behind `name`.

    A loop's own variable is given back, and an experiment's variable replaces no function.
    """
    names, needed = program.statements[number].names, {top(name)}
    variables = set[str]()
    for other in (program.statements[n].names for n in program.behind[name] if n != number):
        needed |= other.reads | other.reads_later
        variables |= other.binds - other.defines
    sets = (names.binds | names.changes) - names.loop_variables
    return bool(needed & (names.defines | (sets & variables)))


def refuse_if_python_is_too_old(program: Program, result: Result) -> None:
    """Code that is right in the Python of the handout must not lose marks in an older one."""
    checks = [check for q in result.questions for check in q.public + q.hidden]
    for number in program.behind_all({check.function for check in checks if not check.passed}):
        statement = program.statements[number]
        if statement.python:
            cause = clean(
                f"{statement.place}, line {statement.error_line} needs Python {statement.python}, "
                f"and the grader has {platform.python_version()}."
            )
            advice = f"Install svmkit on Python {statement.python} or later."
            raise GraderFault(f"{cause} {advice}", for_student=cause)
