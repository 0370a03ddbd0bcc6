"""The sensor commands on Windows Python, from the fake COM sensor to a file and to a real server."""

import json

import numpy as np
import pytest

from gaitid_sensors.files import read_recording
from gaitid_sensors.frames import frames_of
from gaitid_sensors.simulator import Walker, walk
from gaitid_service.sessions.recordings import load_sighting
from tests.support.enrolling import enroll_walker
from tests.support.server import running_server
from tests.support.wine import run_on_windows, script_of

pytestmark = pytest.mark.slow

TRACK_ID = "72057594037932358"
PASS = walk(Walker.from_seed(1), 90, 3.5, seed=99, start=40, track_id=TRACK_ID).skeletons


def gaitid(*arguments, **variables):
    output = run_on_windows("gaitid_on_windows.py", script_of(frames_of(PASS)), *arguments, **variables)
    report = json.loads(output.splitlines()[-1])
    assert report["unbalanced"] == report["faults"] == []
    assert report["opened"] == report["closed"] == 1


def assert_intact(skeletons):
    assert skeletons.track_ids == (TRACK_ID,)
    np.testing.assert_allclose(np.diff(skeletons.times), 1 / 30, atol=1e-5)
    for field in ("joints", "states", "floor"):
        np.testing.assert_array_equal(skeletons.rows[field], PASS.rows[field])


def test_record_writes_the_walk(tmp_path):
    gaitid("sensor", "record", f"Z:{tmp_path}/walk.csv")
    assert_intact(read_recording(tmp_path / "walk.csv").skeletons)


def test_kinect_streams_the_walk_and_the_service_names_the_walker(tmp_path):
    with running_server(tmp_path / "site") as server:
        person_id = enroll_walker(server.api, 1)
        token = server.token("sensor", "door")
        gaitid(
            "sensor", "kinect", "--url", server.url, "--spool-dir", f"Z:{tmp_path}/spool", GAITID_TOKEN=token
        )
        (sighting,) = server.api.get("/sightings").json()["items"]
        assert (sighting["sensor"], sighting["person_id"], sighting["final"]) == ("door", person_id, True)
        with server.site.db.read() as session:
            assert_intact(load_sighting(server.site, session, sighting["id"]))
