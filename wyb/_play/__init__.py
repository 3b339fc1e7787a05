"""Who can play, and one game played: agents, openings, the game loop and self-play."""
