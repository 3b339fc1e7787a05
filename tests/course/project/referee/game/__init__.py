"""Freckers behind the names that the course's referees use, so that tests need none of theirs."""

from dataclasses import dataclass
from enum import Enum


class PlayerColor(Enum):
    RED = 0
    BLUE = 1


class Player:
    def update(self): ...


class IllegalActionException(Exception):
    pass


class Direction(Enum):
    Down, DownLeft, DownRight = (1, 0), (1, -1), (1, 1)
    Up, UpLeft, UpRight = (-1, 0), (-1, -1), (-1, 1)
    Left, Right = (0, -1), (0, 1)

    def __init__(self, r, c):
        self.r, self.c = r, c


@dataclass(frozen=True)
class Coord:
    r: int
    c: int


@dataclass(frozen=True)
class MoveAction:
    coord: Coord
    directions: tuple[Direction]


@dataclass(frozen=True)
class GrowAction:
    pass


Action = MoveAction | GrowAction
START = ["*RRRRRR*", ".******.", *["." * 8] * 4, ".******.", "*BBBBBB*"]


class Board:
    def __init__(self):
        self._ponds = [{(r, c): x for r, row in enumerate(START) for c, x in enumerate(row)}]

    @property
    def turn_color(self):
        return PlayerColor((len(self._ponds) - 1) % 2)

    def apply_action(self, action):
        pond, frog = dict(self._ponds[-1]), self.turn_color.name[0]
        if type(action) is GrowAction:
            for r, c in [place for place in pond if pond[place] == frog]:
                around = [(r + way.r, c + way.c) for way in Direction]
                pond.update((place, "*") for place in around if pond.get(place) == ".")
        elif type(action) is MoveAction:
            origin = action.coord.r, action.coord.c
            target = _end_of(pond, origin, action.directions, -1 if frog == "R" else 1)
            if pond.get(origin) != frog or pond.get(target) != "*":
                raise IllegalActionException("a frog of your own must reach a pad")
            pond[origin], pond[target] = ".", frog
        else:
            raise IllegalActionException("that is no action")
        self._ponds.append(pond)

    def undo_action(self):
        self._ponds.pop()

    def _home(self):
        rows = self.render().split()
        return rows[7].count("R"), rows[0].count("B")

    @property
    def game_over(self):
        return len(self._ponds) > 150 or 6 in self._home()

    @property
    def winner_color(self):
        red, blue = self._home()
        return None if red == blue else PlayerColor(int(blue > red))

    def render(self):
        return "\n".join("".join(self._ponds[-1][r, c] for c in range(8)) for r in range(8))


def _end_of(pond, place, ways, backwards):
    for way in ways:
        near, far = ((place[0] + k * way.r, place[1] + k * way.c) for k in (1, 2))
        hops = pond.get(near) in ("R", "B") and pond.get(far) in ("*", ".")
        if way.r == backwards or not (hops or len(ways) == 1):
            return None
        place = far if hops else near
    return place
