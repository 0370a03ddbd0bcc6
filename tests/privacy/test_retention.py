import time

from sqlalchemy import select

from gaitid_service.privacy.retention import sweep
from gaitid_service.privacy.settings import RetentionSettings
from gaitid_service.sessions.tables import Chunk, RecordedSession
from gaitid_service.sightings.tables import Sighting
from tests.support.enrolling import add_person, upload, walk_of
from tests.support.passes import DAY, Door, bytes_in, count_rows, items, review, sighting, tables_holding
from tests.support.server import running_server, wait_until
from tests.support.streaming import stored_rows, stream, together, walking


def after_days(server, days):
    """Run retention as if later, and return the sightings that still have frames."""
    list(sweep(server.site, time.time() + days * DAY))
    with server.site.db.read() as session:
        return set(session.scalars(select(Sighting.id).join(Chunk, Chunk.session_id == Sighting.session_id)))


def test_each_kind_of_record_lasts_its_own_time(server, door):
    alarmed, person = Door(server), add_person(server.api)
    alarmed.rule("unknown")
    stranger, colleague, reviewed, alerted = door.sees(), door.sees(person), door.sees(), alarmed.sees()
    review(server, reviewed, "confirmed")
    server.api.post("/replay/imports", files=upload(walk_of(1))).raise_for_status()

    assert after_days(server, 6.9) == {stranger, colleague, reviewed, alerted}
    assert len(items(server.api, "/replay/imports")) == 1
    assert after_days(server, 7.1) == {colleague, reviewed, alerted}
    assert items(server.api, "/replay/imports") == []
    assert not sighting(server, stranger)["recorded"]
    assert "no longer kept" in server.api.get(f"/sightings/{stranger}/explanation").json()["detail"]
    assert after_days(server, 29.9) == {colleague, reviewed, alerted}
    assert after_days(server, 30.1) == after_days(server, 89.9) == {reviewed, alerted}
    assert len(items(server.api, "/sightings")) == 4

    after_days(server, 90.1)
    for key in (stranger, colleague, reviewed, alerted):
        assert tables_holding(server.site, key) <= {"audit_entries"}
    assert alarmed.alerts() == []
    assert count_rows(server, Chunk) == count_rows(server, RecordedSession) == 0
    assert items(server.api, "/audit", action="retention.run")[0]["details"]["sightings"] == 4
    assert server.api.get(f"/people/{person}").status_code == 200


def test_a_hold_keeps_its_sensor_and_time_until_it_is_lifted(server, door):
    start = time.time() - 500
    door.rule("unknown")
    overlapping, _, _ = door.sees(at=start), door.sees(at=start + 200), Door(server).sees(at=start)
    hold = door.hold(start + 2, start + 100)
    assert after_days(server, 365) == {overlapping}
    assert sighting(server, overlapping)["held"]
    assert [alert["sighting_id"] for alert in door.alerts()] == [overlapping]
    assert server.client("operator").delete(f"/holds/{hold}").status_code == 403
    server.client("auditor").delete(f"/holds/{hold}").raise_for_status()
    assert after_days(server, 365) == set()
    assert items(server.api, "/holds", active=True) == []
    assert [each["lifted_by"] for each in items(server.api, "/holds", active=False)] == ["auditor"]
    assert [each["action"] for each in items(server.api, "/audit", subject_id=hold)] == [
        "hold.lift",
        "hold.place",
    ]


def test_the_quota_takes_the_oldest_and_spares_evidence(server, door):
    reviewed, held, _, _, newer, newest = (door.sees(age=age) for age in (600, 500, 400, 300, 200, 100))
    review(server, reviewed, "confirmed")
    door.hold(time.time() - 510, time.time() - 490)
    after_days(server, 0)
    used, settings = server.api.get("/retention").json()["recorded_bytes"], server.site.settings
    settings.group(RetentionSettings).recording_quota_bytes = int(used * 0.7)
    assert after_days(server, 0) == {reviewed, held, newer, newest}
    assert server.api.get("/retention").json()["recorded_bytes"] == used * 4 // 6
    settings.group(RetentionSettings).recording_quota_bytes = 1
    assert after_days(server, 0) == {reviewed, held}


def test_in_a_shared_scene_only_the_stranger_and_fragments_expire(server):
    colleague = walking(1, seconds=4)
    others = walking(2, track_id="2", centre=(1, 3)), walking(3, start=1, track_id="3", seconds=0.1)
    seen = stream(server, "shared", together(colleague, *others), age=600)
    assert {track_id for _, track_id, _ in stored_rows(server, "shared")} == {"1", "2", "3"}
    (key,) = (each["id"] for each in seen if each["track_id"] == "1")
    review(server, key, "reassigned", person_id=add_person(server.api))
    after_days(server, 8)
    assert [track_id for _, track_id, _ in stored_rows(server, "shared")] == ["1"] * len(colleague)


def test_retention_runs_by_itself_and_leaves_nothing_in_the_files(tmp_path):
    with running_server(tmp_path, retention_interval_seconds=0.2) as server:
        door = Door(server)
        hold = door.hold(0, time.time())
        keys = [door.sees(age=8 * DAY + n) for n in range(20)]
        with server.site.db.read() as session:
            blobs = [blob[20:60] for blob in session.scalars(select(Chunk.data))]

        def in_files():
            contents = bytes_in(tmp_path)
            return any(blob in contents for blob in blobs)

        assert not server.site.db.is_sqlite or in_files()
        server.api.delete(f"/holds/{hold}")
        wait_until(lambda: not count_rows(server, Chunk))
        assert not sighting(server, keys[0])["recorded"]
        wait_until(lambda: not in_files())
