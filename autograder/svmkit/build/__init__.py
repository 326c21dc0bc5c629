"""Derive student.zip and autograder.zip from an assignment's folder."""
