"""A course on disk: its assignments, and everything that is derived from their files."""
