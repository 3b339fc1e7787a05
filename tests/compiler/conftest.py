import pytest

from wyb._compiler import clang


@pytest.fixture
def unoptimised(monkeypatch):
    """It takes a fraction of the time. Random programs and whole games meet the optimiser."""
    monkeypatch.setattr(clang, "FLAGS", (*clang.FLAGS, "-O0", "-fno-sanitize=undefined"))
    monkeypatch.setattr(clang, "toolchain", clang.toolchain.__wrapped__)
