"""A run around any learner: its plan, its loop, its folder and its closing matches."""
