"""Turns plain Python kernels into cached machine code. Only this package knows about Numba."""
