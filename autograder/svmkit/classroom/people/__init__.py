"""Who is in the class, and whose work each file is."""
