import json
import signal
from dataclasses import dataclass

import pytest

from wyb._cli import main
from wyb._compiler import writer

writer.STRICT = True

# A run in the background ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
