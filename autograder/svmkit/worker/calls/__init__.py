"""One call of a graded function: its arguments, its result, and what it must not use."""
