"""All that runs beside student code. Student code can change any of it, so it is not trusted."""
