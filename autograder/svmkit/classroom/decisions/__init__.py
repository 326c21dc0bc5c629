"""What the staff decide, and what it does to a grade."""
