"""The positions that a game has been through, for games that repetition draws."""

from wyb._native.memory import Struct, Words, advance
from wyb._rules.calls import NativeGame
from wyb._rules.states import identity_key
from wyb.kernel import State


class History(Struct):
    draws_at: int  # occurrences of one position, or 0 if the game has no such rule
    keys: Words
    count: int

    brink: Words  # the keys that would draw if they came once more, and room for a search's path
    brink_count: int


def forget(history: History) -> None:
    if history.draws_at > 0:  # the empty one is shared between threads
        history.count = history.brink_count = 0


def note(game: NativeGame, history: History, state: State) -> bool:
    """Add the game's next position. Returns whether that draws it."""
    if history.draws_at == 0:
        return False
    key, keys, occurrences = identity_key(game, state, 0), history.keys, 1
    for earlier in range(history.count):
        occurrences += keys[earlier] == key
    keys[history.count] = key
    history.count += 1
    if occurrences == history.draws_at - 1:
        history.brink[history.brink_count] = key
        history.brink_count += 1
    return occurrences >= history.draws_at


def repeats(game: NativeGame, history: History, state: State, ply: int) -> bool:
    """Whether a search should call this a draw. It must have asked about each ply before.

    A position that comes twice in one line can be made to come again, so that counts as well.
    """
    if history.draws_at == 0:
        return False
    key, brink, matches = identity_key(game, state, 0), history.brink, 0
    for earlier in range(history.brink_count + ply):
        matches += brink[earlier] == key
    brink[history.brink_count + ply] = key
    return matches > 0 and ply > 0


class Identities(Struct):
    game: NativeGame
    rows: Words


def recall(history: History, identities: Identities, count: int) -> None:
    game = identities.game
    forget(history)
    for row in range(count):
        note(game, history, advance(identities.rows, row * game.position_words))
