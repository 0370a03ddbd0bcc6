"""The service and the sensor as the real processes that users start, and kill."""

import random
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import httpx
import numpy as np
import psutil
import pytest
from sqlalchemy import func, select

from gaitid_sensors.agent import Agent
from gaitid_sensors.files import read_manifest
from gaitid_sensors.frames import frames_of, paced
from gaitid_service.people.tables import EnrolledSkeletons, Enrollment, Template
from gaitid_service.sessions.tables import Epoch
from tests.support.enrolling import add_person, enroll_walker
from tests.support.recordings import csv_bytes
from tests.support.server import next_event, server_process, wait_until
from tests.support.streaming import (
    enroll_recordings,
    outcome,
    replay_process,
    rows_of,
    sensor_named,
    sightings,
    stored_rows,
    stream,
    together,
    walking,
)

# Passes overlap, so some are open whenever a process dies.
SCENE = together(*(walking(1 + n % 3, 2 * n, str(n), seed=50 + n) for n in range(6)))


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with server_process(tmp_path_factory.mktemp("site"), refit_delay_seconds=3600) as service:
        for walker in (1, 2):
            enroll_walker(service.api, walker)
        yield service


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "scene.csv").write_bytes(csv_bytes(SCENE))
    return tmp_path / "scene.csv"


def wait_for_midstream(service, name):
    frames = wait_until(
        lambda: (count := (sensor_named(service, name) or {}).get("frames", 0)) > 40 and count
    )
    assert frames < len(list(frames_of(SCENE)))


def assert_undisturbed(service, name):
    assert stored_rows(service, name) == rows_of(SCENE)
    assert outcome(sightings(service, name)) == outcome(stream(service, f"{name}-undisturbed", SCENE))


@pytest.mark.parametrize("how", [signal.SIGKILL, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)])
def test_stopping_the_server_in_midstream_changes_nothing(service, name, recording, tmp_path, how):
    with replay_process(service, name, tmp_path, recording, "--speed", 2, "--patience", 400) as sensor:
        wait_for_midstream(service, name)
        service.process.send_signal(how)
        service.process.wait()
        service.start()
        assert sensor.wait() == 0
    assert_undisturbed(service, name)


def test_killing_the_agent_in_midstream_changes_nothing(service, name, recording, tmp_path):
    with replay_process(service, name, tmp_path / "spool", recording) as sensor:
        wait_for_midstream(service, name)
        sensor.kill()
    assert replay_process(service, name, tmp_path / "spool", recording, "--speed", 0).wait() == 0
    assert_undisturbed(service, name)
    assert not list((tmp_path / "spool").iterdir())


def test_bad_files_are_named_store_nothing_and_leave_a_stream_running(service, name, recording, tmp_path):
    def counts():
        with service.site.db.read() as session:
            return [session.scalar(select(func.count()).select_from(each)) for each in (Enrollment, Template)]

    standing = walking(1)[np.zeros(90, int)]
    standing.rows["time"] = np.arange(90) / 30
    person_id, before = add_person(service.api), counts()
    with replay_process(service, name, tmp_path, recording, "--speed", 2) as sensor:
        wait_for_midstream(service, name)
        for content, cause in ((b"", "empty"), (b"%PDF-1.7", "wrong format"), (csv_bytes(standing), "walk")):
            reply = service.api.post(f"/people/{person_id}/enrollments", files={"file": ("a.csv", content)})
            assert reply.status_code == 422 and cause in reply.json()["detail"]
        (empty := tmp_path / "empty.csv").touch()
        faulty = replay_process(service, f"{name}-faulty", tmp_path, empty, stderr=subprocess.PIPE)
        assert faulty.communicate()[1] == f"Error: {empty}: the file is empty\n" and faulty.returncode == 1
        assert sensor.wait() == 0
    assert counts() == before and stored_rows(service, f"{name}-faulty") == []
    assert_undisturbed(service, name)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of another process")
def test_writes_that_fail_show_in_readiness_and_lose_nothing(service, name, recording, tmp_path):
    if not service.site.db.is_sqlite:
        pytest.skip("makes the server's own writes fail")
    server = psutil.Process(service.process.pid)
    allowed = server.rlimit(psutil.RLIMIT_FSIZE)
    with replay_process(service, name, tmp_path, recording, "--speed", 2, "--patience", 400) as sensor:
        wait_for_midstream(service, name)
        server.rlimit(psutil.RLIMIT_FSIZE, (0, allowed[1]))
        try:
            wait_until(lambda: "disk is full" in service.client(None).get(f"{service.url}/readyz").text)
            assert sensor.poll() is None
        finally:
            server.rlimit(psutil.RLIMIT_FSIZE, allowed)
        assert sensor.wait() == 0
    wait_until(service.is_ready)
    assert_undisturbed(service, name)


def test_a_real_person_is_named_on_a_later_walk(service, real_data, name, tmp_path):
    files = {
        (entry.person, entry.walk): entry.file
        for entry in read_manifest(real_data / "manifest.csv")
        if entry.person.startswith("gist") and entry.split == "train" and entry.sensor == "1"
    }
    labels = sorted({person for person, _ in files})[:3]
    people = [
        enroll_recordings(service, *(files[label, walk].read_bytes() for walk in "123")) for label in labels
    ]
    with service.websocket("/events") as events:
        next_event(events, type="heartbeat")
        sensor = replay_process(service, name, tmp_path, files[labels[1], "9"], stderr=subprocess.PIPE)
        identity = next_event(events, timeout=120, type="identity", sensor=name, final=True)
        assert sensor.communicate()[1] == "" and sensor.returncode == 0
    assert (identity["decision"], identity["person_id"]) == ("match", people[1])
    assert [each["id"] for each in sightings(service, name)] == [identity["sighting_id"]]


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_twenty_kills_lose_nothing_acknowledged_and_leave_nothing_half_written(tmp_path):
    stop, enrolled, streamed = threading.Event(), [], {"north": [], "south": []}

    def keep_enrolling():
        for walker in range(100, 10_000):
            with suppress(httpx.HTTPError):
                enrolled.append(enroll_recordings(service, csv_bytes(walking(walker))))
            if stop.wait(0.05):
                return

    def passers_by(name):
        while not stop.is_set():
            number = len(streamed[name])
            streamed[name].append(walking(number % 5, 3 * number, str(number)))
            yield from frames_of(streamed[name][-1])

    def keep_streaming(name, token):
        with Agent([service.url], token) as agent:
            agent.stream(paced(passers_by(name), speed=2))
            agent.drain()

    def stored_frames():
        with service.site.db.read() as session:
            return session.scalar(select(func.sum(Epoch.next_sequence))) or 0

    with server_process(tmp_path) as service:
        service.api.get("/people").raise_for_status()
        threads = [threading.Thread(target=keep_enrolling, daemon=True)] + [
            threading.Thread(target=keep_streaming, args=(name, service.token("sensor", name)), daemon=True)
            for name in streamed
        ]
        for thread in threads:
            thread.start()
        moments = random.Random(0)
        for _ in range(20):
            before = stored_frames(), len(enrolled)
            wait_until(lambda before=before: stored_frames() > before[0] and len(enrolled) > before[1], 120)
            stop.wait(moments.uniform(0, 0.3))
            service.kill()
            service.start()
        stop.set()
        for thread in threads:
            thread.join()

        for name, walks in streamed.items():
            assert stored_rows(service, name) == rows_of(together(*walks))
            seen = [(each["track_id"], each["final"]) for each in sightings(service, name)]
            assert seen == [(str(number), True) for number in range(len(walks))]
        with service.site.db.read() as session:
            assert set(enrolled) <= set(session.scalars(select(Enrollment.person_id)))
            whole = set(session.scalars(select(Enrollment.id)))
            for table in (EnrolledSkeletons, Template):
                assert set(session.scalars(select(table.enrollment_id))) == whole
        assert service.api.get("/audit/verify").json()["intact"]
