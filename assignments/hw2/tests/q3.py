"""Run by grader.check("q3"). The checks themselves are in kit/public_checks.py."""

from svmkit.local import otter_test

globals().update(otter_test(3))
