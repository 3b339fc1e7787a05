"""Inputs that nobody wrote: made from a game's board, or from the words of its state."""
