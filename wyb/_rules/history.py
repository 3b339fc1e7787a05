"""The positions that a game has been through, for games that repetition draws."""

from wyb._compiler.memory import Struct, Words
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb.kernel import DRAW, ONGOING, UNSOLVED, State


class History(Struct):
    draws_at: int  # occurrences of one position, or 0 if the game has no such rule
    keys: Words
    count: int
    digest: int  # of those keys, in any order

    brink: Words  # the keys that would draw if they came once more, and room for a search's path
    brink_count: int
    nearest_result: int  # the fewest plies from one of those to a solved win or loss, or 0


def forget(history: History) -> None:
    if history.draws_at > 0:  # the empty one is shared between threads
        history.count = history.digest = history.brink_count = history.nearest_result = 0


def _occurrences(keys: Words, first: int, end: int, key: int) -> int:
    matches = 0
    for earlier in range(first, end):
        matches += keys[earlier] == key
    return matches


def note(game: NativeGame, history: History, state: State) -> bool:
    """Add the game's next position. Returns whether that draws it."""
    if history.draws_at == 0:
        return False
    key = rules.identity_key(game, state)
    occurrences = _occurrences(history.keys, 0, history.count, key) + 1
    history.keys[history.count] = key
    history.count += 1
    history.digest += key
    if occurrences == history.draws_at - 1:
        history.brink[history.brink_count] = key
        history.brink_count += 1
        plies = abs(rules.exact_result(game, state)) if rules.outcome(game, state) == ONGOING else 0
        if 0 < plies < (history.nearest_result or UNSOLVED):
            history.nearest_result = plies
    return occurrences >= history.draws_at


def repeats(game: NativeGame, history: History, state: State, ply: int, by_the_rules: bool) -> bool:
    """Whether a search should call this a draw. It must have asked about each ply before.

    A position that comes twice after the root can be made to come again. That counts as well,
    unless the search goes strictly `by_the_rules`.
    """
    if history.draws_at == 0:
        return False
    key, root = rules.identity_key(game, state), history.brink_count
    history.brink[root + ply] = key
    if ply == 0:
        return False
    in_line = _occurrences(history.brink, root + 1, root + ply, key)
    if in_line > 0 and by_the_rules:
        return _occurrences(history.keys, 0, history.count, key) + in_line + 1 >= history.draws_at
    return in_line + _occurrences(history.brink, 0, root, key) > 0


def path_digest(history: History, ply: int) -> int:
    """Of the game's positions and a search's up to this ply, in any order."""
    digest = history.digest
    for earlier in range(ply if history.draws_at > 0 else 0):
        digest += history.brink[history.brink_count + earlier + 1]
    return digest


def solved_result(game: NativeGame, history: History, state: State, plies_left: int) -> int:
    """The game's `exact_result`, which knows of neither the ply limit nor the game's past."""
    result = rules.exact_result(game, state)
    if result == UNSOLVED or 0 < history.nearest_result < abs(result):  # its line may repeat
        return UNSOLVED
    return result if abs(result) <= plies_left else 0


def adjudicated(game: NativeGame, history: History, state: State, plies_left: int) -> int:
    """The outcome, taking a solved position as played out."""
    outcome = rules.outcome(game, state)
    if outcome != ONGOING:
        return outcome
    result = solved_result(game, history, state, plies_left)
    if result == UNSOLVED:
        return ONGOING
    side = rules.side_to_move(game, state)
    return DRAW if result == 0 else side if result > 0 else 1 - side
