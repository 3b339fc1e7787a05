"""The search's limits, scores and ranks.

Scores are in units of the largest weight and from the mover's view. A win in n plies from the root
scores WIN - n, and evaluations are clamped far below that, so a win outranks any weights.
"""

from __future__ import annotations

MAX_DEPTH = 60
MAX_PLY = 100  # the rest is room for quiescence

WIN = 1e9
DECIDED = WIN - 100_000  # any score beyond this is a forced result
LARGEST_EVALUATION = WIN / 2
INFINITY = 2 * WIN
NULL_WINDOW = 1e-6  # any narrow window is sound; this one survives being added to WIN

NO_LIMIT = 1 << 62
SMALLEST_PROOF = 128  # nodes
FORCED_CANDIDATES = 4  # so few are taken to be forced, whatever the breadth
SLOTS = 4096
HISTORY_LIMIT = 1 << 14

# A move's rank is its tier, then its score, then its history (or, at the root, the tie-break).
TABLE_TIER, NOISY_TIER, FIRST_KILLER_TIER, SECOND_KILLER_TIER = 4 << 45, 3 << 45, 2 << 45, 1 << 45
SCORE_STEP = 1 << 23
LARGEST_MOVE_SCORE = 1_000_000
BASE_RANK = (1 << 20) * SCORE_STEP + HISTORY_LIMIT  # keeps every rank positive
HEURISTIC_RESOLUTION = 256
TIE_SEED_MASK = 0x7FFFFFFF

BY_HISTORY, BY_ACTION, BY_HEURISTIC, UNORDERED = range(4)


def slot_of(move: int) -> int:
    """A short name for a move. It only ever guides ordering, so a clash is harmless."""
    return (move ^ move >> 12 ^ move >> 24) & (SLOTS - 1)


def next_tie_seed(seed: int) -> int:
    return (seed * 1103515245 + 12345) & TIE_SEED_MASK


def tie_break(seed: int, move: int) -> int:
    """A seeded order for the root, since always taking the first of equal moves plays badly."""
    mixed = (seed ^ (slot_of(move) * 0x2545F491 & 0x7FFFFFFF)) * 0x5851F42D
    return ((mixed ^ mixed >> 29) & 0x7FFFFFFF) * 0x4C957F2D >> 24 & 0x3FFFFF


def heuristic_score(value: float) -> int:
    return int(max(-LARGEST_MOVE_SCORE, min(value * HEURISTIC_RESOLUTION, LARGEST_MOVE_SCORE)))


def merit_of(score: float) -> int:
    """A whole number that sorts as scores do."""
    return int(score * (1 << 18))


def rewarded(history: int, bonus: int) -> int:
    """Old results fade as new ones arrive, which keeps a history within HISTORY_LIMIT."""
    return history + bonus - (history * abs(bonus) >> 14)


def solved_score(result: int, ply: int) -> float:
    """A game's `exact_result`, as a score."""
    if result == 0:
        return 0.0
    return WIN - ply - result if result > 0 else ply - result - WIN


def plies_left(max_plies: int, ply: int) -> int:
    """A game that has gone past its limit is being refereed by somebody who has none."""
    return max_plies - ply if ply < max_plies else NO_LIMIT


def is_shortest(score: float, proved_plies: int) -> bool:
    """Whether this is a forced result that proofs of so many plies could not hasten."""
    return WIN - abs(score) <= proved_plies + (score > 0)


def plies_worth_searching(score: float, proved_plies: int) -> int:
    return 0 if is_shortest(score, proved_plies) else int(min(WIN - abs(score), MAX_DEPTH))


def proof_allowance(nodes: int, depth_limit: int, score: float) -> int:
    """The nodes that proofs may have had. A depth limit adds some, more if a result is in hand."""
    return nodes // 24 + (1 << min(depth_limit + 4 * (abs(score) > DECIDED), 22))


def shifted(score: float, plies: int) -> float:
    """A forced result that is `plies` nearer. The table counts from its node, not the root."""
    if score > DECIDED:
        return score + plies
    return score - plies if score < -DECIDED else score


def safe_work(done: int, elapsed: float, limit: float) -> int:
    """How much more to do before looking at the clock again: half of what should fit, or none."""
    if elapsed >= limit:
        return 0
    return max(1, int(done * min((limit - elapsed) / (2 * elapsed + 1e-9), 1.0)))
