"""Counting the games between two agents."""

from collections import Counter

from wyb._arena.result import MatchResult
from wyb._arena.sprt import Sprt
from wyb._play.agent import Agent, SearchAgent
from wyb._play.forfeit import Forfeit
from wyb._play.played_game import ENDINGS, Pair, pair_half_points
from wyb._play.seen import Seen

MAX_LISTED_FORFEITS = 1000


class Tally:
    def __init__(self, agents: tuple[Agent, Agent], seen: Seen, sprt: Sprt | None = None) -> None:
        """Tallies of different pairings may share `seen`."""
        self._names = agents[0].name, agents[1].name
        limits = (str(agent.limit) for agent in agents if hasattr(agent, "limit"))
        self._limit = " against ".join(dict.fromkeys(limits)) or "no limit"
        searching = (each for each in agents if isinstance(each, SearchAgent))
        self._searches = tuple(dict.fromkeys(each.settings.search for each in searching))
        self._ply_limit = agents[0].game.spec.max_plies
        self._seen, self._sprt = seen, sprt
        self._by_half_points = [0, 0, 0]
        self._pentanomial = [0] * 5
        self._fresh_pentanomial = [0] * 5
        self._distinct_games = 0
        self._endings: Counter[str] = Counter()
        self._forfeits: list[Forfeit] = []
        self._forfeited = [0, 0]
        self.openings = "none"
        self.stale_pairs = 0
        """How many pairs in a row have held no new game."""

    def add(self, pair: Pair) -> None:
        new_games = 0
        for side, game in enumerate(pair):
            half_points, opening = game.half_points(side), game.opening.position.state
            self._by_half_points[half_points] += 1
            self._endings[game.ending] += 1
            new_games += self._seen.is_new(self._names, side, opening, game.moves, game.outcome)
            if game.forfeit:
                self._forfeited[half_points > 0] += 1
                if len(self._forfeits) < MAX_LISTED_FORFEITS:
                    self._forfeits.append(game.forfeit)
        self._pentanomial[pair_half_points(pair)] += 1
        self._fresh_pentanomial[pair_half_points(pair)] += new_games > 0
        self._distinct_games += new_games
        self.stale_pairs = 0 if new_games else self.stale_pairs + 1

    def result(self) -> MatchResult:
        losses, draws, wins = self._by_half_points
        return MatchResult(
            *self._names,
            self._limit,
            wins,
            draws,
            losses,
            pentanomial=list(self._pentanomial),
            distinct_games=self._distinct_games,
            endings={ending: self._endings[ending] for ending in ENDINGS},
            ply_limit=self._ply_limit,
            forfeits=list(self._forfeits),
            losses_by_forfeit=self._forfeited[0],
            wins_by_forfeit=self._forfeited[1],
            openings=self.openings,
            _fresh_pentanomial=list(self._fresh_pentanomial),
            _searches=self._searches,
            _sprt=self._sprt,
        )
