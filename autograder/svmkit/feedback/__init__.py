"""What a failure teaches: the name of a known mistake, or the line of an unknown one."""
