"""The C back end: one file, from the source and the compiler that run here."""
