"""A race in which good play, and never random play, makes a number outgrow each width in turn."""

from dataclasses import dataclass
from enum import Enum

from wyb.kernel import ONGOING, feature


class Choice(Enum):
    RAISE, FOLD, CHECK, SULK, WAIT = range(5)


@dataclass
class State:
    pot: int = 1
    plies: int = 0


def start():
    return State()


def generate_moves(state):
    return list(Choice)


def play(state, move):
    state.pot = state.pot * 7 if move is Choice.RAISE else 1
    state.plies += 1


def side_to_move(state):
    return state.plies % 2


def outcome(state):
    return ONGOING if state.plies < 20 else state.pot**2 % 11 % 2


@feature
def pot(state, side):
    return state.pot.bit_length() * (1 if side == state.plies % 2 else -1) * (-1) ** state.plies
