"""Notebooks and scripts as plain Python, statement by statement."""
