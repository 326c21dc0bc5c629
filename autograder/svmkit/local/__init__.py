"""The public checks on a student's own machine: in the notebook, under pytest and under Otter."""

from svmkit.local.notebook import Grader, check_saved, for_otter, ready

__all__ = ["Grader", "check_saved", "for_otter", "ready"]
