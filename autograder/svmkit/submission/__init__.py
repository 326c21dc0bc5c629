"""A student's work: its files, the program in them, and how that is run and called."""
