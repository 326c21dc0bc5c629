"""Find a student's work among uploaded files, and keep what the graded names need.

Nothing here but runtime.py runs student code. Students get a copy, to check their saved file.
"""

from svmkit.loader.choose import load, load_text
from svmkit.loader.program import Program

__all__ = ["Program", "load", "load_text"]
