"""Code that exports carry. It runs on a bare Python 3.8."""
