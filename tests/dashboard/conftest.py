import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM, chromium
from tests.support.server import running_server

PATIENCE_MS = 30_000


# Per module, since Playwright keeps an event loop running on this thread for as long as it is open.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        refuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        refuse("chromium is not on PATH; install Debian's chromium package")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("site"), time_zone="America/New_York") as running:
        yield running


@pytest.fixture
def expected_errors():
    """A test adds words from the console errors that it causes on purpose."""
    return []


@pytest.fixture
def page(browser, server, expected_errors):
    """A page that fails its test on any other console error, or on a request to another host."""
    errors, addresses = [], []
    with browser.new_context(
        viewport={"width": 1280, "height": 720}, timezone_id="Asia/Tokyo", locale="en-GB"
    ) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: addresses.append(request.url))
        page.on("websocket", lambda socket: addresses.append(socket.url.replace("ws", "http", 1)))
        yield page
        assert [error for error in errors if not any(words in error for words in expected_errors)] == []
    assert [url for url in addresses if not url.startswith((f"{server.url}/", "data:"))] == []
