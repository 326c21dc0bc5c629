"""Autograded homework, and the grader that runs it."""
