"""Choosing moves, for any game: negamax, Monte Carlo tree search and the reference searcher."""
