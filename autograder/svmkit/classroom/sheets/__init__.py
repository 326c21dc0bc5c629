"""Gradebooks and other spreadsheets: reading them, and filling them in."""
