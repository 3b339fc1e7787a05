"""The game contract as one record, and the games and positions that are built on it."""
