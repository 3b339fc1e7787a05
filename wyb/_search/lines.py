"""The best few moves, each with its own line and exact score."""

import time
from dataclasses import replace
from typing import cast

from wyb._native.memory import Words, words
from wyb._rules.position import Position
from wyb._search.budget import time_target
from wyb._search.conventions import MAX_DEPTH
from wyb._search.searcher import Searcher, SearchResult
from wyb._search.settings import Limit


def best_lines(searcher: Searcher, position: Position, limit: Limit, count: int) -> SearchResult:
    """Each line is a search without the moves of those before it, and all share the limit.

    The result is that of the deepest round that was finished.
    """
    game, search, turn = position.game, searcher.search, searcher.turn
    count = min(count, len(game.listed("candidate_moves", position.state)))
    seconds = turn.move_time or time_target(
        limit.clock or 0.0, game.ask("clock_share", position.state)
    )
    started, nodes, barred = time.thread_time(), 0, words(count)
    search.barred = cast(Words, barred)
    if count == 1:  # one search can use all of the limit
        return _result([only := searcher.analyse(position)], only.nodes, started)
    finished: list[SearchResult] = []
    turn.on_clock = False
    for search.max_depth in range(1, (limit.depth or MAX_DEPTH) + 1):
        found: list[SearchResult] = []
        for search.barred_count in range(count):
            # No limit cuts a first iteration short, so there is always one round.
            search.max_nodes = max(limit.nodes - nodes, 1) if limit.nodes else 2**62
            turn.move_time = seconds and max(started + seconds - time.thread_time(), 1e-9)
            found.append(line := searcher.analyse(position))
            barred[len(found) - 1] = position.move(line.action)
            nodes += line.nodes
            is_late = seconds and time.thread_time() >= started + seconds
            is_spent = search.aborted or is_late or (limit.nodes and nodes >= limit.nodes)
            if is_spent and finished:
                return _result(finished, nodes, started)
        finished = found
        if all(line.depth < search.max_depth for line in found):  # each is proved
            break
    return _result(finished, nodes, started)


def _result(lines: list[SearchResult], nodes: int, started: float) -> SearchResult:
    ranked = sorted(lines, key=lambda line: -line.score)
    return replace(
        ranked[0],
        depth=max(line.depth for line in lines),
        nodes=nodes,
        seconds=time.thread_time() - started,
        lines=ranked,
    )
