"""How a check fails."""

from dataclasses import dataclass
from typing import NoReturn


@dataclass
class Failure(Exception):
    message: str
    hint: str = ""
    mistake: str = ""
    problem: str = ""
    error: str = ""


def fail(message: str, hint: str = "", mistake: str = "") -> NoReturn:
    """End the check. `mistake` is the id of an entry in mistakes.py, whose hint is then shown."""
    raise Failure(message, hint, mistake)
