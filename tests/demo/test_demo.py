import itertools
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import numpy as np
import pytest

from gaitid.demo import script
from gaitid.demo.cast import NEWCOMERS, PLACES, STRANGERS


@contextmanager
def demo(folder):
    """Also sets a real site's variables, which the demo must ignore."""
    site = {"GAITID_DATA_DIR": str(folder / "real"), "GAITID_DATABASE_URL": f"sqlite:///{folder}/real.db"}
    environment = os.environ | site | {"TMPDIR": str(folder), "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "gaitid", "demo", "--port", "0"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, pattern):
    seen = ""
    for line in itertools.islice(process.stdout, 40):
        seen += line
        if match := re.search(pattern, line):
            assert "Traceback" not in seen
            return match
    pytest.fail(f"the demo never printed {pattern}:\n{seen}")


def assert_stops_cleanly(process, how, folder):
    for _ in range(2):  # as an impatient user does
        process.send_signal(how)
        time.sleep(0.05)
    rest = process.stdout.read()
    assert process.wait() == 0, rest
    assert "Traceback" not in rest
    assert list(folder.iterdir()) == []


@pytest.mark.slow
def test_the_demo_opens_onto_a_furnished_site_and_names_people_live(tmp_path):
    with demo(tmp_path) as process:
        read_until(process, "Enrolled Amara Okafor")
        url, name, password = (
            read_until(process, rf"{key}: +(\S+)")[1] for key in ("Dashboard", "User", "Password")
        )
        read_until(process, r"named (.+), \d+% +simulated: \1")
        with httpx.Client(base_url=f"{url}/api/v1", trust_env=False, timeout=60) as browser:
            assert browser.post("/auth/login", json={"name": name, "password": password}).json()["demo"]
            sensors, people, sightings, rules, alerts = (
                browser.get(path).json()["items"]
                for path in ("/sensors", "/people", "/sightings", "/alert-rules", "/alerts")
            )
        assert [sensor["status"] for sensor in sensors] == ["online"] * 3
        assert people
        assert all(item["simulated"] for item in (*sensors, *people))
        assert sightings[0]["start"] - sightings[-1]["start"] > 3600
        assert "unknown" in {rule["kind"] for rule in rules}
        assert any(alert["acknowledged_by"] for alert in alerts)
        assert_stops_cleanly(process, signal.SIGTERM, tmp_path)


@pytest.mark.slow
def test_a_newcomer_is_enrolled_live_and_then_named(tmp_path):
    newcomer = NEWCOMERS[0].name
    with demo(tmp_path) as process:
        read_until(process, f"enrolled {newcomer} live")
        read_until(process, "alert: Unknown person at the lab")
        read_until(process, rf"named {newcomer}, \d+% +simulated: {newcomer}")
        assert_stops_cleanly(process, signal.SIGINT, tmp_path)


def test_nobody_is_in_two_places_and_newcomers_enroll_before_they_pass():
    enrolled, seen = set(), set()
    for scene in range(-20, 60):
        visits = script.visits(scene)
        for first, second in itertools.combinations(visits, 2):
            assert first.character != second.character or first.skeletons().times[-1] < second.delay
        for visit in visits:
            assert script.visit_with(str(visit.track)) == visit
            assert visit.enrolls == (visit.character in set(NEWCOMERS) - enrolled)
        enrolled |= {visit.character for visit in visits if visit.enrolls}
        seen |= {visit.character for visit in visits}
    assert seen >= {*NEWCOMERS, *STRANGERS}


@pytest.mark.parametrize("place", PLACES, ids=lambda place: place.name)
def test_a_sensor_sends_every_frame_of_every_visit(place):
    frames = list(script.frames(place, range(3)))
    np.testing.assert_allclose(np.diff([frame.time for frame in frames]), 1 / 30)
    planned = [visit for scene in range(3) for visit in script.visits(scene) if visit.place is place]
    assert sum(len(frame.skeletons) for frame in frames) == sum(len(visit.skeletons()) for visit in planned)
