"""The program that hosts a Player or an Agent.

It needs only the standard library, and is imported apart from `wyb`. So it starts quickly, and
nothing of ours is mistaken for its guest's.
"""
