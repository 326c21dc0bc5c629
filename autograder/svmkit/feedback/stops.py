"""What a student is told of the top-level statements that did not come to their end."""

from collections.abc import Collection

from svmkit.model.result import CheckResult
from svmkit.model.show import clean, count
from svmkit.sandbox.session import Session

MAX_NAMED = 8


def unfinished_behind(session: Session, names: Collection[str]) -> list[int]:
    """The statements behind these graded names that were stopped, or that raised an error.

    An import that fails is not among them: what uses it says so itself.
    """
    state, statements = session.state, session.program.statements
    return [
        number
        for number in session.program.behind_all(names)
        if number in state.stopped
        or (number in state.errors and not statements[number].is_one_import)
    ]


def stop_notes(session: Session, public: list[CheckResult]) -> list[str]:
    """A sentence on each stop, and on each error that may be why a public check fails."""
    stopped, statements = session.state.stopped, session.program.statements
    failing = {check.function for check in public if not check.passed}
    suspects = unfinished_behind(session, failing)
    named = list(dict.fromkeys([*suspects, *sorted(stopped)]))
    notes = []
    for number in named[:MAX_NAMED]:
        where = clean(statements[number].where, 300)
        note = f"{where} {stopped.get(number, 'raised an error on the grader.')}"
        if number in suspects:
            note += " What it sets is missing or stale. Type in the values that your work needs."
        notes.append(note)
    if len(named) > MAX_NAMED:
        notes.append(f"{count(len(named) - MAX_NAMED, 'more statement')} did not finish either.")
    if stopped:
        notes.append("All the rest was run and graded without what was stopped.")
    return notes
