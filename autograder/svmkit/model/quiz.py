"""A question on a student's own code."""

from dataclasses import dataclass

WHICH_LINE, RETURNS, WITHOUT = KINDS = ("which line", "returns", "without")


@dataclass
class QuizQuestion:
    """All that a quiz and its key say of one question. The page supplies the wording."""

    kind: str
    function: str
    shows: list[str]  # the functions in `code`, which no other question may show
    code: list[str]  # as it is printed: without comments, and for WHICH_LINE with the change
    line: int = 0  # that was changed, or is taken out
    original: str = ""  # that line as the student wrote it
    call: str = ""
    right: str = ""  # what the student's own code returns on it
    wrong: str = ""  # what the changed code does: "returns 3", say
    check: str = ""  # the sentence of a public check that the changed code fails
    said: str = ""  # what that check says; for RETURNS, the values on the way
