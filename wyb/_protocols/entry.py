"""An agent as a tournament gets it: on a clock, and with the book unless its spec says not."""

from dataclasses import replace

from wyb._base.errors import SettingError
from wyb._base.files import PathLike
from wyb._play.agent import CompiledAgent, SearchAgent
from wyb._play.agent_spec import make_agent, planning, split_spec, without_setting
from wyb._play.book import Book, game_book
from wyb._protocols.session import DEFAULT_CLOCK, SHORTEST_CLOCK, Entry
from wyb._rules.game import Game
from wyb._search.settings import Limit


def usual_clock(game: Game) -> float:
    """That of the game's tournament for Players."""
    protocol = game.spec.protocol()
    return (protocol and protocol.clock) or DEFAULT_CLOCK


def enter(
    spec: str, game: Game, clock: float | str | None = None, features: PathLike | None = None
) -> tuple[CompiledAgent, Entry]:
    _, settings = split_spec(spec)
    protocol = game.spec.protocol()
    limit = Limit.of(settings.get("clock", usual_clock(game) if clock is None else clock))
    if (whole := limit.clock or 0.0) < SHORTEST_CLOCK:
        raise SettingError(f"clock must be at least {SHORTEST_CLOCK} seconds a game, not {whole:g}")
    agent = make_agent(without_setting(spec, "clock"), game, limit, features)
    if isinstance(agent, SearchAgent) and "book" not in settings:
        agent = replace(agent, book=game_book(game))
    agent = planning(agent, limit)  # under a fixed limit too, the clock guards
    book, given = agent.book or Book(), getattr(agent, "limit", Limit()).given
    return agent, Entry(
        rules=game.spec,
        sides=game.sides,
        start=game.start().state,
        max_moves=game.spec.max_moves,
        max_plies=game.spec.max_plies,
        position_words=game.position_words,
        limit={name: value for name, value in given.items() if name != "clock"},
        endgame=agent.plays_solved_positions_perfectly,
        book=book.moves,
        scripted=book.scripted,
        clock=whole,
        pass_move=protocol.pass_move if protocol else None,
        repetitions=game.spec.repetitions,
        usual_moves=agent.usual_moves,
        increment=limit.increment,
    )
