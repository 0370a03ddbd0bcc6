"""The occasional chores: photos, duplicates, top-ups, users and sensors' names."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, log_in
from tests.support.doorway import enroll, record
from tests.support.enrolling import add_person, walk_of

pytestmark = pytest.mark.slow


def submit(page, label):
    dialog = page.get_by_role("dialog").last
    dialog.get_by_role("button", name=label, exact=True).click()


def pick(page, label, name):
    page.get_by_role("combobox", name=label).fill(name)
    page.get_by_role("option", name=name).click()


def test_a_person_gets_a_photo_and_a_duplicates_walks(page, server):
    kept = add_person(server.api, "Ada King")
    enroll(server, "Ada Byron", 1, headings=(90,))
    log_in(page, server)
    page.goto(f"{server.url}/#/people/{kept}")
    Image.new("RGB", (60, 80), "teal").save(picture := io.BytesIO(), "PNG")
    page.get_by_role("button", name="Add photo").click()
    photo = {"name": "ada.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.get_by_label("Picture").set_input_files(photo)
    submit(page, "Save")
    expect(page.locator("img.avatar")).to_have_js_property("naturalWidth", 60)

    page.get_by_role("button", name="Merge a duplicate").click()
    pick(page, "Duplicate", "Ada Byron")
    submit(page, "Merge")
    page.get_by_role("button", name="Remove this walk").click()
    submit(page, "Remove")
    expect(page.get_by_text("Not enrolled")).to_be_visible()
    assert server.api.get("/people", params={"q": "Ada"}).json()["total"] == 1


def test_a_stranger_is_enrolled_from_a_sighting_and_topped_up_from_another(page, server):
    first, second = record(server, "Hall", walk_of(5), walk_of(5, seed=1, start=10, track_id="2"))
    log_in(page, server)
    page.goto(f"{server.url}/#/sightings/{first['id']}")
    page.get_by_role("button", name="Enroll").click()
    page.get_by_role("button", name="Add a new person").click()
    page.get_by_role("dialog", name="Add a person").get_by_label("Name").fill("Cy Young")
    page.get_by_label("Lawful basis").select_option("consent")
    submit(page, "Add")
    expect(page.get_by_role("combobox", name="Person")).to_have_value("Cy Young")
    submit(page, "Enroll")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Cy Young")

    page.goto(f"{server.url}/#/sightings/{second['id']}")
    page.get_by_role("button", name="Assign").click()
    pick(page, "Who was it?", "Cy Young")
    submit(page, "Save")
    expect(page.get_by_text("Review saved")).to_be_visible()
    page.get_by_role("link", name="People").click()
    page.get_by_role("row", name="Cy Young").get_by_role("button", name="Top up").click()
    expect(page.get_by_text("Added 1 confirmed walk")).to_be_visible()
    assert server.api.get("/people", params={"q": "Cy"}).json()["items"][0]["enrollments"] == 2


def test_an_admin_adds_a_user_renames_a_sensor_and_finds_both_in_the_log(page, server):
    [seen] = record(server, "Old name", walk_of(6))
    log_in(page, server, "admin")
    page.get_by_role("link", name="Admin").click()
    page.get_by_role("button", name="Add user").click()
    page.get_by_label("User name").fill("nightshift")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    submit(page, "Add")
    expect(page.get_by_role("row", name="nightshift")).to_contain_text("Operator")

    page.goto(f"{server.url}/#/sensors/{seen['sensor_id']}")
    expect(page.get_by_role("main")).to_contain_text(re.compile(r"Frames queued\s*–"))  # it is offline
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Name", exact=True).fill("New name")
    submit(page, "Rename")
    expect(page.get_by_role("heading", level=1)).to_have_text("New name")
    page.get_by_role("main").get_by_role("link", name="Sightings").click()
    expect(page.locator(f"tr:has(a[href$='{seen['id']}'])")).to_contain_text("New name")

    page.goto(f"{server.url}/#/admin/audit")
    expect(page.get_by_role("row", name="sensor.rename")).to_contain_text("New name")
    expect(page.get_by_role("row", name="user.create").first).to_contain_text("admin")
    page.get_by_role("button", name="Verify the chain").click()
    expect(page.get_by_role("dialog")).to_contain_text("is intact")
