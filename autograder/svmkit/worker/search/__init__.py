"""Find the line of a mistake: edit the student's code a little, and see if the checks pass.

It uses public checks alone, and changes no score. feedback/lines.py is the judge's side.
"""
