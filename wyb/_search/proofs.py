"""Proofs: searches that try every legal move, and score only finished and solved positions.

They get a small share of the nodes, and deepen by themselves. So whatever the main search prunes,
a forced result is found in the end, with its shortest distance. The root also checks each move
that it is about to take, as deeply as the last proof went.
"""

from wyb._search.conventions import (
    DECIDED,
    MAX_DEPTH,
    NO_LIMIT,
    SMALLEST_PROOF,
    is_shortest,
    proof_allowance,
    slot_of,
)
from wyb._search.frames import copy_line
from wyb._search.nodes import Search, adopt_line, poll


def _begin(search: Search) -> None:
    search.proving = True
    search.proof_nodes -= search.nodes


def _end(search: Search) -> None:
    search.proving = False
    search.proof_nodes += search.nodes


def begin_check(search: Search, move: int, score: float) -> bool:
    """Whether the root must check this move. To a fixed depth, it knows when the search may end."""
    is_done = move == search.checked_move and search.checked_plies >= search.proved_plies
    if search.aborted or is_done or search.max_depth == 1:
        return False
    may_end = search.depth + 1 == search.max_depth or score < -DECIDED
    if search.to_depth and not (may_end and (search.leaves_out_moves or search.proved_plies > 2)):
        return False
    search.checked_move, search.checked_plies = move, max(search.proved_plies, 2)
    copy_line(search.root.next, search.spare)
    _begin(search)
    return True


def end_check(search: Search, score: float, checked: float) -> float:
    """The move's score. Its line is then the one that gave that score."""
    _end(search)
    if checked < -DECIDED and not search.aborted:
        search.checked_move = -1
        if checked < score:
            return checked
    copy_line(search.spare, search.root.next)
    return score


def may_prove(search: Search) -> bool:
    """Whether a deeper proof could show anything."""
    deepest = min(search.max_depth, search.turn.plies_left)
    is_settled = search.turn.score == search.root_result or is_shortest(
        search.turn.score, search.proved_plies
    )
    return not search.aborted and search.proved_plies < deepest and not is_settled


def takes_the_rest(search: Search) -> bool:
    """Whether proofs may use all the nodes or time that the main search has no use for."""
    return not search.to_depth and search.max_depth == MAX_DEPTH


def begin_proof(search: Search, is_deepening: bool) -> bool:
    """Whether a proof can be afforded."""
    room = NO_LIMIT
    if is_deepening or not takes_the_rest(search):
        depth = search.to_depth * (search.depth if is_deepening else search.max_depth)
        room = proof_allowance(search.nodes, depth, search.turn.score) - search.proof_nodes
    if room < max(2 * search.last_proof, SMALLEST_PROOF) or not may_prove(search):
        return False
    search.root_slot, search.last_proof = slot_of(search.best_move), search.nodes
    search.last_node = min(search.max_nodes, search.nodes + room)
    search.next_poll = min(search.next_poll, search.last_node)
    _begin(search)
    return True


def end_proof(search: Search, score: float) -> bool:
    """Whether another may follow at once."""
    _end(search)
    search.last_proof, search.last_node = search.nodes - search.last_proof, search.max_nodes
    if search.aborted:
        poll(search)
        return False
    search.proved_plies += 1
    if abs(score) > DECIDED and abs(score) >= abs(search.turn.score):
        adopt_line(search, score)
    elif abs(search.turn.score) < DECIDED and search.root_slot != slot_of(search.best_move):
        search.depth = min(search.depth, search.max_depth - 1)  # it loses, so find the next best
        return False
    return not search.turn.on_clock
