import shutil

import pytest

from tests.support import SAMPLES


@pytest.fixture
def samples(cli):
    """Works in a copy of the samples of each stored format."""
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
