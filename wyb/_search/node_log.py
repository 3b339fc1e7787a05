"""The bounds that a search proved at its quiet nodes, which TreeStrap learns from."""

from wyb._rules import inlined as rules
from wyb._search import transposition_table as tt
from wyb._search.conventions import INFINITY
from wyb._search.frames import Frame
from wyb._search.nodes import Search, view_of


def log_node(search: Search, frame: Frame, depth: int, score: float, bound: int) -> None:
    game, log, state = search.game, search.log, frame.state
    # Features from the searcher's view cannot say whose turn it is, so each side needs as many.
    is_even_handed = depth % 2 == 0 or not search.searcher_view
    if not is_even_handed or rules.noisy_moves(game, state, frame.moves) > 0:
        return
    view = view_of(search, state)
    lower = score if bound & tt.LOWER else -INFINITY
    upper = score if bound & tt.UPPER else INFINITY
    if view != rules.side_to_move(game, state):
        lower, upper = -upper, -lower
    rules.unpack(state, log.states, log.count)
    log.views[log.count], log.lower[log.count], log.upper[log.count] = view, lower, upper
    log.count += 1
