"""Other people's programs, each in a process of its own for each game."""
