"""A real Chromium that talks to nothing but the server under test."""

import shutil
from contextlib import contextmanager, suppress

from playwright.sync_api import sync_playwright

from gaitid_service.access.principals import COMMAND_LINE, Role
from gaitid_service.access.users import create_user
from gaitid_service.problems import Conflict

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PASSWORD = "a long enough password"
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        try:
            yield browser
        finally:
            browser.close()


def add_user(server, role):
    """A user named after the role."""
    with suppress(Conflict):
        create_user(server.site, COMMAND_LINE, role, Role(role), PASSWORD)


def log_in(page, server, role="operator"):
    add_user(server, role)
    page.goto(server.url)
    page.get_by_label("User name").fill(role)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Live", exact=True).wait_for()
