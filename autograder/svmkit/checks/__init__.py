"""What an assignment's checks, mistakes and alternatives import. Students get a copy."""

from svmkit.checks.check import check
from svmkit.checks.expect import close, expect, expect_answer, numbers, parts, raises
from svmkit.checks.figure import figure
from svmkit.checks.labels import alternative, mistake
from svmkit.checks.stored import stored
from svmkit.checks.student import Failure, fail
from svmkit.model.plain import stand_in
from svmkit.model.show import show

__all__ = [
    "Failure",
    "alternative",
    "check",
    "close",
    "expect",
    "expect_answer",
    "fail",
    "figure",
    "mistake",
    "numbers",
    "parts",
    "raises",
    "show",
    "stand_in",
    "stored",
]
