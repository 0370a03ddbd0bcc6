import csv
import hashlib
import io
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from gaitid_sensors.files import read_recording
from gaitid_service.alerts.tables import Alert
from gaitid_service.sensors.tables import Outage
from gaitid_service.sightings.tables import Sighting
from tests.support.enrolling import enroll_walker, upload
from tests.support.passes import Door, count_rows, items, review, sighting, unzipped
from tests.support.server import running_server
from tests.support.streaming import stream, together, walking

WALKS = together(walking(1, seconds=4), walking(2, start=130, track_id="2", seconds=4))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("replay"), refit_delay_seconds=3600) as server:
        yield server


@pytest.fixture(scope="module")
def scene(server):
    """Walker 1 is enrolled and walker 2 is not."""
    person = enroll_walker(server.api, 1, "=Zoë 李")
    server.api.post("/alert-rules", json={"name": "Anyone", "kind": "presence"}).raise_for_status()
    seen = stream(server, "front", WALKS, age=1000)
    back = stream(server, "back", walking(1, seed=7), age=950)
    review(server, seen[0]["id"], "confirmed", note="+ checked")
    return SimpleNamespace(person=person, seen=seen, back=back, scope={"session_id": seen[0]["session_id"]})


def get(server, what, **params):
    return server.client("auditor").get(f"/replay/{what}", params=params).raise_for_status()


def imported(server, content, name="replay.zip"):
    return server.api.post("/replay/imports", files={"file": (name, content)})


def zipped(files, folder=""):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(folder + name, content)
    return buffer.getvalue()


def test_the_timeline_has_decisions_as_they_were_made(server, scene):
    timeline = get(server, "timeline", **scene.scope).json()
    first, second = timeline["passes"]
    assert [first["sighting_id"], second["sighting_id"]] == [each["id"] for each in scene.seen]
    assert [first["decisions"][end]["decision"] for end in (0, -1)] == ["insufficient", "match"]
    assert (first["cycles"], first["review"]) == (scene.seen[0]["cycles"], "confirmed")
    assert timeline["names"] == {scene.person: "=Zoë 李"}
    assert [alert["time"] for alert in timeline["alerts"]] == [first["start"], second["start"]]
    assert items(server.api, "/audit", action="replay.view")[0]["subject_id"] == scene.scope["session_id"]


def test_a_time_range_spans_sensors_and_shows_outages(server, scene):
    start, back = scene.seen[0]["start"], scene.back[0]
    with server.site.db.write() as session:
        session.add(Outage(sensor_id=back["sensor_id"], kind="offline", start=start - 500, end=start + 20))
    timeline = get(server, "timeline", since=start + 1, until=start + 100).json()
    assert [each["sighting_id"] for each in timeline["passes"]] == [scene.seen[0]["id"], back["id"]]
    assert [(each["name"], each["outages"]) for each in timeline["sensors"]] == [
        ("back", [{"kind": "offline", "start": start + 1, "end": start + 20}]),
        ("front", []),
    ]
    alone = get(server, "timeline", since=start, until=start + 100, sensor="back").json()
    assert [each["sighting_id"] for each in alone["passes"]] == [back["id"]]


def test_a_window_holds_the_frames_that_were_sent(server, scene):
    start = scene.seen[0]["start"]
    (track,) = get(server, "frames", **scene.scope, start=start + 0.99, end=start + 2.01).json()["tracks"]
    sent = WALKS[(WALKS.times >= 0.99) & (WALKS.times <= 2.01)]
    assert track["sighting_id"] == scene.seen[0]["id"]
    assert track["joints"] == sent.rows["joints"].reshape(len(sent), -1).tolist()
    np.testing.assert_allclose(np.array(track["times"]) - start, sent.times, atol=1e-5)
    assert get(server, "frames", **scene.scope, start=start + 50, end=start + 60).json()["tracks"] == []


@pytest.mark.parametrize(
    ("what", "params", "status", "cause"),
    [
        ("timeline", {}, 422, "give one of"),
        ("timeline", {"since": 0, "until": 200_000}, 422, "25 hours"),
        ("timeline", {"since": 0, "until": 9, "sensor": "attic"}, 404, "attic"),
        ("export", {"session_id": "none"}, 404, "no session"),
        ("frames", {"since": 0, "until": 99, "start": 0, "end": 31}, 422, "30 seconds"),
        ("differences", {}, 422, "session_id"),
    ],
)
def test_a_bad_scope_is_named(server, what, params, status, cause):
    reply = server.api.get(f"/replay/{what}", params=params)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_a_bundle_holds_everything_with_its_checksums(server, scene):
    files = unzipped(get(server, "export", **scene.scope))
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    (skeletons,) = (
        read_recording(content).skeletons for name, content in files.items() if "skeletons/" in name
    )
    np.testing.assert_array_equal(skeletons.rows["joints"], WALKS.rows["joints"])
    decisions, alerts, reviews = (
        list(csv.DictReader(io.StringIO(files[f"{name}.csv"].decode("utf-8-sig"))))
        for name in ("decisions", "alerts", "reviews")
    )
    assert "'=Zoë 李" in {row["name"] for row in decisions}
    assert [(row["kind"], row["rule_name"]) for row in alerts] == [("presence", "Anyone")] * 2
    assert [(row["verdict"], row["note"]) for row in reviews] == [("confirmed", "'+ checked")]


@pytest.mark.parametrize("folder", ["", "zipped again/"])
def test_an_imported_bundle_plays_as_the_original_did(server, scene, folder):
    before = count_rows(server, Sighting), count_rows(server, Alert)
    bundle = zipped(unzipped(get(server, "export", **scene.scope)), folder)
    scope = {"import_id": imported(server, bundle).raise_for_status().json()["id"]}
    assert get(server, "timeline", **scope).json() == get(server, "timeline", **scene.scope).json()
    window = {"start": scene.seen[1]["start"], "end": scene.seen[1]["end"]}
    (copy,), (original,) = (
        get(server, "frames", **each, **window).json()["tracks"] for each in (scope, scene.scope)
    )
    assert copy == original | {"sighting_id": None}
    assert get(server, "differences", **scope).json()["differences"] == []
    assert (count_rows(server, Sighting), count_rows(server, Alert)) == before


def test_an_imported_recording_is_decided_and_makes_no_sighting(server, scene):
    before = count_rows(server, Sighting), count_rows(server, Alert)
    clock_resets = together(walking(1, seconds=4), walking(1, seed=3, seconds=4))
    scope = {"import_id": server.api.post("/replay/imports", files=upload(clock_resets)).json()["id"]}
    first, second = get(server, "timeline", **scope).json()["passes"]
    assert first["person_id"] == second["person_id"] == scene.person
    assert second["start"] > first["end"]
    assert get(server, "differences", **scope).json()["differences"] == []
    assert imported(server, get(server, "export", **scope).content).json()["passes"] == 2
    assert (count_rows(server, Sighting), count_rows(server, Alert)) == before
    server.api.delete(f"/replay/imports/{scope['import_id']}").raise_for_status()
    assert server.api.get("/replay/timeline", params=scope).status_code == 404


def test_a_bundle_that_is_changed_cut_short_or_too_large_is_refused(server, scene, monkeypatch):
    bundle = get(server, "export", **scene.scope)
    edited = unzipped(bundle) | {"alerts.csv": b"nothing happened"}
    for content, cause in (
        (zipped(edited), "alerts.csv is missing or was changed"),
        (bundle.content[:5000], "damaged"),
        (zipped({"holiday.jpg": b"..."}), "not a replay bundle"),
    ):
        reply = imported(server, content)
        assert reply.status_code == 422
        assert cause in reply.json()["detail"]
    monkeypatch.setattr(server.site.settings, "max_recording_bytes", 10_000)
    assert imported(server, bundle.content).status_code == 413


def test_rescoring_a_time_range_compares_only_the_passes_in_it(server, scene):
    start = scene.seen[0]["start"]
    compared = get(server, "differences", since=start + 1, until=start + 100).json()
    assert (compared["passes"], compared["differences"]) == (2, [])


def test_a_pass_that_has_not_ended_is_not_compared(server):
    seen = sighting(server, Door(server).sees(age=5000, decision="insufficient", final=False))
    scope = {"session_id": seen["session_id"]}
    assert [each["final"] for each in get(server, "timeline", **scope).json()["passes"]] == [False]
    assert get(server, "differences", **scope).json()["passes"] == 0


def test_rescoring_shows_what_a_new_enrollment_changes(server, scene):
    unchanged = get(server, "differences", **scene.scope).json()
    assert (unchanged["passes"], unchanged["differences"]) == (2, [])
    newcomer = enroll_walker(server.api, 2, "Newcomer")
    changed = get(server, "differences", **scene.scope).json()
    server.api.patch(f"/people/{newcomer}", json={"left": True}).raise_for_status()
    (difference,) = changed["differences"]
    assert difference["sighting_id"] == scene.seen[1]["id"]
    assert difference["then"].items() <= scene.seen[1].items()
    assert changed["names"][difference["now"]["person_id"]] == "Newcomer"
