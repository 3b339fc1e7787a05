"""Evaluation: what a position shows, the model that scores it, and weights with their files."""
