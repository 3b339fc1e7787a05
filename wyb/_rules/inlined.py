"""`calls`, with the game compiled in, on states whose words are stored narrowly."""

from wyb._compiler.memory import Bytes, Words
from wyb._compiler.primitives import call_python, copy_words, fold, scratch, view
from wyb._rules.calls import NativeGame
from wyb._rules.guards import GAME, ask
from wyb._rules.mixing import absorb, key_of_words, scramble
from wyb.kernel import ONGOING, UNSOLVED, Moves, State

PACKING = -1
"""For the fallback, in place of a call's index: a state is too wide to be packed."""

_USUAL_SHARE = 0.05
SPREAD, MIXER = 0x1E3779B97F4A7C15, 0x3F58476D1CE4E5B9


def packed_words() -> int:
    return GAME.packed_words


def copy_state(game: NativeGame, source: Words, target: Words) -> None:
    copy_words(source, target, GAME.packed_words)


def word(state: State, place: int) -> int:
    return view(state, GAME.words, GAME.width, "read")[place]


def pack(game: NativeGame, words: Words, state: State) -> None:
    packed, lost = view(state, GAME.words, GAME.width, "write"), 0
    state[GAME.packed_words - 1] = 0
    for place in range(GAME.words.length):
        packed[place] = words[place]
        lost |= packed[place] ^ words[place]
    if GAME.width < 8 and lost != 0:
        call_python(game.fallback, PACKING, 0, state, 0)


def unpack(state: State, rows: Words, row: int) -> None:
    for place in range(GAME.words.length):
        rows[row * GAME.words.length + place] = word(state, place)


def make_move(game: NativeGame, state: State, move: int, child: State) -> None:
    ask(game, GAME.play, state, move, child)


def play(game: NativeGame, state: State, move: int) -> None:
    copy_state(game, state, before := scratch(GAME.packed_words))
    make_move(game, before, move, state)


def side_to_move(game: NativeGame, state: State) -> int:
    return ask(game, GAME.side_to_move, state, 0, None)


def outcome(game: NativeGame, state: State, asks_if_stuck: bool = True) -> int:
    found = ask(game, GAME.outcome, state, 0, None)
    if GAME.stuck is None or found != ONGOING or not asks_if_stuck:
        return found
    has_move = ask(game, GAME.generate_moves, state, 1, scratch(GAME.moves.length)) > 0
    return ONGOING if has_move else ask(game, GAME.stuck, state, 0, None)


def whole_outcome(game: NativeGame, state: State) -> int:
    return outcome(game, state)


def generate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return ask(game, GAME.generate_moves, state, 0, moves)


def candidate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    if GAME.candidate_moves is None:
        return generate_moves(game, state, moves)
    return ask(game, GAME.candidate_moves, state, 0, moves)


def noisy_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return 0 if GAME.noisy_moves is None else ask(game, GAME.noisy_moves, state, 0, moves)


def exact_result(game: NativeGame, state: State) -> int:
    return UNSOLVED if GAME.exact_result is None else ask(game, GAME.exact_result, state, 0, None)


def hash_key(game: NativeGame, state: State) -> int:
    return 0 if GAME.hash_key is None else ask(game, GAME.hash_key, state, 0, None)


def move_score(game: NativeGame, state: State, move: int) -> int:
    return 0 if GAME.move_score is None else ask(game, GAME.move_score, state, move, None)


def random_move(game: NativeGame, state: State, bits: int) -> int:
    return -1 if GAME.random_move is None else ask(game, GAME.random_move, state, bits, None)


def clock_share(game: NativeGame, state: State) -> float:
    if GAME.clock_share is None:
        return _USUAL_SHARE
    return min(1.0, max(0.0, ask(game, GAME.clock_share, state, 0, None)))


def heuristic(game: NativeGame, state: State, side: int) -> float:
    """The game's own ordering, if the search goes by one."""
    return 0.0 if GAME.heuristic is None else ask(game, GAME.heuristic, state, side, None)


def read_cells(game: NativeGame, state: State, contents: Bytes) -> None:
    if GAME.cells is not None:
        ask(game, GAME.cells, state, 0, contents)


def identity_key(game: NativeGame, state: State) -> int:
    return _key(state, GAME.position, 0)


def position_key(game: NativeGame, state: State, salt: int) -> int:
    if GAME.hash_key is None:
        return _key(state, GAME.position, salt)
    return scramble(absorb(salt, hash_key(game, state)))


def whole_key(state: State, salt: int) -> int:
    return _key(state, GAME.words, salt)


def _key(state: State, row: object, salt: int) -> int:
    """The same at every width: the words' low bytes, eight at a time, and then the rest."""
    words = view(state, row, GAME.width, "read")
    if not GAME.is_narrowed:
        return key_of_words(state, len(words), salt)
    total = salt
    for eighth in range((len(words) + 7) // 8):
        lows, count = 0, min(8, len(words) - 8 * eighth)
        if GAME.width == 1:
            lows = state[eighth] << 64 - 8 * count
        else:
            for place in range(count):
                lows |= (words[8 * eighth + place] & 255) << 8 * (place + 8 - count)
        total += fold(lows ^ SPREAD * (2 * eighth + 1), MIXER)
    for place in range(len(words) if GAME.width > 1 else 0):
        total += fold(words[place] + 128 >> 8, SPREAD * (2 * place + 1))
    return scramble(total)
