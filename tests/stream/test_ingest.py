import threading
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from sqlalchemy import event, select, update
from websockets.exceptions import ConnectionClosed

from gaitid_sensors import wire
from gaitid_sensors.frames import Frame, frames_of
from gaitid_service.ingest.tidying import end_unattended_passes
from gaitid_service.ingest.worker import IngestWorker
from gaitid_service.sessions.tables import Epoch
from gaitid_service.sightings.tables import SightingCandidate, SightingDecision
from tests.support.enrolling import enroll_walker
from tests.support.recordings import csv_bytes
from tests.support.server import next_event, wait_until
from tests.support.streaming import (
    nobody,
    outcome,
    raw_sensor,
    rows_of,
    sensor_named,
    sightings,
    stored_rows,
    stream,
    together,
    walking,
)

SCENE = together(walking(1, 0, "a"), walking(2, 1, "b"), walking(9, 3.5, "c"), walking(3, 6, "a"))
FRAMES = list(frames_of(SCENE))


@pytest.fixture(scope="module")
def undisturbed(server):
    return outcome(stream(server, "undisturbed", SCENE))


def test_one_pass_makes_one_sighting_whose_events_firm_up(server, name):
    with server.websocket("/events") as events:
        next_event(events, type="heartbeat")
        (sighting,) = stream(server, name, walking(1))
        told = [next_event(events, type="identity", sensor=name)]
        while not told[-1]["final"]:
            told.append(next_event(events, type="identity", sensor=name))
    assert {each["sighting_id"] for each in told} == {sighting["id"]}
    assert (told[0]["decision"], told[-1]["decision"]) == ("insufficient", "match")
    assert outcome(told[-1:]) == outcome([sighting])
    assert (sighting["person_id"], sighting["final"]) == (server.people[1], True)
    with server.site.db.read() as session:
        query = select(SightingDecision).where(SightingDecision.sighting_id == sighting["id"])
        history = session.scalars(query.order_by(SightingDecision.id)).all()
    assert [(each.time, each.decision) for each in history] == [(e["end"], e["decision"]) for e in told]


def test_a_stream_an_upload_and_a_rescoring_agree_exactly(server, undisturbed):
    live = sightings(server, "undisturbed")
    uploaded = server.api.post("/identify", files={"file": csv_bytes(SCENE)}).json()["tracks"]
    rescored = server.api.post(f"/sessions/{live[0]['session_id']}/rescore").json()["tracks"]
    assert len(live) == 4
    assert outcome(uploaded) == outcome(rescored) == undisturbed
    assert [(t["sighting_id"], t["start"], t["end"]) for t in rescored] == [
        (s["id"], s["start"], s["end"]) for s in live
    ]
    assert sightings(server, "undisturbed") == live
    assert stored_rows(server, "undisturbed") == rows_of(SCENE)


@pytest.mark.parametrize("cut", [1, 50, 100, 125, 170, 200])
def test_resuming_anywhere_with_repeats_changes_nothing(server, name, undisturbed, cut):
    with raw_sensor(server, name) as first:
        first.begin()
        first.send(FRAMES[:cut])
    wait_until(lambda: sensor_named(server, name)["frames"] == cut)
    with raw_sensor(server, name) as second:
        assert second.begin(first.epoch, clock=999)["next"] == cut
        second.send(FRAMES)
        assert second.end()["next"] == len(FRAMES)
    assert outcome(sightings(server, name)) == undisturbed
    assert stored_rows(server, name) == rows_of(SCENE)


def test_a_superseded_connection_cannot_write(server, name, undisturbed):
    with raw_sensor(server, name) as old, raw_sensor(server, name) as new:
        old.begin()
        new.begin(old.epoch)
        old.send(list(frames_of(walking(2, 0, "z")))[:1])
        refusal = old.reply()
        assert "taken over" in refusal["detail"] and refusal["retry"]
        new.send(FRAMES)
        new.end()
    assert outcome(sightings(server, name)) == undisturbed


def test_a_token_cannot_continue_another_sensors_epoch(server, name):
    with raw_sensor(server, name) as ours, raw_sensor(server, f"{name}-other") as theirs:
        ours.begin()
        ours.send(FRAMES[:5])
        ours.reply(next=5)
        assert theirs.begin(ours.epoch)["next"] == 0
        assert ours.end() == {"type": "ack", "next": 5, "ended": True}


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"nonsense", "bytes, not 8"),
        ("nonsense", "Invalid JSON"),
        ('{"type": "begin", "version": 2}', "version"),
        (wire.encode(10, FRAMES[:1]), "time must run forward"),
        (wire.encode(9, FRAMES[9:12]), "across frame 10"),
        (wire.encode(10, [nobody(8 * 86400)]), "far from the clock"),
        (b"", "bytes, not 0"),
        (bytes(wire.MAX_MESSAGE_BYTES + 1), "262144 bytes"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_a_malformed_message_is_named_stores_nothing_and_harms_nobody(server, name, message, cause):
    with raw_sensor(server, name) as faulty, raw_sensor(server, f"{name}-sound") as sound:
        faulty.begin()
        sound.begin()
        faulty.send(FRAMES[:10])
        sound.send(FRAMES[:10])
        faulty.websocket.send(message)
        refusal = faulty.reply(type="error")
        assert cause in refusal["detail"] and not refusal["retry"]
        sound.send(FRAMES[10:20], 10)
        assert sound.end()["next"] == 20
    assert wait_until(lambda: stored_rows(server, name)) == rows_of(SCENE)[:10]


def test_frames_need_an_epoch(server, name):
    with raw_sensor(server, name) as sensor:
        sensor.send(FRAMES[:1])
        assert "`begin`" in sensor.reply()["detail"]


def test_a_flood_of_tracks_is_refused_even_if_spread_over_connections(server, name):
    body = walking(1)[:1]
    flood = [Frame(n / 1000, replace(body, track_ids=(str(n),))) for n in range(258)]
    with raw_sensor(server, name) as first, raw_sensor(server, name) as second:
        for sensor in (first, second):
            sensor.begin()
            sensor.websocket.send(wire.encode(0, flood[:-1]))
            assert sensor.reply(next=257)["type"] == "ack"
        second.send(flood[-1:], 257)
        assert "at most 300 tracks" in second.reply(type="error")["detail"]
        assert first.end()["next"] == 257


def test_frames_too_close_together_are_refused_however_they_are_batched(server, name):
    empty = nobody(0)
    frames = [replace(empty, time=number / 5000) for number in range(2000)]
    with raw_sensor(server, name) as sensor:
        sensor.begin()
        for first in range(0, len(frames), 100):
            with suppress(ConnectionClosed):
                sensor.websocket.send(wire.encode(first, frames[first : first + 100]))
        assert "at most 1,000 frames a second" in sensor.reply(type="error")["detail"]
    assert sensor_named(server, name)["frames"] == 1200  # a burst of 1,000, and a fifth of the rest


def test_a_full_disk_acknowledges_nothing_and_the_agent_recovers(server, name, undisturbed):
    if not server.site.db.is_sqlite:
        pytest.skip("fills the disk through a SQLite pragma")
    counters = server.site.part(IngestWorker).counters
    before = counters.failed_commits

    def limit_size(connection, *_):
        # Only for commits of frames: if `begin` happened to need a new page, no commit would ever be tried.
        full = threading.current_thread().name.startswith("ingest") and counters.failed_commits < before + 2
        connection.execute(f"PRAGMA max_page_count = {1 if full else 2**30}")

    event.listen(server.site.db.engine, "checkout", limit_size)
    try:
        assert outcome(stream(server, name, SCENE)) == undisturbed
    finally:
        event.remove(server.site.db.engine, "checkout", limit_size)
        server.site.db.engine.dispose()
    assert counters.failed_commits == before + 2
    assert stored_rows(server, name) == rows_of(SCENE)


def test_a_silent_sensors_pass_ends_and_goes_on_when_its_frames_come(server, name, undisturbed):
    with raw_sensor(server, name) as sensor:
        sensor.begin()
        sensor.send(FRAMES[:70])
        sensor.reply(next=70)
    with server.site.db.write() as session:
        ours = Epoch.sensor_id == sensor_named(server, name)["id"]
        session.execute(update(Epoch).where(ours).values(unattended_at=1))
    end_unattended_passes(server.site)
    assert wait_until(lambda: [each["final"] for each in sightings(server, name)] == [True, True])
    with raw_sensor(server, name) as returned:
        returned.begin(sensor.epoch)
        returned.send(FRAMES[70:], 70)
        returned.end()
    assert outcome(sightings(server, name)) == undisturbed


def test_old_frames_are_filed_when_they_were_seen_and_marked_delayed(server, name):
    before = time.time()
    (old,) = stream(server, name, walking(1, start=1e6), age=7200)
    assert old["delayed"] and before - 7201 < old["start"] < time.time() - 7199
    assert not stream(server, name, walking(1, seconds=8, radius=1.5))[1]["delayed"]


def test_someone_enrolled_during_a_stream_is_named_on_their_next_pass_and_not_once_erased(server, name):
    frames = list(frames_of(together(walking(4, 0, "a"), walking(4, 6, "b", seconds=8))))
    second_pass, named = (next(n for n, frame in enumerate(frames) if frame.time >= t) for t in (6, 10))
    with raw_sensor(server, name) as sensor:
        sensor.begin()
        sensor.send(frames[:second_pass])
        sensor.reply(next=second_pass)
        person_id = enroll_walker(server.api, 4)
        sensor.send(frames[second_pass:named], second_pass)
        sensor.reply(next=named)
        assert [each["person_id"] for each in sightings(server, name)] == [None, person_id]
        server.api.delete(f"/people/{person_id}").raise_for_status()
        sensor.send(frames[named:], named)
        sensor.end()
    _, erased = sightings(server, name)
    assert (erased["final"], erased["person_id"], erased["candidates"]) == (True, None, [])
    assert {track_id for _, track_id, _ in stored_rows(server, name)} == {"a"}
    with server.site.db.read() as session:
        for table in (SightingCandidate, SightingDecision):
            assert not session.scalars(select(table).where(table.person_id == person_id)).all()


def test_a_long_pause_starts_another_session(server, name):
    first, second = stream(server, name, together(walking(1, 0), walking(2, 400)), age=500)
    query = {"sensor_id": first["sensor_id"]}
    sessions = server.api.get("/sessions", params=query).json()["items"]
    assert [(each["id"], each["start"], each["end"], each["sensor"]) for each in sessions] == [
        (each["session_id"], each["start"], each["end"], name) for each in (second, first)
    ]
    later = server.api.get("/sessions", params=query | {"since": first["end"] + 1}).json()["items"]
    assert later == [server.api.get(f"/sessions/{second['session_id']}").json()]
    assert server.api.post("/sessions/none/rescore").status_code == 404
