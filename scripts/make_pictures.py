"""Remake docs/images/board.png and docs/images/learning-curve.png. Needs Chromium.

.venv/bin/python scripts/make_pictures.py
"""

import io
import sys
import tempfile
import threading
from pathlib import Path

from _browser import MISSING, find_browser
from PIL import Image
from playwright.sync_api import sync_playwright

import learning
import wyb
from wyb._arena.result import elo_or_bound
from wyb._arena.run_folder import Rated, read_points
from wyb._play.action_text import notation
from wyb._web.app import Site
from wyb._web.catalogue import Catalogue
from wyb._web.report.plots import score_curve
from wyb._web.server import Server

IMAGES = Path(__file__).parents[1] / "docs" / "images"
RATED_POINTS = (0, 1, 2, 4, 7, 11, 16, 22, 30, 40, -1)  # of the run's fifty
GAMES_A_POINT = 400
PLIES_SHOWN = 40


def main() -> None:
    browser = find_browser() or sys.exit(MISSING)
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder)
        weights = learning.train(seed=1, run_dir=run, test_games=0)
        save(learning_curve(run), "learning-curve.png")
        save(board(browser, weights, run / "weights.xml"), "board.png")


def learning_curve(run: Path) -> bytes:
    """The run's weights along the way, each rated by a fresh match against `classic` at depth 2."""
    points, rated = read_points(run), {}
    for point in (points[at] for at in RATED_POINTS):
        weights = wyb.Weights.create({name: value or 0 for name, value in point.weights.items()})
        result = wyb.match(weights, "classic", games=GAMES_A_POINT, depth=2, seed=point.games)
        rated[point.games] = Rated(
            elo=elo_or_bound(result), elo_error=result.elo_error, elo_interval=result.elo_interval
        )
    timeless = [points[-1].model_copy(update={"seconds": 0})]  # seconds depend on the machine
    figure, image = score_curve(timeless, rated, "the hand-tuned weights"), io.BytesIO()
    figure.axes[0].set_xlabel("Games of self-play, from zero weights")
    figure.set_size_inches(6.4, 3.4)
    figure.savefig(image, format="png", dpi=130)
    return image.getvalue()


def board(browser: str, weights: wyb.Weights, file: Path) -> bytes:
    """The page, in a game of the trained weights against themselves."""
    server = Server(Site(Catalogue([f"{file},name=trained"]), [], max_time=10), "127.0.0.1", 0)
    threading.Thread(target=server.run, daemon=True).start()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page(
            viewport={"width": 1400, "height": 740}, reduced_motion="reduce"
        )
        page.set_default_timeout(300_000)
        page.goto(server.url)
        page.select_option("#agent-1", "")
        position = weights.game.start()
        for ply in range(1, PLIES_SHOWN + 1):
            action = wyb.search(position, weights, depth=4).action
            for cell in notation(action).split("-"):
                page.click(f'[data-cell="{cell}"]')
            page.wait_for_selector(f'#board[data-ply="{ply}"]')
            position = position.play(action)
        page.select_option("#agent-1", "trained")
        page.wait_for_selector(f'#graph[aria-label*="{PLIES_SHOWN + 1} of"]')
        origin, _ = wyb.search(position, weights, depth=3).action
        page.click(f'[data-cell="{notation(origin)}"]')
        page.wait_for_selector("#shares tbody tr")
        return page.screenshot()


def save(png: bytes, name: str) -> None:
    """A palette makes the file a third of the size."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / name, optimize=True)
    print(f"Wrote {IMAGES / name}")


if __name__ == "__main__":
    main()
