"""A tournament Player as a student might write it, with rules of its own.

Tests copy this file and add a subclass that misbehaves.
"""

import random

STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Student:
    def __init__(self, colour):
        self.me = colour
        self.other = "black" if colour == "white" else "white"
        self.pieces = {}
        self.ply = self.ring = 0

    def action(self, turns):
        assert turns == (self.ply if self.ply < 24 else self.ply - 24)
        action = self.pick(self.actions())
        self.apply(action, self.me)
        return action

    def update(self, action):
        self.apply(action, self.other)

    def pick(self, actions):
        def off_centre(action):
            x, y = action if isinstance(action[0], int) else action[1]
            return abs(x - 3.5) + abs(y - 3.5) + 4 * random.random()

        return min(actions, key=off_centre) if actions else None

    def corners(self):
        low, high = self.ring, 7 - self.ring
        return [(low, low), (low, high), (high, high), (high, low)]

    def free(self, square):
        inside = all(self.ring <= each <= 7 - self.ring for each in square)
        return inside and square not in self.pieces and square not in self.corners()

    def actions(self):
        if self.ply < 24:
            rows = range(6) if self.me == "white" else range(2, 8)
            return [(x, y) for x in range(8) for y in rows if self.free((x, y))]
        actions = []
        for x, y in [square for square, owner in self.pieces.items() if owner == self.me]:
            for dx, dy in STEPS:
                reach = 2 if (x + dx, y + dy) in self.pieces else 1
                if self.free((x + reach * dx, y + reach * dy)):
                    actions.append(((x, y), (x + reach * dx, y + reach * dy)))
        return actions

    def hostile(self, square, owner):
        return square in self.corners() or self.pieces.get(square, owner) != owner

    def capture_around(self, x, y):
        for dx, dy in STEPS:
            owner = self.pieces.get((x + dx, y + dy))
            behind = (x + 2 * dx, y + 2 * dy)
            if owner and self.hostile((x, y), owner) and self.hostile(behind, owner):
                del self.pieces[x + dx, y + dy]

    def apply(self, action, owner):
        if action is not None:
            if not isinstance(action[0], int):
                del self.pieces[tuple(action[0])]
                action = action[1]
            x, y = action
            self.pieces[x, y] = owner
            self.capture_around(x, y)
            if any(
                self.hostile((x + dx, y + dy), owner) and self.hostile((x - dx, y - dy), owner)
                for dx, dy in STEPS
            ):
                del self.pieces[x, y]
        self.ply += 1
        if self.ply in (152, 216):
            self.shrink()

    def shrink(self):
        self.ring += 1
        kept = range(self.ring, 8 - self.ring)
        self.pieces = {(x, y): o for (x, y), o in self.pieces.items() if x in kept and y in kept}
        for corner in self.corners():
            self.pieces.pop(corner, None)
            self.capture_around(*corner)


Player = Student
