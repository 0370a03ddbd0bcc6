"""Looking back: corrections, replay, exports and erasure."""

import re
import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from gaitid_core.skeletons import Skeletons
from tests.support.browser import log_in
from tests.support.doorway import enroll, record
from tests.support.enrolling import upload, walk_of

MARKUP = '<img src=x onerror="document.title=1">'
NAMES = [MARKUP, "=1+1", "Zoë 李"]
SENSOR = "<b>Hall"


@pytest.fixture(scope="module")
def sightings(server):
    """A pass by each of NAMES, 12 s apart."""
    for person, name in enumerate(NAMES):
        enroll(server, name, person, tags=["<i>staff"])
    walks = [walk_of(person, start=12 * person, track_id=str(person)) for person in range(len(NAMES))]
    seen = record(server, SENSOR, *walks)
    assert [sighting["person_name"] for sighting in seen] == NAMES
    return seen


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path()


def upload_walk(page, skeletons):
    page.get_by_role("button", name="Upload a walk").click()
    name, content = upload(skeletons)["file"]
    page.get_by_label("Recording").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Enroll", exact=True).click()


def picture(page):
    return page.locator(".stage canvas").last.evaluate("canvas => canvas.toDataURL()")


def test_names_stay_text_on_every_screen_and_in_exports(page, server, sightings):
    first = sightings[0]
    log_in(page, server)
    for screen in [
        "live",
        "people",
        f"people/{first['person_id']}",
        f"people/{first['person_id']}/enroll",
        f"sightings/{first['id']}",
        f"replay/play?session_id={first['session_id']}",
        "sightings",
    ]:
        page.goto(f"{server.url}/#/{screen}")
        expect(page.locator("main:not([aria-busy])")).to_contain_text(MARKUP)
        assert page.locator("main :is(img, b, i)").count() == 0
    for name in NAMES:
        expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()
    exported = downloaded(page, "Export CSV").read_text(encoding="utf-8-sig")
    assert "Zoë 李" in exported
    assert "'=1+1" in exported
    assert not re.search(r'(^|,)"?=', exported, re.MULTILINE)


def test_replay_shows_the_decisions_as_they_were_made(page, server, sightings):
    log_in(page, server, "auditor")
    page.get_by_role("link", name="Sightings").click()
    page.get_by_role("row", name="Zoë 李").get_by_role("link", name="Replay").click()
    tile = page.get_by_role("region", name=SENSOR)
    page.get_by_role("button", name="Pause").click()

    slider = page.get_by_role("slider", name="Position")
    for offset, shown in [(26.9, "Zoë 李"), (0.1, "Measuring"), (8, "Nobody in view"), (14.8, "=1+1")]:
        slider.fill(str(offset))
        expect(tile.locator("footer")).to_contain_text(shown)
    site_time = datetime.fromtimestamp(sightings[0]["start"] + 14.8, ZoneInfo("America/New_York"))
    expect(page.locator(".transport time")).to_contain_text(f"{site_time:%H:%M}")

    before = picture(page)
    page.keyboard.press(",")
    page.wait_for_function("() => new Promise(requestAnimationFrame)")
    assert float(slider.input_value()) == pytest.approx(14.8 - 1 / 30, abs=1e-3)
    assert picture(page) != before
    box = slider.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.75, box["y"] + box["height"] / 2)
    expect(tile.locator("footer")).to_contain_text("Nobody in view")
    assert page.locator(".lane .cycle").count() == sum(len(each["cycles"]) for each in sightings)

    page.get_by_role("button", name="Rescore").click()
    expect(page.get_by_role("dialog")).to_contain_text("3 passes")


@pytest.mark.slow
def test_an_exported_bundle_replays_after_import(page, server, sightings):
    log_in(page, server)
    page.goto(f"{server.url}/#/replay/play?session_id={sightings[0]['session_id']}")
    bundle = downloaded(page, "Export bundle")
    page.get_by_role("link", name="Recordings").click()
    page.get_by_role("button", name="Import").click()
    page.get_by_label("File").set_input_files(bundle)
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    page.get_by_role("slider", name="Position").fill("26.9")
    expect(page.locator(".tile footer")).to_contain_text("Zoë 李")


def test_a_correction_keeps_the_original_decision(page, server, sightings):
    [seen] = record(server, "Lobby", walk_of(1, seed=7), age=7200)
    log_in(page, server)
    page.goto(f"{server.url}/#/sightings/{seen['id']}")
    expect(page.get_by_role("columnheader", name="Agrees most")).to_be_visible()
    page.get_by_role("button", name="Reassign").click()
    page.keyboard.type("Zo")
    expect(page.get_by_role("option", name="Zoë 李")).to_be_visible()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Zoë 李")
    expect(page.locator(".card", has_text="Decision as made")).to_contain_text("=1+1")
    stored = server.api.get(f"/sightings/{seen['id']}").json()
    assert (stored["person_name"], stored["identity_name"]) == ("=1+1", "Zoë 李")
    assert stored["enrollment_id"] is None
    page.get_by_role("button", name="Not this person").click()
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Name rejected")


def test_somebody_elses_walk_is_pointed_out_and_taken_back(page, server, sightings):
    path = f"/people/{sightings[1]['person_id']}"
    before = server.api.get(path).json()["enrollments"]
    log_in(page, server)
    page.goto(f"{server.url}/#{path}")
    upload_walk(page, walk_of(2, seed=11))
    dialog = page.get_by_role("dialog", name="Walk enrolled")
    expect(dialog).to_contain_text("It resembles Zoë 李")
    dialog.get_by_role("button", name="Remove this walk").click()
    expect(dialog).to_have_count(0)
    assert server.api.get(path).json()["enrollments"] == before


@pytest.mark.slow
def test_a_hold_is_typed_in_the_sites_time_across_a_clock_change(page, server, sightings):
    log_in(page, server, "auditor")
    page.goto(f"{server.url}/#/admin/holds")
    page.get_by_role("button", name="Place a hold").click()
    page.get_by_label("From").fill("2026-03-08T01:30")
    page.get_by_label("Until").fill("2026-03-08T03:30")
    page.get_by_label("Reason").fill("Case 14")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Case 14")).to_contain_text("03:30:00")
    [hold] = server.api.get("/holds").json()["items"]
    assert hold["start"] == datetime.fromisoformat("2026-03-08T01:30-05:00").timestamp()
    assert hold["end"] - hold["start"] == 3600


@pytest.mark.slow
def test_a_person_from_roster_to_erasure(page, server, expected_errors):
    expected_errors.append("422")
    log_in(page, server, "admin")
    page.get_by_role("link", name="People").click()
    page.get_by_role("button", name="Import roster").click()
    roster = {"name": "staff.csv", "mimeType": "text/csv", "buffer": b"Name;External id\nGrace Hopper;E7\n"}
    page.get_by_label("CSV file").set_input_files(roster)
    page.get_by_label("Lawful basis").select_option("contract")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("button", name="Done").click()
    page.get_by_role("link", name="1 Not enrolled").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name="Grace Hopper").click()

    two = [walk_of(20, track_id="a", centre=(-0.6, 3)), walk_of(21, track_id="b", centre=(0.6, 3))]
    upload_walk(page, Skeletons.concatenate(two))
    expect(page.get_by_role("option", name="Track b")).to_contain_text("starting on the left")
    page.get_by_label("Which walker?").select_option("b")
    page.get_by_role("button", name="Enroll", exact=True).click()
    expect(page.get_by_role("dialog", name="Walk enrolled")).to_contain_text("Toward the sensor")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("button", name="Remove this walk")).to_be_visible()

    assert zipfile.is_zipfile(downloaded(page, "Export everything"))
    page.get_by_role("button", name="Erase person").click()
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Erase", exact=True).click()
    expect(page.get_by_role("dialog", name="Erasure receipt")).to_be_visible()
    expect(page.get_by_role("heading", name="People")).to_be_attached()
    expect(page.locator("body")).not_to_contain_text("Grace Hopper")
    assert server.api.get("/people", params={"q": "Grace"}).json()["items"] == []
