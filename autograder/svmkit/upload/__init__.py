"""An upload's files, the choice among them, and the program in them. None of it is run here."""
