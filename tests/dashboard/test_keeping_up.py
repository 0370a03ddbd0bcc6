"""Screens that stay open while the site changes under them."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import log_in
from tests.support.enrolling import add_person, enroll_walk
from tests.support.passes import Door, items


@pytest.fixture(scope="module")
def door(server):
    return Door(server, "Gate")


def test_the_queue_keeps_to_one_person_until_the_operator_moves_on(page, server, door):
    first, _ = (add_person(server.api, name) for name in ("Ada", "Bo"))
    log_in(page, server)
    page.goto(f"{server.url}/#/people/queue")
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_have_text("Enroll Ada")
    for heading_walked in (90, 0, 180, -90, 30, 130):
        enroll_walk(server.api, first, 1, heading=heading_walked, seconds=6)
    assert [person["name"] for person in items(server.api, "/people/queue")] == ["Bo"]
    page.reload()
    expect(heading).to_have_text("Enroll Ada")
    page.get_by_role("link", name="Skip").click()
    expect(heading).to_have_text("Enroll Bo")
    page.get_by_role("link", name="Skip").click()
    expect(page.get_by_text("Nobody is waiting")).to_be_visible()


def test_a_listed_pass_gets_its_outcome_and_new_ones_are_counted(page, server, door):
    person, start = add_person(server.api, "Cy"), time.time()
    door.sees(at=start, decision="insufficient", final=False)
    log_in(page, server)
    page.goto(f"{server.url}/#/sightings")
    expect(page.locator("tbody tr").first).to_contain_text("Measuring")
    door.sees(person, at=start)
    door.sees(at=start + 5)
    expect(page.get_by_text("1 new pass")).to_be_visible()
    expect(page.locator("tbody tr").first).to_contain_text("Cy")


def test_the_feed_follows_a_renaming_and_an_erasure_which_replay_shows_too(page, server, door):
    person = add_person(server.api, "Di Maiden")
    door.sees(person, age=30)
    log_in(page, server)
    feed = page.locator(".feed")
    expect(feed).to_contain_text("Di Maiden")
    server.api.patch(f"/people/{person}", json={"name": "Di Married"}).raise_for_status()
    expect(feed).to_contain_text("Di Married")
    server.api.delete(f"/people/{person}").raise_for_status()
    expect(feed).to_contain_text("Erased person")
    expect(feed).not_to_contain_text("Di M")
    (erased,) = [each for each in items(server.api, "/sightings") if each["erased"]]
    page.goto(f"{server.url}/#/replay/play?session_id={erased['session_id']}")
    expect(page.get_by_role("button", name="Erased person")).to_be_visible()
    expect(page.locator(".stretch", has_text="Erased person")).to_be_visible()


def test_the_audit_log_is_shown_with_names_and_times(page, server, door):
    person = add_person(server.api, "Ed")
    items(server.api, "/sightings", person_id=person, sensor=door.id, since="2026-03-08T01:30-05:00")
    log_in(page, server, "auditor")
    page.goto(f"{server.url}/#/admin/audit?subject_id={person}")
    search = page.get_by_role("row", name="sighting.search")
    expect(search).to_contain_text("Sensor: Gate · Since: 8 Mar 2026, 01:30:00")
    expect(search.get_by_role("link")).to_have_text("Ed")
