"""Building an opening book: deep searches of the positions that a game is likeliest to reach."""

import heapq
from contextlib import closing
from typing import NamedTuple

from wyb._arena.book_draft import BookDraft
from wyb._arena.workers.executor import Executor
from wyb._base.errors import SettingError
from wyb._base.progress import Show
from wyb._base.seeds import derive_seed
from wyb._play.agent import SearchAgent
from wyb._play.book import Line, mirrored, position_after
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.searcher import Searcher
from wyb._search.settings import Limit

MAX_POSITIONS = 100_000
_ROUND = 32  # positions searched together. It is fixed, so the book is the same on any workers.
_GLANCE = Limit(depth=2)


class _Wanted(NamedTuple):
    rarity: float  # one over the chance that a game gets here
    line: Line


def build_book(
    agent: SearchAgent, positions: int, seed: int, draft: BookDraft, executor: Executor, show: Show
) -> list[Line]:
    """Lines that end in the agent's choice, for both sides, leaving out mirror images."""
    game = agent.game
    if game.spec.seeded_start:
        raise SettingError(f"{game.name} starts from a random set-up, so it can have no book")
    agent.prepare()
    waiting = [each for side in (0, 1) for each in _next_turns(agent, side, _Wanted(1.0, ()))]
    heapq.heapify(waiting)
    seen: set[Position] = set()
    lines: list[Line] = []
    while chosen := _likeliest(game, waiting, seen, min(_ROUND, positions - len(lines))):
        jobs = [(wanted, draft.choices.get(wanted.line)) for wanted in chosen]
        with closing(executor.map(_study, (agent, seed), jobs)) as studies:
            for line, later in studies:
                draft.add(line)
                lines.append(line)
                for each in later:
                    heapq.heappush(waiting, each)
                show(len(lines) / positions, f"{len(lines):,} positions")
    return lines


def _likeliest(
    game: Game, waiting: list[_Wanted], seen: set[Position], count: int
) -> list[_Wanted]:
    """Take up to `count` new positions, but none that a successor of the first might outrank."""
    chosen: list[_Wanted] = []
    while waiting and len(chosen) < count:
        if chosen and waiting[0].rarity > 4 * chosen[0].rarity:
            break
        wanted = heapq.heappop(waiting)
        position = position_after(game, wanted.line)
        if position not in seen:
            seen |= {position, position_after(game, mirrored(game, wanted.line))}
            chosen.append(wanted)
    return chosen


def _study(
    shared: tuple[SearchAgent, int], job: tuple[_Wanted, int | None]
) -> tuple[Line, list[_Wanted]]:
    (agent, seed), (wanted, choice) = shared, job
    position = position_after(agent.game, wanted.line)
    if choice is None:
        searcher = agent.compiled_seat(position.side, derive_seed(seed, "book", *wanted.line))
        choice = searcher.choose(position)
    line = (*wanted.line, choice)
    return line, _next_turns(agent, position.side, _Wanted(wanted.rarity, line))


def _next_turns(agent: SearchAgent, side: int, reached: _Wanted) -> list[_Wanted]:
    """Where `side` may move next. An opponent picks its n-th best reply in proportion to 1 / n."""
    position = position_after(agent.game, reached.line)
    if position.winner is not None:
        return []
    if position.side == side:
        return [reached]
    judge = Searcher(agent.weights.model, side, _GLANCE, agent.settings, seed=0)
    replies = []
    for move in position.moves():
        after = position.after(move)
        if after.winner is None and after.side == side:
            judge.choose(after)
            replies.append((judge.turn.score, move))
    total = sum(1 / place for place in range(1, len(replies) + 1))
    return [
        _Wanted(reached.rarity * total * place, (*reached.line, move))
        for place, (_, move) in enumerate(sorted(replies), 1)
    ]
