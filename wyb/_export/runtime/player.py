"""The exported Player: the reference searcher, behind the tournament's protocol."""

from __future__ import annotations

import json
import math
from functools import lru_cache
from pathlib import Path
from typing import Any

from wyb._export.runtime.weights_file import read_weights
from wyb._protocols.player.protocol import ProtocolPlayer
from wyb._protocols.session import Clock, Entry
from wyb._search.budget import time_limit, time_target
from wyb._search.conventions import MAX_DEPTH
from wyb._search.reference import ReferenceSearcher, Switches
from wyb.kernel import State

STORED_AS_THEY_ARE = ("clock", "limit", "sides", "start", "pass_move", "scripted", "position_words")
_REMEMBERED_WORDS = 1 << 17  # of states whose scores are kept: about 10 MB for four-word states


def player_class(rules: Any, folder: Path) -> type[ProtocolPlayer]:
    """Everything is read now, on import, which the referee does not time."""
    agent = json.loads((folder / "agent.json").read_bytes())
    weights = read_weights(folder / "weights.xml", agent["weights"], agent["sides"])
    switches, limit = Switches(**agent["switches"]), agent["limit"]

    class Player(ProtocolPlayer):
        _entry = Entry(
            rules=rules,
            max_moves=switches.max_moves,
            endgame=switches.endgame,
            book={tuple(state): move for state, move in agent["book"]},
            **{name: agent[name] for name in STORED_AS_THEY_ARE},
        )

        def _begin(self, side: int, seed: int) -> None:
            # A third of the leaves were met in an earlier iteration, or by other moves.
            @lru_cache(_REMEMBERED_WORDS // len(self._entry.start))
            def score(words: tuple[int, ...], view: int) -> float:
                return rules.evaluate(weights[side], list(words), view)

            self._searcher = ReferenceSearcher(
                rules, lambda state, view: score(tuple(state), view), switches, seed
            )

        def _search(self, state: State, clock: Clock) -> int:
            share, clock_left = rules.clock_share(state), clock.spendable
            found = self._searcher.search(
                state,
                depth=limit.get("depth", MAX_DEPTH),
                nodes=limit.get("nodes", math.inf),
                limit=min(time_limit(clock_left, share), limit.get("move_time", math.inf)),
                target=None if limit else time_target(clock_left, share),
            )
            return found.line[0]

    return Player
