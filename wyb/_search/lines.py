"""The best few moves, each with its own line and exact score."""

import time
from dataclasses import replace
from typing import cast

from wyb._compiler.memory import Words, words
from wyb._rules.position import Position
from wyb._search.budget import time_target
from wyb._search.conventions import MAX_DEPTH
from wyb._search.searcher import Searcher, SearchResult
from wyb._search.settings import Limit


def best_lines(searcher: Searcher, position: Position, limit: Limit, count: int) -> SearchResult:
    """Each line is a search without the moves of those before it, and all share the limit.

    None goes deeper than the first that was evaluated, so that their scores can be compared.
    """
    search, turn, count = searcher.search, searcher.turn, min(count, len(position.moves()))
    share = position.game.rules.ask("clock_share", position.state)
    seconds = turn.move_time or time_target(limit.clock or 0.0, share, limit.increment)
    started, nodes, barred = time.thread_time(), 0, words(count)
    search.barred, turn.on_clock = cast(Words, barred), False
    lines: list[SearchResult] = []
    for search.barred_count in range(count):
        to_come = count - len(lines)
        if limit.nodes:
            search.max_nodes = max((limit.nodes - nodes) // to_come, 1)
        turn.move_time = seconds and max((started + seconds - time.thread_time()) / to_come, 1e-9)
        lines.append(line := searcher.analyse(position))
        barred[len(lines) - 1], nodes = position.move(line.action), nodes + line.nodes
        if line.evaluated and search.max_depth == MAX_DEPTH:
            search.max_depth = max(line.depth, 2)
    lines.sort(key=lambda line: -line.score)
    return replace(lines[0], nodes=nodes, seconds=time.thread_time() - started, lines=lines)
