"""The public checks on a student's own machine: in the notebook, under pytest and under Otter."""

import logging

from svmkit.local.notebook import Grader, check_saved, for_otter, ready

__all__ = ["Grader", "check_saved", "for_otter", "ready"]

logging.getLogger("svmkit").propagate = False  # a student's own log is not to show ours
