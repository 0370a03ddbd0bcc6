"""The real driver, pykinect2 and comtypes on Windows Python, against a fake COM sensor."""

import json
import sys
import threading

import numpy as np
import pytest

from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import read_recording
from gaitid_sensors.frames import frames_of
from gaitid_sensors.kinect import KinectUnusable, diagnose, kinect_frames
from gaitid_sensors.simulator import Mount, Walker, walk
from tests.support.wine import run_on_windows, script_of

pytestmark = pytest.mark.slow

FIRST_ID = 72057594037932358  # beyond what a double holds exactly


@pytest.fixture(scope="module")
def crowd():
    """Six people who come into view one after another, the last with an id that needs all 64 bits."""
    ids = [*range(FIRST_ID, FIRST_ID + 5), 2**64 - 1]
    walks = [
        walk(Walker.from_seed(n), 40 * n, 2, start=900 + n / 5, track_id=str(track_id), mount=Mount(2.1, 17))
        for n, track_id in enumerate(ids)
    ]
    skeletons = Skeletons.concatenate([one.skeletons for one in walks])
    skeletons.rows["time"] = np.rint(skeletons.times * 1e7) / 1e7
    skeletons.rows["clipped_edges"] = np.arange(len(skeletons)) % 16
    skeletons.rows["joints"][::9, 7] = skeletons.rows["states"][::9, 7] = 0
    return skeletons


@pytest.fixture(scope="module")
def outcomes(crowd):
    frames = script_of(frames_of(crowd))
    nobody = {"ticks": frames[0]["ticks"] - 333_333, "floor": [0, 0, 0, 0], "bodies": [None] * 6}
    no_floor = frames[0] | {"floor": [0.2, 0.1, 0, 7]}
    scenarios = {
        "walk": {
            "frames": len(frames) + 1,
            "openings": [["pending", "null", nobody, *frames[:9], "pending", *frames[8:]]],
        },
        "trouble": {
            "frames": 7,
            "openings": [
                "refuse",
                [no_floor, frames[3], "error"],
                "unplugged",
                [frames[20], frames[21], "bad-frame"],
                [frames[30]],
                [frames[1], frames[2]],
            ],
        },
        "healthy": {"openings": [frames]},
        "refusing": {"openings": ["refuse"]},
        "unplugged": {"openings": ["unplugged"]},
        "silent": {"openings": [[]]},
        "slow": {"openings": [frames[::6]]},
    }
    return json.loads(run_on_windows("driver_on_windows.py", scenarios))


def test_a_walk_arrives_intact(outcomes, crowd):
    received = read_recording(outcomes["walk"]["csv"].encode()).skeletons.by_track()
    sent = crowd.by_track()
    assert received.keys() == sent.keys()
    for track_id, track in sent.items():
        np.testing.assert_array_equal(received[track_id].rows, track.rows)


def test_each_frame_arrives_once_even_if_empty(outcomes):
    times, bodies, lost = zip(*outcomes["walk"]["frames"], strict=True)
    np.testing.assert_allclose(np.diff(times), 1 / 30, atol=1e-6)
    assert (bodies[0], max(bodies), sum(lost)) == (0, 6, 0)


@pytest.mark.parametrize("scenario", ["walk", "trouble", "healthy", "refusing", "unplugged", "silent"])
def test_references_and_openings_are_balanced(outcomes, scenario):
    outcome = outcomes[scenario]
    assert outcome["objects"] > 0
    assert outcome["unbalanced"] == outcome["faults"] == []
    assert outcome["opened"] == outcome["closed"]


def test_the_watchdog_reopens_a_failing_unplugged_or_silent_device(outcomes):
    outcome = outcomes["trouble"]
    numbers = [(round((time - 900) * 30), lost) for time, _, lost in outcome["frames"]]
    assert numbers == [(0, 0), (3, 2), (20, 0), (21, 0), (30, 0), (1, 0), (2, 0)]
    for cause in (
        "opening the Kinect failed: 0x80004005",
        "reading a frame failed",
        "unplugged",
        "no frames",
    ):
        assert cause in outcome["log"]


def test_a_floor_that_is_no_plane_is_left_out(outcomes):
    floors = read_recording(outcomes["trouble"]["csv"].encode()).skeletons.rows["floor"]
    assert not floors[0].any()
    assert floors[1].any()


@pytest.mark.parametrize(
    ("scenario", "step", "remedy"),
    [
        ("no-runtime", "Kinect runtime", "Runtime 2.0"),
        ("refusing", "Device", "restart"),
        ("unplugged", "Device", "power"),
        ("silent", "Frames", "microphone"),
        ("slow", "Frames", "USB 3 controller"),
    ],
)
def test_the_doctor_names_the_failing_step_and_its_remedy(outcomes, scenario, step, remedy):
    *passed, failed = outcomes[scenario]["checks"]
    assert all(check["ok"] for check in passed)
    assert (failed["step"], failed["ok"]) == (step, False)
    assert remedy in failed["remedy"]


def test_the_doctor_passes_a_healthy_sensor(outcomes):
    checks = outcomes["healthy"]["checks"]
    assert all(check["ok"] for check in checks)
    assert checks[-1]["detail"].startswith("30 frames a second")


@pytest.mark.skipif(sys.platform == "win32", reason="this is about other systems")
def test_other_systems_are_told_that_windows_is_needed():
    assert [(check.step, check.ok) for check in diagnose()] == [("Platform", False)]
    with pytest.raises(KinectUnusable, match="needs Windows"):
        next(kinect_frames(threading.Event()))
