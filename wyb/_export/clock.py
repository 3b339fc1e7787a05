"""Whether an export can keep within its clock, in a game as long as MAX_PLIES."""

import math
from time import process_time

from wyb._base.errors import SettingError
from wyb._protocols.player.protocol import ProtocolPlayer
from wyb._protocols.session import UNSPENT_SECONDS, UNSPENT_SHARE, Entry
from wyb._rules.game import Game
from wyb.kernel import ONGOING

_PLIES = 600  # at least, and always whole games
_MARGIN = 2.0  # for costlier positions, and a busier machine
_AROUND_THE_CALLS = 2e-5  # seconds a ply that a referee counts as well
_FOR_A_SPELLING = 1e-5  # `to_referee` cannot be timed without the referee


class Upkeep:
    """What it costs an export to keep track of a game, with no search at all."""

    def __init__(self, entry: Entry, game: Game, protocol: str) -> None:
        self._is_agent = protocol == "agent"
        spells_all = self._is_agent and not game.spec.adapter().from_referee
        self._a_ply = _measured(entry, game, spells_all)
        # It is stored only where it counts, so that exporting twice usually gives the same files.
        counts = self._a_ply * entry.max_plies > UNSPENT_SHARE * entry.clock
        self.entry = entry._replace(upkeep=round(self._a_ply, 6) if counts else 0.0)

    def check(self, import_began: float) -> None:
        """An Agent's referee also counts its import, which began at that `process_time`."""
        entry, importing = self.entry, (process_time() - import_began) * self._is_agent
        needed = max(self._a_ply - entry.increment / 2, 0) * entry.max_plies
        needed += _MARGIN * importing + UNSPENT_SECONDS
        if entry.clock < needed:
            raise SettingError(
                f"a clock of {entry.clock:g} s is too short: with no search at all, this export "
                f"may need {needed:.2f} s for a game of {entry.max_plies:,} plies. Give it "
                f"--clock {math.ceil(2 * needed)} or more, or the game a lower MAX_PLIES"
            )


def _measured(entry: Entry, game: Game, spells_all: bool) -> float:
    """The CPU seconds that each ply may cost a side."""

    class Idler(ProtocolPlayer):
        _entry = entry._replace(clock=0.0, increment=0.0)  # so it never searches

    plies, spelled, seconds = 0, 0, [0.0, 0.0]
    while plies < _PLIES:
        players, position = [*map(Idler, game.sides)], game.start()
        for player in players:
            player._session.random.seed(plies)
        while position.refereed_outcome == ONGOING:
            # The position goes first, so that a mistake in the rules is explained.
            side, actions = position.side, {position.action(m): m for m in position.moves()}
            action = game.call(players[side].action, 0)
            game.call(players[1 - side].update, action)
            position = position.after(actions[action])
            plies, spelled = plies + 1, spelled + len(actions) * spells_all
        seconds = [seconds[side] + players[side]._session.clock.upkeep for side in (0, 1)]
    return _MARGIN * ((max(seconds) + _FOR_A_SPELLING * spelled / 2) / plies + _AROUND_THE_CALLS)
