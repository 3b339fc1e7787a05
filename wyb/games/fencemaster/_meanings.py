"""What each feature means, by set."""

_OF_A_COLOUR = {
    "chains": "the number of {}'s chains",
    "largest_chain": "the stones in {}'s largest chain",
    "nearness": "how near {}'s best chain is to joining three sides",
    "safe_nearness": "how near {}'s best chain is to three sides, favouring links with two ways",
    "almost_safe": "how far {}'s best chain is into its last three steps to three sides",
    "safe_tripod": "{} has a chain that touches three sides, or can reach each in two ways",
    "safe_sides": "the most sides that one of {}'s chains touches or can reach in two ways",
    "second_chain": "how near {}'s second best chain is to joining three sides",
    "side_stones": "{}'s stones on the board's sides",
    "corners": "{}'s stones on corners",
    "thickness": "triangles of {}'s stones",
    "liberties": "empty cells beside {}'s stones",
    "links": "empty cells that would join separate neighbours of {}'s colour",
    "half_loops": "cells that {} has ringed on three of their six sides, with the rest free",
    "near_loops": "cells that {} has ringed on four of their six sides, with the rest free",
    "threat": "{} has a cell that wins at once",
    "double_threat": "{} has two cells that win at once",
}
_STANDARD = {"tempo": "having the move"} | {
    f"{whose}_{name}": text.format(who)
    for whose, who in (("own", "the mover"), ("enemy", "the opponent"))
    for name, text in _OF_A_COLOUR.items()
}

FEATURES = {
    "standard": _STANDARD,
    "patterns": {
        **{name: _STANDARD[name] for name in ("tempo", "enemy_threat", "enemy_double_threat")},
        "around_own": "the six neighbours of each of the mover's stones",
        "around_enemy": "the six neighbours of each of the opponent's stones",
        "around_empty": "the six neighbours of each empty cell",
        "chains": "each chain's owner, length, sides and distance from joining three sides",
        "links": "the chain that a stone would make on each cell that joins things",
    },
    "classic": {
        "edges": "own stones on the board's sides, minus the opponent's",
        "largest_chain": "the stones in the largest own chain",
        "criticals": "empty cells that would link own chains, counting more as the game goes on",
        "winners": "linking cells that would win at once, counting less as the game goes on",
    },
}
