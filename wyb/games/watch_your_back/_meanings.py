"""What each feature means, by set. A lead is the mover's count minus the opponent's."""

STAGES = {
    "opening": "while each side places its first six pieces",
    "placing": "while each side places its last six pieces",
    "wide": "moving on the full board",
    "first_shrink": "in the 24 moves before the first shrink",
    "narrow": "moving on the 6 by 6 board",
    "second_shrink": "from 24 moves before the second shrink",
}

_STANDARD = {
    "tempo": "having the move",
    "black_to_move": "having the move as Black",
    "pieces": "lead in pieces, on the board or still in hand",
    "centre": "lead in pieces on the middle four squares",
    "centre_late": "lead on the middle four squares, counting more as the phase runs out",
    "whole_centre": "holding all of the middle four squares",
    "foothold": "holding at least one of the middle four squares",
    "secure_centre": "lead in middle pieces that cannot be captured where they stand",
    "inner_ring": "lead in pieces right beside the middle four squares",
    "last_corners": "lead in pieces on the corners of the final 4 by 4 board",
    "middle_ring": "lead in pieces on the ring that the second shrink removes",
    "beside_corner": "lead in pieces next to a corner",
    "doomed_late": "lead in pieces that the next shrink would remove, counting more as it nears",
    "mobility": "lead in empty squares one step away",
    "centre_access": "lead in empty middle squares one step away",
    "side_by_side": "lead in pairs of pieces that touch",
    "diagonal_pairs": "lead in pieces with a friend diagonally below",
    "secure": "lead in pieces that a friend on each axis saves from capture",
    "exposed": "lead in empty squares from which one's own pieces could be captured",
    "enemy_captures": "captures that the opponent threatens to make next",
    "enemy_fork": "the opponent threatens two captures or more",
}
_WINDOWS = {
    f"window_{x}_{y}": f"the pattern in the 3 by 3 squares from ({x}, {y}), and their mirror images"
    for y in range(3)
    for x in range(y + 1)
}

FEATURES = {
    "standard": _STANDARD,
    "patterns": _STANDARD | _WINDOWS,
    "material": {"pieces": "lead in pieces on the board"},
    "classic": {
        "piece_lead": "lead in pieces on the board",
        "closeness_to_centre": "how near the own pieces are to the middle, all together",
        "exposure": "own pieces between an enemy and an empty square",
        "own_boxed_in": "own pieces with an enemy on all four diagonals",
        "enemy_boxed_in": "enemy pieces with an own piece on all four diagonals",
        "centre": "10 for each own piece on the middle four squares, and -20 for each enemy",
        "blocks": "2 by 2 blocks of own pieces",
        "at_risk_of_shrink": "own pieces that a coming shrink would remove",
        "beside_home_corners": "enemy pieces beside their home corners, minus own beside ours",
        "pincers": "lead in zigzags of friend, enemy, enemy, friend",
        "own_pieces": "own pieces on the board",
    },
    "defence": {
        "pieces": "lead in pieces on the board",
        "open_axes": "lead in directions along which one's own pieces could be captured",
        "enemy_danger": "lead in enemies and corners next to one's own pieces",
        "shrink_danger": "lead in pieces that the shrink would remove, counting more as it nears",
    },
}
