"""What an assignment's checks, mistakes and alternatives import. Students get a copy."""

from svmkit.checks.check import check
from svmkit.checks.compare import numbers
from svmkit.checks.expect import close, expect, expect_answer, parts, raises, table
from svmkit.checks.failure import Failure, fail
from svmkit.checks.figure import figure
from svmkit.checks.labels import alternative, mistake
from svmkit.checks.plots import plot_of, plots_of
from svmkit.checks.stored import stored
from svmkit.checks.student import applied, class_name
from svmkit.model.show import show
from svmkit.model.standin import stand_in

__all__ = [
    "Failure",
    "alternative",
    "applied",
    "check",
    "class_name",
    "close",
    "expect",
    "expect_answer",
    "fail",
    "figure",
    "mistake",
    "numbers",
    "parts",
    "plot_of",
    "plots_of",
    "raises",
    "show",
    "stand_in",
    "stored",
    "table",
]
