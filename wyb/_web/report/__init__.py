"""A run's folder as one self-contained HTML file. Nothing that the folder names is ever run."""

import os
from pathlib import Path

from wyb._arena.run_folder import Run, Tournament
from wyb._base.errors import SettingError
from wyb._web.report.tournament import tournament_report
from wyb._web.report.training import training_report


def report_on(folder: Path, features: str | None = None, game: str | None = None) -> str:
    if os.access(folder / Run.FILE, os.F_OK):
        return training_report(folder, features, game)
    if os.access(folder / Tournament.FILE, os.F_OK):
        return tournament_report(folder)
    raise SettingError(
        f"{folder} holds no {Run.FILE} or {Tournament.FILE}; "
        "name the --run-dir of train, evolve, fit or tournament"
    )
