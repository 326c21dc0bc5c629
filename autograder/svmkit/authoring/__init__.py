"""What an instructor does with a course: copy it, test it, and pack its zips."""
