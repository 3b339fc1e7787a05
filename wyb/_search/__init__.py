"""Choosing moves, for any game: alpha-beta, and Monte Carlo tree search."""
