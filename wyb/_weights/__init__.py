"""The Weights value, its XML form, and the shipped files."""
