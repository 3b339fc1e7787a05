"""Other people's Players and Agents, each in a process of its own for each game."""
