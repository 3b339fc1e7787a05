"""What each feature means, by set. A lead is the mover's count minus the opponent's."""

_HEURISTICS = {
    "pieces": "lead in pieces",
    "moves": "lead in moves that do not enter a pit",
    "advantage": "lead in pairs of a piece and an enemy that it beats",
    "manhattan": "lead in each kind's distance to its nearest prey, by rows plus columns",
    "euclidean": "lead in each kind's distance to its nearest prey, in a straight line",
    "spacing": "lead in how far apart an army's pieces stand",
}
_OF_THE_ARMIES = {
    "tempo": "having the move",
    "lead_share": "lead in pieces, as a share of all that are left",
    "ahead": "having more pieces than the opponent, or fewer",
}
_OF_A_PIECE = {
    "hunter_at_1": "next to an enemy that beats them",
    **{f"hunter_at_{n}": f"{n} steps from the nearest enemy that beats them" for n in (2, 3, 4)},
    "no_escape": "that are chased, unguarded and have no safe step",
    "one_escape": "that are chased, unguarded and have one safe step",
    "two_escapes": "that are chased, unguarded and have two safe steps",
    "guarded_at_1": "beside a friend that beats their hunter, which is 1 step away",
    "guarded_at_2": "beside a friend that beats their hunter, which is 2 steps away",
    "guarded": "beside a friend that beats their hunter",
    "hunted_off_centre": "that can still be hunted, by their distance from the middle",
    "hunted_beside_pit": "that can still be hunted, and stand beside a pit",
    "unhunted": "that no enemy left can beat",
    "untouchable": "that no enemy left can beat or trade with",
    "off_centre": "by their distance from the middle",
    "twin_beside": "that can trade with an enemy of their kind at once",
    "twin_nearness_ahead": "by their nearness to a trade, while their side is ahead",
}

FEATURES = {
    "classic": {"pieces": _HEURISTICS["pieces"]},
    "heuristics": _HEURISTICS,
    "standard": _HEURISTICS
    | _OF_THE_ARMIES
    | {
        f"{whose}_{name}": f"{owner} pieces {text}"
        for whose, owner in (("own", "the mover's"), ("enemy", "the opponent's"))
        for name, text in _OF_A_PIECE.items()
    },
    "patterns": {
        "tempo": _OF_THE_ARMIES["tempo"],
        "pieces": _HEURISTICS["pieces"],
        "armies": "which kinds each side has left: none, one or more of each",
        "quiet": "the lead in pieces, together with how near a draw for quiet play is",
        "hunted": "where each piece stands from its hunter, and from the friend that beats it",
        "escapes": "each hunted piece's safe steps, with its hunter's distance and the edge's",
        "twins": "where each piece stands from an enemy of its kind, with the lead in pieces",
    },
}
