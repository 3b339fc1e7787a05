"""What an export plays with: a plain searcher, behind a referee's protocol."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Callable, Sequence

from wyb._protocols.session import Clock, Entry
from wyb._search.conventions import NO_LIMIT, plies_left
from wyb._search.reference import Switches
from wyb.kernel import State

_REMEMBERED_WORDS = 1 << 17  # of states whose scores are kept: about 10 MB for four-word states


def entrant_class(
    protocol: Any,
    searcher: Any,
    rules: Any,
    agent: dict[str, Any],
    weights: Sequence[Sequence[float]],
    learned: Sequence[Callable[[State, int], float]] = (),
) -> Any:
    """`weights` and `learned` are listed by side, or have one item for both."""
    switches, limit = Switches(**agent["switches"]), agent["limit"]
    stored = {name: agent[name] for name in Entry._fields if name in agent}
    stored["book"] = {tuple(state): move for state, move in agent["book"]}

    class Entrant(protocol):
        _entry = Entry(rules=rules, **stored)

        def _begin(self, side: int, seed: int) -> None:
            vector = weights[side % len(weights)]
            score_learned = learned[side % len(learned)] if learned else None

            # A third of the leaves were met in an earlier iteration, or by other moves.
            @lru_cache(_REMEMBERED_WORDS // len(self._entry.start))
            def score(words: tuple[int, ...], view: int) -> float:
                state = list(words)
                total = rules.evaluate(vector, state, view)
                return total + score_learned(state, view) if score_learned else total

            self._searcher = searcher(
                rules, lambda state, view: score(tuple(state), view), switches, seed
            )

        def _search(self, state: State, clock: Clock) -> int:
            target, longest = self._session.plan()
            found = self._searcher.search(
                state,
                depth=limit.get("depth"),
                nodes=limit.get("nodes", NO_LIMIT),
                limit=min(longest, self._longest_move),
                target=None if limit else target,
                occurrences=self._session.occurrences,
                plies_left=plies_left(self._entry.max_plies, self._session.ply),
            )
            return found.move

    Entrant.__name__ = Entrant.__qualname__ = protocol.__name__.replace("Protocol", "")
    return Entrant
