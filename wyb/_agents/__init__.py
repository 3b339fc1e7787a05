"""Who can play: agent specs, and what they stand for."""
