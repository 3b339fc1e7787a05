"""The public classes and functions: thin wrappers, so that all beneath them can change."""
