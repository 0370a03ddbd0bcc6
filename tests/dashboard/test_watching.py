"""The desk at work, with a simulated sensor streaming in real time."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, add_user, log_in
from tests.support.doorway import enroll, live_doorway, record
from tests.support.enrolling import walk_of
from tests.support.server import wait_until

ADA, BYSTANDER, COLLEAGUE, STRANGER = 2, 5, 4, 7  # the stranger is a head taller than the others


@contextmanager
def expecting_caption(page, text):
    """A caption is up for only a moment, which polling could miss on a busy machine."""
    watch = """text => new MutationObserver(() => {
        const captions = [...document.querySelectorAll(".tile footer")];
        window.captioned ||= captions.some((caption) => caption.textContent.includes(text));
    }).observe(document.body, { childList: true, subtree: true })"""
    page.evaluate(watch, text)
    yield
    page.wait_for_function("() => window.captioned")


def sensor_ids(server):
    return {sensor["name"]: sensor["id"] for sensor in server.api.get("/sensors").json()["items"]}


@pytest.fixture(scope="module")
def door(server):
    enroll(server, "Colleague", COLLEAGUE)
    enroll(server, "Bystander", BYSTANDER)  # someone enrolled alone is seldom named before their pass ends
    with live_doorway(server, "Door") as doorway:
        wait_until(lambda: sensor_ids(server))
        yield doorway


def test_someone_enrolled_live_is_then_named(page, server, door):
    log_in(page, server)
    page.get_by_role("link", name="People").click()
    page.get_by_role("button", name="Add person").click()
    page.get_by_label("Name").fill("Ada Byron")
    page.get_by_label("Lawful basis").select_option("consent")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("link", name="Enroll live").click()
    expect(page.get_by_text("Walk toward the sensor")).to_be_visible()

    door.walk(ADA)
    page.get_by_role("button", name=re.compile("^Walker A")).click()
    expect(page.get_by_role("img", name="Directions walked: Toward the sensor")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("^Walker A"))).not_to_contain_text("in view")
    expect(page.get_by_text("Save this walk", exact=True)).to_be_visible()
    page.get_by_role("button", name="Save walker A").click()
    page.get_by_role("button", name="Go to the check").click()
    door.walk(ADA)
    page.get_by_role("button", name=re.compile("^Walker B")).click()
    expect(page.get_by_text("Check passed")).to_be_visible()

    page.get_by_role("link", name="Live", exact=True).click()
    tile = page.get_by_role("region", name="Door")
    expect(tile).to_contain_text("Simulated")
    expect(tile).to_contain_text("Nobody in view")
    with expecting_caption(page, "Ada Byron"):
        door.walk(ADA)
    expect(page.locator(".feed li").first).to_contain_text(re.compile(r"Ada Byron.*Door · \d\d%"))


def test_a_stranger_raises_an_alert_that_is_acknowledged(page, server, door):
    page.add_init_script("OscillatorNode.prototype.stop = () => { window.chimed = true; }")
    log_in(page, server)
    page.goto(f"{server.url}/#/alerts/rules")
    page.get_by_role("button", name="New rule").click()
    page.get_by_label("Name", exact=True).fill("Strangers")
    page.get_by_label("Door").check()
    page.get_by_role("button", name="Preview last week").click()
    expect(page.get_by_role("dialog")).to_contain_text("would have raised")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Strangers")).to_be_visible()

    page.get_by_role("link", name="Live", exact=True).click()
    door.walk(STRANGER)
    banner = page.get_by_role("alert").filter(has_text="Unknown person")
    page.wait_for_function("() => window.chimed")
    banner.get_by_role("button", name="Acknowledge").click()
    page.get_by_label("Note").fill("A courier")
    page.keyboard.press("Enter")
    expect(banner).to_have_count(0)
    [alert] = server.api.get("/alerts").json()["items"]
    assert (alert["acknowledged_by"], alert["note"]) == ("operator", "A courier")

    # The stranger has candidates, but none of them may pass for a match.
    assert server.api.get(f"/sightings/{alert['sighting_id']}").json()["candidates"]
    expect(page.locator(".feed li strong").first).to_have_text("Unknown")
    page.locator(".feed li a").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Unknown")
    expect(page.get_by_text("Nobody was matched")).to_be_visible()


def test_a_lost_link_is_plain_and_what_was_missed_is_caught_up(page, server, door):
    links, cut = [], False

    def relay(route):
        if not cut:
            links.append((route, route.connect_to_server()))
        else:
            route.close()

    page.route_web_socket(re.compile("/api/v1/"), relay)
    record(server, "Side door", walk_of(COLLEAGUE), age=3600)
    log_in(page, server)
    tile = page.get_by_role("region", name="Door", exact=True)
    expect(tile).to_contain_text("Nobody in view")
    expect(page.get_by_role("region", name="Side door")).to_contain_text("Sensor offline")

    cut = True
    for browser_side, server_side in links:
        server_side.close()
        browser_side.close()
    expect(page.get_by_role("alert").filter(has_text="Connection lost")).to_be_visible()
    expect(tile).to_contain_text("Connection lost")
    expect(tile).not_to_contain_text("Nobody in view")
    [missed] = record(server, "Side door", walk_of(COLLEAGUE, seed=1))
    entry = page.locator(f".feed a[href$='{missed['id']}']")
    expect(entry).to_have_count(0)

    cut = False
    expect(entry).to_contain_text("Colleague")
    expect(tile).to_contain_text("Nobody in view")
    expect(page.get_by_text("Connection lost.")).to_have_count(0)


def test_frames_come_only_for_the_sensors_on_screen(page, server, door):
    received = []

    def listen(socket):
        if socket.url.endswith("/live"):
            received.append(messages := [])
            socket.on("framereceived", messages.append)

    def senders():
        return {frame["sensor_id"] for text in received[-1] for frame in json.loads(text).get("frames", ())}

    page.on("websocket", listen)
    with live_doorway(server, "Yard") as yard:
        ids = wait_until(lambda: (known := sensor_ids(server)).get("Yard") and known)
        log_in(page, server)
        for name in ("Door", "Yard"):
            expect(page.get_by_role("region", name=name, exact=True)).to_contain_text("Nobody in view")
        assert senders() >= {ids["Door"], ids["Yard"]}
        page.get_by_role("link", name="Yard", exact=True).click()
        expect(page.locator(".tile")).to_have_count(1)
        door.walk(COLLEAGUE, seconds=2)
        with expecting_caption(page, "Colleague"):
            yard.walk(COLLEAGUE)
        assert senders() == {ids["Yard"]}


def test_a_full_disk_and_blocked_sound_are_announced(page, server, expected_errors, monkeypatch):
    expected_errors.append("503")
    monkeypatch.setitem(server.site.health_checks, "disk", lambda: "the data folder's disk is full")
    add_user(server, "operator")
    page.request.post(f"{server.url}/api/v1/auth/login", data={"name": "operator", "password": PASSWORD})
    # Looking into a page counts as using it, so the page gets to ask for sound first.
    with page.expect_response("**/readyz"):
        page.goto(f"{server.url}/#/replay")
    expect(page.get_by_role("alert").filter(has_text="disk is full")).to_be_visible()
    page.get_by_role("button", name="Turn sound on").click()
    expect(page.get_by_text("blocking alert sounds")).to_have_count(0)
