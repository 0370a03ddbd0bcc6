"""Logging in, what each role is shown, and administration."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, add_user, log_in
from tests.support.doorway import enroll


def test_files_are_served_to_anyone_and_revalidated(server):
    get = server.client(None).get
    assert "default-src 'self'" in get(server.url).headers["content-security-policy"]
    script = get(f"{server.url}/static/js/main.js")
    assert script.headers["content-type"].startswith("text/javascript")
    assert get(script.url, headers={"If-None-Match": script.headers["etag"]}).status_code == 304
    assert get(f"{server.url}/static/js/absent.js").status_code == 404
    assert get(f"{server.url}/static/..%2Froutes.py").status_code == 404


def test_logging_in_and_out_by_keyboard(page, server, expected_errors):
    expected_errors.append("401")
    add_user(server, "operator")
    page.goto(f"{server.url}/#/people")
    expect(page.get_by_label("User name")).to_be_focused()
    page.keyboard.type("operator")
    page.keyboard.press("Tab")
    page.keyboard.type("not the password\n")
    expect(page.get_by_role("alert")).to_contain_text("password")

    page.keyboard.press("Control+A")
    page.keyboard.type(f"{PASSWORD}\n")
    expect(page.get_by_role("heading", name="People")).to_be_visible()
    page.get_by_role("button", name="Log out").press("Enter")
    expect(page.get_by_role("button", name="Log in")).to_be_visible()


@pytest.mark.parametrize(
    ("role", "offered", "tabs"),
    [
        ("auditor", [], ["Audit log", "Legal holds", "Erasures", "System"]),
        ("operator", ["Enroll live", "Edit"], ["Legal holds", "Erasures", "System"]),
    ],
)
def test_a_role_is_shown_only_what_it_may_do(page, server, role, offered, tabs):
    person_id = enroll(server, f"Seen by an {role}", 1, headings=())
    log_in(page, server, role)
    page.goto(f"{server.url}/#/people/{person_id}")
    expect(page.get_by_role("heading", name="Details")).to_be_visible()
    actions = ["Enroll live", "Edit", "Erase person", "Export everything"]
    assert [action for action in actions if page.get_by_text(action, exact=True).count()] == offered

    page.get_by_role("link", name="Privacy").click()
    expect(page.locator(".tabs a")).to_have_text(tabs)
    for tab in tabs:  # a refusal would show as a console error
        page.get_by_role("link", name=tab).click()
        expect(page.locator(".tabs [aria-current]")).to_have_text(tab)
    page.goto(f"{server.url}/#/admin/users")
    expect(page.get_by_role("heading", name="Not allowed")).to_be_visible()


@pytest.mark.slow
def test_a_token_is_shown_once_and_can_be_revoked(page, server):
    log_in(page, server, "admin")
    page.goto(f"{server.url}/#/admin/tokens")
    page.get_by_role("button", name="Create token").click()
    page.get_by_label("Name").fill("reports")
    page.get_by_label("Role").select_option("auditor")
    page.get_by_role("button", name="Create", exact=True).click()
    token = page.locator(".secret").inner_text()
    client = server.new_client(headers={"Authorization": f"Bearer {token}"})
    assert client.get("/audit").status_code == 200

    page.get_by_role("button", name="Done").click()
    assert token not in page.content()
    row = page.get_by_role("row", name=re.compile("^reports"))
    row.get_by_role("button", name="Revoke").click()
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(row).to_contain_text("Revoked")
    assert client.get("/audit").status_code == 401
