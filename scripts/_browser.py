"""Finds the Chromium that tests and pictures use. Run by itself, it fails if there is none."""

import os
import shutil
import sys

MISSING = (
    "No browser was found, so the browser tests cannot run. "
    "Install Chromium (apt install chromium), or set WYB_BROWSER to the path of one."
)


def find_browser() -> str | None:
    chosen = os.environ.get("WYB_BROWSER")
    names = [chosen] if chosen else ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


if __name__ == "__main__":
    sys.exit(find_browser() is None)
