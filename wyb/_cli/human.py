"""A person at the terminal."""

import io
import sys

from wyb._base.errors import IllegalAction
from wyb._play.action_text import read_move
from wyb._play.agent_spec import default_spec, make_agent
from wyb._play.analysis import search_with
from wyb._play.forfeit import RESIGNED, Forfeited
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb._search.settings import Limit

HELP = "Type an action, or: hint, moves, undo, board, resign, quit, help."
_LONGEST_LINE = 1000


class Undo(Exception):
    """The human wants their last move back."""


class Quit(Exception):
    """The human leaves the game unfinished."""


class Human(Seat):
    def __init__(self, hint_limit: Limit, seed: int) -> None:
        self._hint_limit, self._seed = hint_limit, seed
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    def choose(self, position: Position) -> int:
        written = {str(position.action(move)): move for move in position.moves()}
        while True:
            line = _ask(f"{position.turn} (such as {list(written)[len(written) // 2]})> ")
            if line in written:  # a game's actions may differ only in case or punctuation
                return written[line]
            try:
                return read_move(position, line)
            except IllegalAction as error:
                print(self._obey(line.lower(), position) or f"{error}.\n{HELP}")

    def _obey(self, command: str, position: Position) -> str | None:
        """The answer to a command, or None if it is not one."""
        match command:
            case "quit" | "exit" | "q":
                raise Quit
            case "resign":
                raise Forfeited(RESIGNED)
            case "undo" | "u":
                raise Undo
            case "hint" | "h":
                return self._hint(position)
            case "moves":
                return "  ".join(map(str, position.legal_actions()))
            case "board":
                return labelled_board(position)
            case "help" | "?" | "":
                return HELP
        return None

    def _hint(self, position: Position) -> str:
        agent = make_agent(default_spec(position.game), position.game, self._hint_limit)
        found = search_with(agent, position, self._seed)
        outlook = f"score {found.score:+.4g} at depth {found.depth}"
        if found.forced:
            outlook = f"{'wins' if found.forced > 0 else 'loses'} in {abs(found.forced)} plies"
        return f"hint: {found.action} ({outlook})"


def labelled_board(position: Position) -> str:
    """The board with its coordinates, where the game's own text lacks them."""
    labelled = position.game.spec.labelled_board
    return position.game.call(labelled, list(position.state)) if labelled else str(position)


def _ask(prompt: str) -> str:
    print(prompt, end="", flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not line or not sys.stdin.isatty():  # no echo has ended the prompt's line
        print()
    if not line:
        raise Quit
    return line[:_LONGEST_LINE].lstrip("\ufeff").strip()
