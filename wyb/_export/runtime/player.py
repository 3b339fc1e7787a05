"""What an export plays with: the search, behind a referee's protocol."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Callable, Sequence

from wyb._eval.tuning import Tuning
from wyb._protocols.session import Clock, Entry
from wyb._rules.history import note
from wyb._search.allocation import Switches, new_search
from wyb._search.alpha_beta import think
from wyb._search.conventions import plies_left
from wyb._search.nodes import NativeTuning, NodeLog
from wyb._search.turn import new_turn
from wyb._search.variants import VARIANTS, tuning_for
from wyb.kernel import State

_REMEMBERED_WORDS = 1 << 17  # of states whose scores are kept: about 10 MB for four-word states


class Searcher:
    """For one side of one game. Its table and history last from move to move."""

    def __init__(
        self, entry: Entry, switches: Switches, tuning: Tuning, evaluate: Any, seed: int
    ) -> None:
        self.evaluate, self._entry = evaluate, entry
        self.turn = turn = new_turn(switches.state_size, entry.max_plies, entry.repetitions)
        turn.increment, turn.usual_moves = entry.increment, entry.usual_moves
        turn.saves_time = not (switches.depth or switches.nodes)
        self.search: Any = new_search(switches, turn, seed)
        self.search.tuning = NativeTuning(**tuning_for(VARIANTS[switches.search], tuning)._asdict())
        self.search.log = NodeLog()
        # A third of the leaves were met in an earlier iteration, or by other moves.
        remembering: Any = lru_cache(_REMEMBERED_WORDS // switches.state_size)
        self.search.evaluator = remembering(lambda view, words: evaluate(list(words), view))

    def choose(self, state: State, seconds: float, ply: int = 0, line: Sequence[State] = ()) -> int:
        """`line` is the game's states up to this one, if repetition can draw it."""
        turn: Any = self.turn
        for each in line[turn.history.count :] if line else ():
            turn.history.keys.append(0)  # a referee may play on past MAX_PLIES
            turn.history.brink.append(0)
            note(self.search.game, turn.history, each)
        turn.state, turn.move_time = state, max(seconds, 1e-9)
        turn.plies_left = plies_left(self._entry.max_plies, ply)
        return think(self.search)


def entrant_class(
    protocol: Any,
    rules: Any,
    switches: Switches,
    agent: dict[str, Any],
    weights: Sequence[Sequence[float]],
    learned: Sequence[Callable[[State, int], float]] = (),
) -> Any:
    """`weights` and `learned` are listed by side, or have one item for both."""
    limit = agent["limit"]
    switches = switches._replace(depth=limit.get("depth"), nodes=limit.get("nodes"))
    stored = {name: agent[name] for name in Entry._fields if name in agent}
    stored["book"] = {tuple(state): move for state, move in agent["book"]}

    class Entrant(protocol):
        _entry = Entry(rules=rules, **stored)

        def _begin(self, side: int, seed: int) -> None:
            vector = weights[side % len(weights)]
            score_learned = learned[side % len(learned)] if learned else None

            def score(state: State, view: int) -> float:
                total = rules.evaluate(vector, state, view)
                return total + score_learned(state, view) if score_learned else total

            self._searcher = Searcher(self._entry, switches, agent["tuning"], score, seed)

        def _search(self, state: State, clock: Clock) -> int:
            session, turn = self._session, self._searcher.turn
            turn.on_clock, turn.clock_left = not limit, clock.spendable
            seconds = min(session.plan()[1], self._longest_move)
            return self._searcher.choose(state, seconds, session.ply, session.line)

    Entrant.__name__ = Entrant.__qualname__ = protocol.__name__.replace("Protocol", "")
    return Entrant
