"""How a check fails."""

from dataclasses import dataclass
from typing import NoReturn


@dataclass
class Failure(Exception):
    """What `fail` raises, and a student's call that gives no value. A check may catch it.

    Attributes:
        message: What the student reads.
        hint: Shown under that.
        mistake: The id of an entry in mistakes.py, or "".
        problem: Why the call gave no value, as in model/outcome.py; "" for a wrong value.
        error: The name of the exception's built-in class, if the call raised one.

    Example:
        try:
            expect(slope, left_slope)
        except Failure:
            expect(slope, right_slope)
    """

    message: str
    hint: str = ""
    mistake: str = ""
    problem: str = ""
    error: str = ""


def fail(message: str, hint: str = "", mistake: str = "") -> NoReturn:
    """End the check as failed. The student sees their last call, and then the message.

    Args:
        message: What is wrong.
        hint: A question or a pointer, without the code.
        mistake: The id of an entry in mistakes.py, whose hint is shown in place of `hint`.

    Example:
        fail(f"Rows {missing} are in no fold.", hint="What happens to the remainder?")
    """
    raise Failure(message, hint, mistake)
