"""Find the line of a mistake: make a small edit to the student's code, and see if the checks pass.

ask.py is the judge's side. All else runs in a worker, on public checks alone, and changes no score.
"""
