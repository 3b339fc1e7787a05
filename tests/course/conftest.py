import shutil
import textwrap
from pathlib import Path

import pytest

from tests.support import ROOT
from wyb._search.settings import Limit

AGENT = """
import os, sys, time
from referee.game import Board, Coord, Direction, GrowAction, IllegalActionException, MoveAction
{top}

class Sound:
    def __init__(self, color, **referee):
        self.color, self.board, self.plies = color, Board(), 0

    def action(self, **referee):
        assert self.board.turn_color is self.color
        for cell in range(64):
            action = MoveAction(Coord(*divmod(cell, 8)), self.ways())
            try:
                self.board.apply_action(action)
            except IllegalActionException:
                continue
            self.board.undo_action()
            return action
        return GrowAction()

    def ways(self):
        return [Direction.Up if self.color.value else Direction.Down]

    def update(self, color, action, **referee):
        assert self.board.turn_color is color
        self.board.apply_action(action)
        self.plies += 1
        assert not self.board.game_over

class Agent(Sound):
{body}
"""


@pytest.fixture
def project(cli, monkeypatch):
    """A student's folder, with the referee and the rules in it."""
    shutil.copytree(Path(__file__).with_name("project") / "referee", "referee")
    shutil.copy(ROOT / "docs/examples/freckers.py", ".")
    monkeypatch.setattr("wyb._protocols.hosting.sparring_partner._IN_EARNEST", Limit(depth=1))
    monkeypatch.setattr("wyb._protocols.hosting.trial.MOST_GAMES_A_SIDE", 1)
    return "--game", "freckers.py", "--referee", "."


@pytest.fixture
def agent(cli):
    """Writes a sound Agent, as the course lays one out, with `body` added to its class."""

    def write(body="pass", top="", name="agent"):
        Path(name).mkdir(parents=True, exist_ok=True)
        Path(name, "__init__.py").write_text("from .program import Agent\n")
        members = textwrap.indent(textwrap.dedent(body).strip(), "    ")
        Path(name, "program.py").write_text(AGENT.format(top=textwrap.dedent(top), body=members))
        return name

    return write
