import gc
import json
import signal
from dataclasses import dataclass

import pytest

from wyb._cli import main
from wyb._compiler import writer
from wyb._play.length import usual_moves

writer.STRICT = True

_DEAREST = ("course", "cluster", "agents", "test_tutorial", "learning", "arena", "web", "formats")

# A run in the background ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Short files come last, so that parallel workers end together."""
    items.sort(key=lambda item: [not item.nodeid.startswith(f"tests/{x}") for x in _DEAREST])


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one message of a user's mistake."""
        assert self.status == 2, (self.out, self.err)
        assert self.out == ""
        assert "Traceback" not in self.err
        return self.err


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `wyb` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Finished(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def rough_timing(monkeypatch):
    """An export plans its clock from fewer games. It is checked as fully as ever."""
    monkeypatch.setattr("wyb._play.length._GAMES", 2)
    monkeypatch.setattr("wyb._export.clock._PLIES", 100)
    yield
    usual_moves.cache_clear()


@pytest.fixture
def rough_maps(monkeypatch):
    """A report's heat maps come from fewer positions, for tests that are about the rest of it."""
    monkeypatch.setattr("wyb._web.report.heat_maps._PLIES", 1000)
    monkeypatch.setattr("wyb._web.report.heat_maps._DRAWN", 10_000)


def pytest_collection_finish():
    """All that has been imported stays, and sweeping it again and again would only take time."""
    gc.freeze()
    gc.set_threshold(50_000)
