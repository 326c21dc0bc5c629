"""Question 14 for Otter. The checks themselves are in kit/public_checks.py."""

from otter.test_files import test_case

OK_FORMAT = False
name = "q14"


@test_case(name=name)
def public_checks(env):
    import os
    import sys

    if "svmkit" not in sys.modules:  # the notebook's first cell has not been run
        sys.path.insert(0, os.path.abspath("tests/kit"))
    from svmkit.local import for_otter

    failures = for_otter(14, env)
    assert not failures, failures
