"""A course's referee: its `Board`, its limits, and the way between its actions and our moves."""

import importlib
import itertools
import pickle
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from wyb._errors import SettingError, UserCodeError
from wyb._files import PathLike, exists
from wyb._protocols.course.protocol import move_of
from wyb._protocols.hosting.wyb_host.referees import load_game_package, unpickled
from wyb._rules.position import Position
from wyb._usercode.program import lending
from wyb.kernel import DRAW, ONGOING

USUAL_CLOCK, USUAL_MEMORY = 180.0, 250.0
LIBRARIES = ("numpy",)
_NEEDED = ("Board", "PlayerColor", "Player", "IllegalActionException")

_copies, _loading = itertools.count(), threading.Lock()


@dataclass(frozen=True)
class Referee:
    """Each is imported under a name of its own, so that one process can hold several years'."""

    referee: str  # the package's folder

    @property
    def game(self) -> Any:
        with _loading:
            return _game_package(self.referee)

    @property
    def _name(self) -> str:
        return self.game.__name__.partition(".")[0]

    def limits(self) -> tuple[float, float]:
        """CPU seconds and megabytes: what its `-t` and `-s` mean with no number."""
        has_options = Path(self.referee, "options.py").is_file()
        options = vars(importlib.import_module(f"{self._name}.options")) if has_options else {}
        clock = options.get("TIME_LIMIT_NOVALUE", USUAL_CLOCK)
        return clock, options.get("SPACE_LIMIT_NOVALUE", USUAL_MEMORY)

    def actions(self, position: Position, moves: list[int]) -> list[Any]:
        game, to_referee = position.game, position.game.spec.adapter().to_referee
        with lending("referee", self._name):
            actions = [game.call(to_referee, list(position.state), move) for move in moves]
        for action in actions:
            if not type(action).__module__.startswith(f"{self._name}."):
                raise UserCodeError(
                    f"{game.source.label}: to_referee returned {action!r:.80}, which is not one of "
                    "the referee's actions; import those from referee.game, inside the function"
                )
        return actions

    def move(self, position: Position, action: Any) -> int | None:
        """The legal move that an action stands for, if any."""
        game = position.game
        with lending("referee", self._name):
            adapter, moves = game.spec.adapter(), position.moves()
            try:
                return move_of(adapter, list(position.state), moves, action)
            except Exception as failure:
                raise game.blame(adapter.from_referee or adapter.to_referee, failure) from None

    def objection(self, board: Any, action: Any) -> str | None:
        """Play the action on the referee's board, or say why it will not."""
        try:
            board.apply_action(action)
        except self.game.IllegalActionException as refusal:
            return str(refusal.args[0])
        except Exception as failure:  # a malformed action can get past its own checks
            return f"{type(failure).__name__}: {failure}"
        return None

    def pickled(self, action: Any) -> str:
        return pickle.dumps(action).hex()

    def unpickled(self, text: str) -> Any:
        return unpickled(text, self._name)


def colour_of(side: int, first_side: int) -> int:
    """Or the other way round: a referee numbers its colours in the order of their first turns."""
    return side ^ first_side


def outcome_on(board: Any, first_side: int) -> int:
    if not board.game_over:
        return ONGOING
    winner = board.winner_color
    return DRAW if winner is None else colour_of(winner.value, first_side)


def find_referee(folder: PathLike) -> Referee:
    """`folder` holds the package `referee`, or is it."""
    for package in (Path(folder, "referee"), Path(folder)):
        if exists(package / "game" / "__init__.py"):
            referee = Referee(str(package.resolve()))
            referee.game  # noqa: B018 (it refuses one that does not import)
            return referee
    is_older = exists(Path(folder, "referee.py")) or Path(folder).name == "referee.py"
    raise SettingError(
        f"{folder} holds the 2018 referee, whose Players need no --referee"
        if is_older
        else f"{folder} holds no referee/game; name the folder in which `python -m referee` runs"
    )


@cache
def _game_package(folder: str) -> Any:
    try:
        package = load_game_package(folder, f"wyb_referee_{next(_copies)}")
    except Exception as failure:
        raise SettingError(
            f"cannot import the referee in {folder}: {type(failure).__name__}: {failure}"
        ) from None
    if missing := [name for name in _NEEDED if not hasattr(package, name)]:
        raise SettingError(f"{folder} is no referee of 2023 or later: it has no game.{missing[0]}")
    return package
