"""Exporting an agent as a package that needs only the standard library."""
