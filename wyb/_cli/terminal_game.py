"""One game in the terminal, between any two of humans and agents."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress

from wyb._base.errors import SettingError
from wyb._base.files import PathLike
from wyb._base.seeds import check_seed, derive_seed
from wyb._cli.human import HELP, Human, Quit, Undo, labelled_board
from wyb._play.agent_spec import HUMAN, AgentSpec, check_features
from wyb._play.analysis import DEFAULT_LIMIT
from wyb._play.forfeit import RESIGNED, Forfeited
from wyb._protocols.opponents import make_opponent, refuse_unused_referee
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb._search.settings import Limit
from wyb.kernel import ONGOING


def play_in_terminal(
    specs: Sequence[AgentSpec],
    start: Position,
    given: Limit,
    features: PathLike | None,
    referee: PathLike | None,
    seed: int,
) -> None:
    """`specs` are listed by side."""
    game, seed, limit = start.game, check_seed(seed), given or DEFAULT_LIMIT
    agents = [
        None if spec == HUMAN else make_opponent(spec, game, limit, features, referee)
        for spec in specs
    ]
    refuse_unused_referee(referee, agents)
    check_features(features, agents)
    strict = next((each.name for each in agents if each and not each.takes_openings), None)
    if strict and start != game.start(seed):
        raise SettingError(f"{strict} can only begin from the empty board; leave out --board")
    with ExitStack() as stack:
        seats: list[Seat] = []
        for side, agent in enumerate(agents):
            if agent:
                agent.prepare()
            seat = agent.join(side, derive_seed(seed, side)) if agent else Human(limit, seed)
            seats.append(stack.enter_context(closing(seat)))
        names = [agent.name if agent else HUMAN for agent in agents]
        print(" against ".join(f"{n} ({side})" for n, side in zip(names, game.sides, strict=True)))
        if None in agents:
            print(HELP)
        print(_TerminalGame(seats, start, strict).play())


class _TerminalGame:
    def __init__(self, seats: list[Seat], start: Position, forbids_undo: str | None) -> None:
        self._seats, self._history, self._forbids_undo = seats, [start], forbids_undo
        self._game, self._waiting_for = start.game, 0

    def play(self) -> str:
        """Returns how the game ended."""
        try:
            for self._waiting_for in (0, 1):
                self._seats[self._waiting_for].begin()
            while self._history[-1].refereed_outcome == ONGOING:
                self._turn(self._history[-1])
        except Quit:
            return "The game was left unfinished."
        except Forfeited as fault:
            loser, other = (self._game.sides[self._waiting_for ^ each] for each in (0, 1))
            how = "resigns" if fault.reason == RESIGNED else f"{fault.reason}, and forfeits"
            return f"{fault.traceback}{loser} {how}: {other} wins."
        print(f"\n{labelled_board(self._history[-1])}\n")
        if (winner := self._history[-1].winner) is None:
            return f"The game is a draw, at the ply limit of {self._game.spec.max_plies}."
        return "The game is a draw." if winner == "draw" else f"{winner} wins."

    def _turn(self, position: Position) -> None:
        side = self._waiting_for = position.side
        seat, watched = self._seats[side], not any(isinstance(s, Human) for s in self._seats)
        if isinstance(seat, Human) or watched:
            print(f"\n{labelled_board(position)}\n")
        try:
            move = seat.choose(position)
        except Undo:
            print(self._undo())
            return
        print(f"{position.turn} plays {position.action(move)}", flush=True)
        self._history.append(position.after(move))
        self._waiting_for = 1 - side
        with suppress(*[Forfeited] if self._history[-1].winner else []):
            self._seats[1 - side].observe(position, move)

    def _undo(self) -> str:
        if self._forbids_undo:
            return f"{self._forbids_undo} keeps its own board, so no move can be taken back."
        for ply in reversed(range(len(self._history) - 1)):
            if isinstance(self._seats[self._history[ply].side], Human):
                del self._history[ply + 1 :]
                return f"{self._history[ply].turn}'s last move is taken back."
        return "There is no move to take back."
