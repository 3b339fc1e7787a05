"""Quiescence: past the last ply, a side may stand on its evaluation or make a noisy move."""

from __future__ import annotations

from wyb._rules import inlined as rules
from wyb._search.conventions import MAX_PLY, UNORDERED, merit_of
from wyb._search.frames import Frame, extend_line
from wyb._search.nodes import UNKNOWN, Search, enter, known_score, static_score
from wyb._search.ordering import key_of, place_of, sort_keys

# Under untrained weights, a rich position can take thousands of nodes, and self-play would crawl.
# In deeper searches, leaving moves out gains nothing.
_SHALLOW, _BEST_NOISY = 3, 2


def quiesce(search: Search, frame: Frame, alpha: float, beta: float) -> float:
    enter(search, frame)
    game, state, child = search.game, frame.state, frame.next
    known = known_score(search, state, frame.ply)
    if known != UNKNOWN:
        return known
    if search.proving:
        return 0.0
    best = static_score(search, state)
    if best >= beta or not search.quiescence or search.aborted or frame.ply == MAX_PLY - 1:
        return best
    count = rules.noisy_moves(game, state, frame.moves)
    return best if count == 0 else _try_noisy(search, frame, child, count, best, alpha, beta)


def _try_noisy(
    search: Search, frame: Frame, child: Frame, count: int, best: float, alpha: float, beta: float
) -> float:
    """Most leaves have no noisy move, so this part is kept apart."""
    game, side = search.game, rules.side_to_move(search.game, frame.state)
    _rank_noisy(search, frame, side, count)
    is_hasty = search.variant.adaptive and search.max_depth <= _SHALLOW
    for tried in range(min(count, _BEST_NOISY) if is_hasty else count):
        if search.aborted:
            break
        alpha, move = max(alpha, best), frame.moves[place_of(frame.ordered[tried])]
        rules.make_move(game, frame.state, move, child.state)
        if rules.side_to_move(game, child.state) == side:
            score = quiesce(search, child, alpha, beta)
        else:
            score = -quiesce(search, child, -beta, -alpha)
        if score > best:
            best = score
            if best >= beta:
                break
            extend_line(frame, move)
    return best


def _rank_noisy(search: Search, frame: Frame, side: int, count: int) -> None:
    """By the game's `move_score`, or else by the evaluation that each move leads to."""
    game, child = search.game, frame.next
    for place in range(count):
        merit = 0
        if count > 1 and search.ordering.kind != UNORDERED and not search.aborted:
            if search.has_move_score:
                merit = rules.move_score(game, frame.state, frame.moves[place])
            else:
                rules.make_move(game, frame.state, frame.moves[place], child.state)
                score = quiesce(search, child, UNKNOWN, UNKNOWN)
                merit = merit_of(score if rules.side_to_move(game, child.state) == side else -score)
        frame.keys[place] = key_of(merit, place)
    sort_keys(frame.keys, count, frame.ordered)
