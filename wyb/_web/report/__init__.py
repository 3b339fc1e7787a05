"""A run's folder as one self-contained HTML file. Nothing that the folder names is ever run."""

import os
from pathlib import Path

from wyb._arena.tournament import SUMMARY_FILE
from wyb._errors import SettingError
from wyb._web.report.run_folder import RUN_FILE
from wyb._web.report.tournament import tournament_report
from wyb._web.report.training import training_report


def report_on(folder: Path, features: str | None = None) -> str:
    if os.access(folder / RUN_FILE, os.F_OK):
        return training_report(folder, features)
    if os.access(folder / SUMMARY_FILE, os.F_OK):
        return tournament_report(folder)
    raise SettingError(
        f"{folder} holds no {RUN_FILE} or {SUMMARY_FILE}; "
        "name the --run-dir of train, evolve, fit or tournament"
    )
