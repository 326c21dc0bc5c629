"""What an assignment's checks, mistakes and alternatives import. Students get a copy."""

from svmkit.checks.check import check
from svmkit.checks.expect import close, expect, expect_answer, numbers, parts, raises
from svmkit.checks.marks import alternative, mistake
from svmkit.checks.plain import stand_in
from svmkit.checks.show import show
from svmkit.checks.stored import stored
from svmkit.checks.student import Failure, fail

__all__ = [
    "Failure",
    "alternative",
    "check",
    "close",
    "expect",
    "expect_answer",
    "fail",
    "mistake",
    "numbers",
    "parts",
    "raises",
    "show",
    "stand_in",
    "stored",
]
