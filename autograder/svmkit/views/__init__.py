"""A result as text, as results.json and as HTML."""
