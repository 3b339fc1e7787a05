"""Actions as people type them. Only the words and numbers matter, so `3 4` is `(3, 4)`."""

import re
from collections.abc import Callable
from functools import lru_cache, partial, reduce

from wyb._base.errors import IllegalAction
from wyb._rules.position import Position
from wyb._rules.spec import Action

WORD = re.compile(
    r"""
    ( \d+\.\d+               # a decimal, which must not pass for coordinates
    | (?<![\w)\]])[-+]\d+    # a dash that joins two squares is no sign
    | \w+ )
    """,
    re.VERBOSE,
)
_PASS = "none"
_PASSES = (_PASS, "pass", "null", "forfeit")

Moves = tuple[int, ...]
_Spellings = dict[int, str]
_Matcher = Callable[[_Spellings, str], list[tuple[int, str]]]
"""Gives the moves that a text may begin with, each with the rest of the text."""


class Unreadable(IllegalAction):
    """`played` moves could be read before it."""

    def __init__(self, cause: str, played: int = 0) -> None:
        super().__init__(cause)
        self.played = played


def notation(action: Action) -> str:
    """An action as short text: `f6`, `3,3`, `3,3-3,4` or `pass`."""
    if not isinstance(action, tuple | list):
        return "pass" if action is None else str(action)
    nested = any(isinstance(part, tuple | list) for part in action)
    return ("-" if nested else ",").join(map(notation, action))


def read_move(position: Position, text: str) -> int:
    spellings, words = _spellings(position), plain(text)
    found = [move for move, spelling in spellings.items() if words and spelling == words]
    found = found or [m for m, rest in _together(spellings, _joined(text), False) if not rest]
    if len(found) != 1:
        raise _ambiguous(position, *found[:2]) if found else _illegal(position, words, 0)
    return found[0]


def read_actions(start: Position, text: str) -> Moves:
    """Moves and nothing else. They may run together, where that can be read in only one way."""
    try:
        return _only_reading(start, plain(text), _apart)
    except Unreadable as first:
        joined = _joined(text)
        try:
            return _only_reading(start, joined, partial(_together, is_one_word=" " not in joined))
        except Unreadable as second:
            raise max(first, second, key=lambda each: each.played) from None


def plain(text: str) -> str:
    """Its words, with a space between them."""
    return " ".join(_PASS if word in _PASSES else word for word in WORD.findall(text.lower()))


_spelled = lru_cache(maxsize=2**14)(plain)  # the same actions are legal again and again


def _joined(text: str) -> str:
    """As `plain`, but `e2-e4` is one word."""
    return plain(re.sub(r"(?<=\d)-(?=[a-zA-Z])", "", text))


def _spellings(position: Position) -> _Spellings:
    return {move: _spelled(str(position.action(move))) for move in position.moves()}


def _apart(spellings: _Spellings, text: str) -> list[tuple[int, str]]:
    """The longest of the actions that are written word for word."""
    found = {m: each for m, each in spellings.items() if f"{text} ".startswith(f"{each} ") and each}
    longest = max(map(len, found.values()), default=0)
    return [(move, text[longest + 1 :]) for move, each in found.items() if len(each) == longest]


def _together(spellings: _Spellings, text: str, is_one_word: bool) -> list[tuple[int, str]]:
    """Actions with no spaces in them. Digits are cut apart only if no number has two.

    A number or a run of letters holds several moves only if it is the whole line. Beside other
    words it is likelier to be a mistake, a score or a title.
    """
    digits_part = not any(re.search(r"\d\d", each) for each in spellings.values())
    found = []
    for move, spelling in spellings.items():
        if not digits_part and re.search(r"\d \d", spelling):
            continue
        for written in _PASSES if spelling == _PASS else [spelling.replace(" ", "")]:
            if written and text.startswith(written):
                rest = text[len(written) :]
                cut = written[-1] + rest[:1]
                splits_run = rest and (cut.isdigit() or cut.isalpha())
                if not splits_run or (is_one_word and (digits_part or cut.isalpha())):
                    found.append((move, rest.lstrip()))
    return found


def _only_reading(start: Position, text: str, match: _Matcher) -> Moves:
    readings: list[Moves] = []
    waiting: list[tuple[Position, Moves, str]] = [(start, (), text)]
    furthest, limit = waiting[0], start.game.spec.max_plies
    for _ in range(4 * limit):
        position, moves, rest = reached = waiting.pop()
        furthest = min(furthest, reached, key=lambda each: len(each[2]))
        if len(moves) > limit:
            raise Unreadable(f"a game has at most {limit:,} plies", limit)
        if rest:
            spellings = _spellings(position)
            steps = match(spellings, rest)
            if not steps and [*spellings.values()] == [_PASS]:  # transcripts leave out a forced one
                steps = [(move, rest) for move in spellings]
            waiting += [(position.after(move), (*moves, move), left) for move, left in steps]
        else:
            readings.append(moves)
        if len(readings) > 1:
            ply = next(
                n for n, pair in enumerate(zip(*readings, strict=False)) if pair[0] != pair[1]
            )
            position = reduce(Position.after, moves[:ply], start)
            raise _ambiguous(position, *(each[ply] for each in readings), played=len(moves))
        if not waiting:
            break
    else:
        raise Unreadable("these moves can be cut apart in too many ways; add spaces", limit)
    if not readings:
        position, moves, rest = furthest
        width = max((each.count(" ") + 1 for each in _spellings(position).values()), default=9)
        raise _illegal(position, " ".join(rest.split(" ", width)[:width]), len(moves))
    return readings[0]


def _ambiguous(position: Position, *moves: int, played: int = 0) -> Unreadable:
    actions = " or ".join(str(position.action(move)) for move in sorted(moves))
    return Unreadable(f"that could be {actions}", played)


def _illegal(position: Position, typed: str, played: int) -> Unreadable:
    if position.winner is not None:
        return Unreadable(f"the game is over before {typed!r:.40}", played)
    examples = " or ".join(map(str, position.legal_actions()[:2]))
    cause = f"{typed!r:.40} is not a legal action for {position.turn}, who could play {examples}"
    return Unreadable(cause, played)
