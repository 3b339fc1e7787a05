"""Modules that are copied into every export. They run on a bare Python 3.8."""
