"""Users' Python files: loading, rewriting, guarding and checking them."""
