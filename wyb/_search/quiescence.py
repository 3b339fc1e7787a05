"""Quiescence: past the last ply, a side may stand on its evaluation or make a noisy move."""

from wyb._native.memory import advance
from wyb._rules import calls as rules
from wyb._search.conventions import MAX_PLY, UNORDERED, merit_of
from wyb._search.nodes import (
    UNKNOWN,
    Search,
    enter,
    extend_line,
    known_score,
    moves_at,
    state_at,
    static_score,
)
from wyb._search.ordering import key_of, place_of, sort_keys


def stand_pat(search: Search, ply: int, beta: float) -> tuple[float, int]:
    """A leaf's score, and how many noisy moves it has listed that might do better.

    Most leaves have none, so this part of quiescence is kept apart, where it can be inlined.
    """
    enter(search, ply)
    state = state_at(search, ply)
    known = known_score(search, state, ply)
    if known != UNKNOWN:
        return known, 0
    if search.proving:
        return 0.0, 0
    score = static_score(search, state)
    if score >= beta or not search.quiescence or search.aborted or ply == MAX_PLY - 1:
        return score, 0
    return score, rules.noisy_moves(search.game, state, moves_at(search, ply))


def _rank_noisy(search: Search, ply: int, count: int) -> None:
    """By the game's `move_score`, or else by the evaluation that each move leads to."""
    game, state, child = search.game, state_at(search, ply), state_at(search, ply + 1)
    side, moves = rules.side_to_move(game, state), moves_at(search, ply)
    keys = advance(moves, search.max_moves)
    for place in range(count):
        merit = 0
        if count > 1 and search.ordering.kind != UNORDERED and not search.aborted:
            if search.has_move_score:
                merit = rules.move_score(game, state, moves[place])
            else:
                rules.make_move(game, state, moves[place], child)
                score = stand_pat(search, ply + 1, UNKNOWN)[0]
                merit = merit_of(score if rules.side_to_move(game, child) == side else -score)
        keys[place] = key_of(merit, place)
    sort_keys(keys, count, advance(keys, search.max_moves))


def quiesce(search: Search, ply: int, count: int, best: float, alpha: float, beta: float) -> float:
    """Try to improve on `best` by the noisy moves that `stand_pat` has listed."""
    game = search.game
    state, child = state_at(search, ply), state_at(search, ply + 1)
    side, moves = rules.side_to_move(game, state), moves_at(search, ply)
    _rank_noisy(search, ply, count)
    for tried in range(count):
        if search.aborted:
            break
        alpha, move = max(alpha, best), moves[place_of(moves[2 * search.max_moves + tried])]
        rules.make_move(game, state, move, child)
        sign = 1.0 if rules.side_to_move(game, child) == side else -1.0
        floor, ceiling = (alpha, beta) if sign > 0 else (-beta, -alpha)
        score, replies = stand_pat(search, ply + 1, ceiling)
        if replies > 0:
            score = quiesce(search, ply + 1, replies, score, floor, ceiling)
        if sign * score > best:
            best = sign * score
            if best >= beta:
                break
            extend_line(search, ply, move)
    return best
