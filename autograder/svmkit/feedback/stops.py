"""What a student is told of the top-level statements that did not come to their end."""

import re

from svmkit.model.outcome import BLANK
from svmkit.model.result import CheckResult
from svmkit.model.show import clean, count
from svmkit.sandbox.session import Session

MAX_NAMED = 8


def unfinished(session: Session) -> dict[int, str]:
    """The statements that have not had their effect, each with the end of a sentence on why.

    An import that fails is not among them: what uses it says so itself.
    """
    state = session.state
    failed = dict.fromkeys(
        state.held_back, "changed nothing, because of an error above it in its cell."
    )
    failed |= dict.fromkeys(state.errors, "raised an error on the grader.")
    statements = session.program.statements
    return {n: why for n, why in failed.items() if not statements[n].is_one_import} | state.stopped


def stop_notes(session: Session, public: list[CheckResult]) -> list[str]:
    """A sentence on each stop, and on each error that may be why a public check fails."""
    stopped, statements = session.state.stopped, session.program.statements
    variables = session.spec.variables
    blank = {check.function for check in public if check.problem == BLANK}.intersection(variables)
    failing = {check.function for check in public if not check.passed} - blank
    reasons, errors = unfinished(session), session.state.errors
    suspects = [number for number in session.program.behind_all(failing) if number in reasons]
    named = list(dict.fromkeys([*suspects, *sorted(stopped)]))
    notes = []
    for number in named[:MAX_NAMED]:
        where = clean(statements[number].where, 300)
        beginning = clean(statements[number].text.strip().partition("\n")[0], 50)
        note = f"{where} {reasons[number]} It begins `{beginning}`."
        if error := re.search(r"(?m)^[\w.]+(Error|Exception): .*", errors.get(number, "")):
            note += f" The error is `{clean(error[0], 160)}`."
        if number in suspects:
            note += " What it sets is missing or stale, and work that fails its checks needs that."
        notes.append(note)
    if len(named) > MAX_NAMED:
        notes.append(f"{count(len(named) - MAX_NAMED, 'more statement')} did not finish either.")
    if stopped:
        notes.append("Your work was graded without what was stopped.")
    return notes
