"""The shipped games. Each one's package exports what a feature needs to read its positions."""
