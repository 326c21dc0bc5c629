"""Test the tests: right solutions get full marks, and wrong ones are caught and named."""
