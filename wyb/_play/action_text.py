"""Actions as people type them. Only the words and numbers matter, so `3 4` is `(3, 4)`."""

import re

from wyb._errors import IllegalAction
from wyb._rules.position import Position

_WORD = re.compile(
    r"""
    \d+\.(?:\d+|(?=\s*\S))  # a decimal or a move's number, which must not pass for coordinates
    | (?<![\w)\]])-\d+      # a dash that joins two squares is no minus sign
    | \w+
    """,
    re.VERBOSE,
)
_SYNONYMS = {"pass": "none", "null": "none", "forfeit": "none"}


def words_of(text: str) -> list[str]:
    return [_SYNONYMS.get(word, word) for word in _WORD.findall(text.lower())]


def read_move(position: Position, words: list[str], whole: bool = False) -> tuple[int, list[str]]:
    """The legal move that `words` begin with, and the rest. With `whole`, none may be left."""
    if position.winner is not None:
        raise IllegalAction(f"the game is over before {' '.join(words)!r:.40}")
    actions = {move: position.action(move) for move in position.moves()}
    spelled = {move: words_of(str(action)) for move, action in actions.items()}
    longest = max(map(len, spelled.values()))
    for length in [len(words)] if whole else range(longest, 0, -1):
        found = [move for move, spelling in spelled.items() if words and spelling == words[:length]]
        if len(found) > 1:
            raise IllegalAction(f"that could be {actions[found[0]]} or {actions[found[1]]}")
        if found:
            return found[0], words[length:]
    typed = " ".join(words if whole else words[:longest])
    examples = " or ".join(map(str, list(actions.values())[:2]))
    raise IllegalAction(
        f"{typed!r:.40} is not a legal action for {position.turn}, who could play {examples}"
    )
