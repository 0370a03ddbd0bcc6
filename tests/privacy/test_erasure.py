import io
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from PIL import Image
from sqlalchemy import select

from gaitid_sensors.frames import frames_of
from gaitid_service.access.principals import COMMAND_LINE
from gaitid_service.gallery.tables import StoredModel
from gaitid_service.people.tables import Person
from gaitid_service.privacy import erasure, ledger
from gaitid_service.sessions.tables import Chunk
from tests.support.enrolling import add_person, enroll_walker, identify_walker, upload, walk_of
from tests.support.passes import Door, bytes_in, count_rows, items, review, sighting, tables_holding, unzipped
from tests.support.server import free_port, next_event, running_server, server_process, wait_until
from tests.support.streaming import raw_sensor, sightings, stored_rows, stream, together, walking

NAME = "Zoë Quillfeather"
# These show that an id was erased, and say nothing of where anybody was.
PROOF = {"audit_entries", "erasures", "ledger_entries", "person_changes", "merged_people", "events"}


def erase(server, person):
    return server.api.delete(f"/people/{person}").raise_for_status().json()


def events_about(server, person):
    with server.websocket("/events?after=0") as events:
        seen = [next_event(events)]
        while seen[-1].get("person_id") != person or seen[-1]["type"] != "erasure":
            seen.append(next_event(events))
    return [event["type"] for event in seen if person in json.dumps(event)]


def add_photo(server, person):
    Image.new("RGB", (8, 8)).save(photo := io.BytesIO(), "PNG")
    server.api.put(f"/people/{person}/photo", files={"file": photo.getvalue()}).raise_for_status()


def test_erasure_reaches_everything_and_spares_others(server, door):
    person, other = enroll_walker(server.api, 1, NAME), enroll_walker(server.api, 2)
    add_photo(server, person)
    old_model = server.api.post("/model/fit").json()["version"]
    rule = {"name": f"Watch {NAME.upper()}", "kind": "tagged", "person_ids": [person]}
    server.api.post("/alert-rules", json=rule).raise_for_status()
    companion = walking(2, track_id="2", centre=(1, 3), seconds=4)
    shared = stream(server, "shared", together(walking(1, seconds=4), companion), age=600)
    theirs, others = sorted(shared, key=lambda each: each["track_id"])
    assert (theirs["person_id"], others["person_id"]) == (person, other)
    review(server, others["id"], "confirmed", note=f"Came in with {NAME}.")
    misnamed, missed = door.sees(person, also=[other], age=50), door.sees(also=[other], age=40)
    review(server, misnamed, "reassigned", person_id=other)
    review(server, missed, "reassigned", person_id=person)
    server.api.post("/replay/imports", files=upload(walk_of(1, seed=9, seconds=4))).raise_for_status()

    receipt = erase(server, person)

    assert receipt["complete"]
    counts = {"photos": 1, "enrollments": 3, "sightings": 2, "recordings": 2, "models": 1, "imports": 1}
    assert receipt["removed"].items() >= counts.items()
    assert items(server.api, "/erasures") == [receipt]
    assert server.api.get(f"/people/{person}").status_code == 404
    assert tables_holding(server.site, person) <= PROOF
    assert events_about(server, person) == ["erasure"]
    for key in (theirs["id"], missed):
        blank = {
            "erased": True,
            "recorded": False,
            "person_id": None,
            "candidates": [],
            "cycles": [],
            "reviews": [],
        }
        assert sighting(server, key).items() >= blank.items()
    assert [track_id for _, track_id, _ in stored_rows(server, "shared")] == ["2"] * len(companion)
    assert (
        sighting(server, misnamed).items()
        >= {"person_id": None, "identity_id": other, "recorded": True}.items()
    )
    spared = sighting(server, others["id"])
    assert [each["person_id"] for each in spared["candidates"]] == [other]
    assert spared["reviews"][0]["note"] == "Came in with [erased]."
    assert items(server.api, "/alert-rules")[0]["name"] == "Watch [erased]"
    model = server.api.get("/model").json()
    assert (model["people"], model["up_to_date"]) == (1, True)
    assert count_rows(server, StoredModel, StoredModel.version <= old_model) == 0
    assert [each["person_id"] for each in identify_walker(server.api, 1)["candidates"]] == [other]
    assert server.api.get("/audit/verify").json()["intact"]


def test_what_a_hold_kept_is_stated_and_goes_when_the_last_hold_does(server, door):
    person, start = add_person(server.api, NAME), time.time() - 500
    held, free = door.sees(person, at=start), door.sees(person, at=start + 300)
    holds = [door.hold(start - 5, start + 5, f"Claim by {NAME}") for _ in range(2)]
    receipt = erase(server, person)
    assert not receipt["complete"]
    assert {each["hold_id"]: each["sightings"] for each in receipt["kept"]} == dict.fromkeys(holds, 1)
    assert sighting(server, free)["erased"]
    assert items(server.api, "/holds")[0]["reason"] == "Claim by [erased]"
    server.api.delete(f"/holds/{holds[0]}").raise_for_status()
    assert (
        sighting(server, held).items() >= {"person_id": person, "person_name": None, "recorded": True}.items()
    )
    server.api.delete(f"/holds/{holds[1]}").raise_for_status()
    (receipt,) = items(server.api, "/erasures")
    assert (receipt["complete"], receipt["kept"], receipt["removed"]["sightings"]) == (True, [], 2)
    assert count_rows(server, Chunk) == 0
    assert tables_holding(server.site, person) <= PROOF


def test_a_pass_still_open_stores_nothing_more(server):
    person = enroll_walker(server.api, 1)
    frames = list(frames_of(walking(1, seconds=6)))
    with raw_sensor(server, "open") as sensor:
        sensor.begin()
        sensor.send(frames[:130])
        wait_until(lambda: items(server.api, "/sightings", person_id=person))
        erase(server, person)
        sensor.send(frames[130:], 130)
        sensor.end()
    (seen,) = sightings(server, "open")
    assert (seen["final"], seen["erased"], seen["candidates"], seen["cycles"]) == (True, True, [], [])
    assert stored_rows(server, "open") == []
    assert events_about(server, person) == ["erasure"]


def test_merged_duplicates_and_undelivered_messages_go_too(tmp_path):
    down = {"url": f"http://127.0.0.1:{free_port()}/", "secret": "A" * 32}
    with running_server(tmp_path, webhooks={"down": down}) as server:
        person, duplicate = add_person(server.api), add_person(server.api)
        key = Door(server).sees(duplicate)
        server.api.post(f"/people/{person}/merge", json={"duplicate_id": duplicate}).raise_for_status()
        assert "deliveries" in tables_holding(server.site, key)
        erase(server, person)
        assert tables_holding(server.site, key) == {"sightings"}
        assert "events" not in tables_holding(server.site, duplicate)
        assert {entry.id for entry in ledger.read(tmp_path / ledger.LEDGER_NAME)} == {person, duplicate}


def test_a_bundle_cannot_bring_back_an_erased_person_under_a_former_id(server, door):
    person, duplicate = add_person(server.api), add_person(server.api)
    session_id = sighting(server, door.sees(duplicate))["session_id"]
    bundle = server.api.get("/replay/export", params={"session_id": session_id}).content
    server.api.post(f"/people/{person}/merge", json={"duplicate_id": duplicate}).raise_for_status()
    erase(server, person)
    reply = server.api.post("/replay/imports", files={"file": bundle})
    assert (reply.status_code, "erased" in reply.json()["detail"]) == (409, True)


def test_an_erasure_that_was_cut_short_is_finished(server, door, monkeypatch):
    person = add_person(server.api)
    key = door.sees(person)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(erasure, "events_mentioning", Mock(side_effect=KeyboardInterrupt))
        erasure.erase(server.site, COMMAND_LINE, person)
    assert not items(server.api, "/erasures")[0]["complete"]
    erasure.finish_unfinished(server.site)
    assert items(server.api, "/erasures")[0]["complete"]
    assert sighting(server, key)["erased"]
    assert events_about(server, person) == ["erasure"]


def test_a_receipt_is_not_complete_while_a_reader_pins_the_log(server, monkeypatch):
    if not server.site.db.is_sqlite:
        pytest.skip("only SQLite's log is emptied")
    monkeypatch.setattr(erasure, "_LOG_ATTEMPTS", 2)
    person = add_person(server.api)
    with server.site.db.read() as reader:
        reader.scalars(select(Person.id)).all()
        assert not erase(server, person)["complete"]
    erasure.finish_unfinished(server.site)
    assert items(server.api, "/erasures")[0]["complete"]


@pytest.mark.slow
def test_under_load_neither_the_name_nor_its_ciphertext_is_left_in_any_file(tmp_path):
    with server_process(tmp_path) as server, ThreadPoolExecutor(3) as pool:
        person, done = enroll_walker(server.api, 1, NAME), threading.Event()
        with server.site.db.read() as session:
            traces = [NAME.encode(), b"Quillfeather", session.get(Person, person).details]

        def keep_busy(name):
            while not done.is_set():
                stream(server, name, together(*(walking(1, 5 * n, str(n), n) for n in range(5))), age=600)

        busy = [pool.submit(keep_busy, f"door {n}") for n in range(3)]
        try:
            wait_until(lambda: items(server.api, "/sightings", person_id=person), timeout=120)
            erase(server, person)
            wait_until(lambda: items(server.api, "/erasures")[0]["complete"], timeout=120)
            contents = bytes_in(tmp_path)
        finally:
            done.set()
        for each in busy:
            each.result()
        assert contents
        assert not any(trace in contents for trace in traces)
        assert tables_holding(server.site, person) <= PROOF
        assert events_about(server, person) == ["erasure"]


def test_a_persons_export_has_all_of_theirs_and_nothing_of_others(server, door):
    person, other = enroll_walker(server.api, 1, NAME), add_person(server.api, "Bystander")
    add_photo(server, person)
    door.rule("tagged", person_ids=[person], group_seconds=0)
    named, missed = door.sees(person, also=[other], age=90), door.sees(other, age=80)
    elsewhere = door.sees(other, also=[person], age=70)
    door.sees(person, at=(start := time.time() - 20), final=False)
    stranger = door.sees(at=start)
    review(server, missed, "reassigned", person_id=person, note="By badge")
    files = unzipped(server.api.get(f"/people/{person}/export"))

    def lines(name, field):
        return [json.loads(line)[field] for line in files[f"{name}.jsonl"].splitlines()]

    assert json.loads(files["person.json"])["name"] == NAME
    assert files["photo.jpg"].startswith(b"\xff\xd8")
    assert lines("sightings", "id") == [named, missed]
    assert (lines("reviews", "note"), lines("alerts", "sighting_id")) == (["By badge"], [named])
    assert lines("mentions", "sighting_id") == [elsewhere, stranger]
    assert lines("mentions", "named") == [False, True]
    assert "person.export" in lines("audit", "action")
    assert {name for name in files if name.startswith("recordings/")} == {
        f"recordings/{key}.csv" for key in (named, missed)
    }
    for enrollment in lines("enrollments", "id"):
        again = server.api.post(
            f"/people/{person}/enrollments", files={"file": files[f"enrollments/{enrollment}.csv"]}
        )
        assert again.json()["id"] == enrollment
    assert any(name.startswith("templates/") for name in files)
    assert not any(trace in content for content in files.values() for trace in (other.encode(), b"Bystander"))
