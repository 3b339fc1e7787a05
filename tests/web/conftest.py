import os
import re
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts._browser import MISSING, find_browser
from wyb._web.app import Site
from wyb._web.catalogue import Catalogue
from wyb._web.replays import read_replays
from wyb._web.server import Server

PATIENCE_MS = 240_000  # a game's first search compiles it, perhaps beside other tests
RESTARTING = "net::ERR_(CONNECTION|EMPTY)|status of 503"


@pytest.fixture
def serve():
    """Starts the real server in this process, on a free loopback port, and gives its URL."""
    running = {}

    def stop(url):
        server, thread = running.pop(url)
        server.should_exit = True
        thread.join()

    def start(*agents, game=None, records=(), max_time=0.005, in_place_of=None):
        site = Site(Catalogue(agents, game), read_replays(records, game), max_time)
        if in_place_of:
            stop(in_place_of)
        server = Server(site, "127.0.0.1", urlsplit(in_place_of).port if in_place_of else 0)
        running[server.url] = server, (thread := threading.Thread(target=server.run))
        thread.start()
        return server.url

    yield start
    for url in list(running):
        stop(url)


@pytest.fixture(scope="module")  # while Playwright is open, it owns this thread's event loop
def browser():
    if (path := find_browser()) is None:
        (pytest.fail if os.environ.get("WYB_REQUIRE_BROWSER") else pytest.skip)(MISSING)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, serve):
    """A page that must log no error and load nothing from elsewhere. It closes before servers."""
    page = browser.new_page(viewport={"width": 900, "height": 700}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    errors, loaded = [], []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("request", lambda request: loaded.append(request.url))
    yield page
    page.close()
    assert [each for each in errors if not re.search(RESTARTING, str(each))] == []
    assert all(url.startswith(("http://127.0.0.1:", "file:", "data:")) for url in loaded)
