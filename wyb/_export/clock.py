"""Whether an export can keep within its clock, in a game as long as MAX_PLIES."""

import math

from wyb._base.errors import SettingError
from wyb._protocols.player.protocol import ProtocolPlayer
from wyb._protocols.session import UNSPENT_SECONDS, UNSPENT_SHARE, Clock, Entry
from wyb._rules.game import Game
from wyb.kernel import State

_PLIES = 600  # at least, and always whole games
_MARGIN = 2.0  # for costlier positions, and a busier machine
_AROUND_THE_CALLS = 2e-5  # seconds a ply that a referee counts as well
_FOR_A_SPELLING = 1e-5  # `to_referee` cannot be timed without the referee


class _Idler(ProtocolPlayer):
    """With no time on its clock, it only keeps track of the game."""

    def __init__(self, entry: Entry, colour: str) -> None:
        self._entry = entry._replace(clock=0.0, increment=0.0)
        super().__init__(colour)

    def _begin(self, side: int, seed: int) -> None:
        pass

    def _search(self, state: State, clock: Clock) -> int:
        raise NotImplementedError


def measure_upkeep(entry: Entry, game: Game, protocol: str) -> float:
    """The CPU seconds that each ply may cost a side that never searches."""
    spells_all = protocol == "agent" and not game.spec.adapter().from_referee
    plies, spelled, seconds = 0, 0, [0.0, 0.0]
    while plies < _PLIES:
        players, position = [_Idler(entry, colour) for colour in game.sides], game.start()
        for player in players:
            player._session.random.seed(plies)
        while position.winner is None and players[0]._session.ply < entry.max_plies:
            # The position goes first, so that a mistake in the rules is explained.
            side, actions = position.side, {position.action(m): m for m in position.moves()}
            action = game.call(players[side].action, 0)
            game.call(players[1 - side].update, action)
            position = position.after(actions[action])
            plies, spelled = plies + 1, spelled + len(actions) * spells_all
        seconds = [seconds[side] + players[side]._session.clock.upkeep for side in (0, 1)]
    return _MARGIN * ((max(seconds) + _FOR_A_SPELLING * spelled / 2) / plies + _AROUND_THE_CALLS)


def with_upkeep(entry: Entry, upkeep: float) -> Entry:
    """It is stored only where it counts, so that exporting twice usually gives the same files."""
    counts = upkeep * entry.max_plies > UNSPENT_SHARE * entry.clock
    return entry._replace(upkeep=round(upkeep, 6) if counts else 0.0)


def check_clock(entry: Entry, upkeep: float, importing: float) -> None:
    """`importing` is the CPU seconds of any import that the referee counts."""
    needed = max(upkeep - entry.increment / 2, 0) * entry.max_plies
    needed += _MARGIN * importing + UNSPENT_SECONDS
    if entry.clock < needed:
        raise SettingError(
            f"a clock of {entry.clock:g} s is too short: with no search at all, this export may "
            f"need {needed:.2f} s for a game of {entry.max_plies:,} plies. Give it "
            f"--clock {math.ceil(2 * needed)} or more, or the game a lower MAX_PLIES"
        )
