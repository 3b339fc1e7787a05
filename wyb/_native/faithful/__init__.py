"""The compiler for users' code: it means what Python means, or it is refused, or it stops.

Numba gives many operations NumPy's meaning, or the processor's. So `choosing` decides each one
afresh once its operands' types are known, and `emitting` writes the code, with its checks. Only
the compiled copy of a function is touched.
"""
