"""What each feature means, by set. A lead is the mover's count minus the opponent's."""

STAGES = {
    "free": "while the opponent threatens nothing urgent",
    "pressed": "while the opponent could make two threats with one stone",
    "defending": "while the opponent could make an open four",
}

_WHOSE = {"own": "the mover", "enemy": "the opponent"}
_EDGE = "lead in stones near the edge, counting the outermost most"
_THREATS = {
    "two": "an open two",
    "capped_three": "a three that is blocked at one end",
    "double_two": "two open twos",
    "capped_three_and_two": "a blocked three and an open two",
    "double_capped_three": "two blocked threes",
    "three": "an open three",
    "three_and_two": "an open three and an open two",
    "three_and_capped_three": "an open three and a blocked three",
    "double_three": "two open threes",
    "four": "a four that one stone can block",
    "four_and_two": "a four and an open two",
    "four_and_capped_three": "a four and a blocked three",
    "four_and_three": "a four and an open three",
}
_STANDARD = {
    "must_block": "the opponent has a four, which must be blocked at once",
    "enemy_open_four": "root of the count of cells where the opponent would make an open four",
    "tempo": "having the move",
    "edge": _EDGE,
} | {
    f"{whose}_{name}": f"root of the count of cells where {who} would make {threat}"
    for whose, who in _WHOSE.items()
    for name, threat in _THREATS.items()
}
_TABLES = {
    f"{whose}_cells": f"what {who} would make on each empty cell, in all four directions"
    for whose, who in _WHOSE.items()
} | {"contested": "what both sides would make on the same empty cell"}

FEATURES = {
    "standard": _STANDARD,
    "patterns": _STANDARD | _TABLES,
    "classic": {
        "five": "lead in fives in a row",
        "open_four": "lead in fours that can become five in two ways",
        "capped_four": "lead in fours that one stone can block",
        "open_three": "lead in threes that can become an open four",
        "capped_three": "lead in threes that are blocked at one end",
        "two_open_twos": "lead in pairs of open twos",
        "double_threat": "having an open three, together with another or with a four",
        "edge": _EDGE,
    },
}
