"""The benchmarks. Each is a module with a `main`, and its docstring gives its method."""
