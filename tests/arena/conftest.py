import textwrap
from pathlib import Path

import pytest

STUDENT = Path(__file__).with_name("student.py").read_text()


@pytest.fixture
def student(tmp_path):
    """Writes a sound Player with `body` added to its class and `top` to its module."""

    def write(body="", top="", path="agent.py"):
        file = tmp_path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        members = textwrap.indent(textwrap.dedent(body).strip() or "pass", "    ")
        file.write_text(
            f"{STUDENT}\nimport os, sys, time\n{textwrap.dedent(top)}\n"
            f"class Player(Student):\n{members}\n"
        )
        return str(file)

    return write
