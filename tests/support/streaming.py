"""Simulated walkers before a sensor, and ways to stream them to a test server."""

import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

from sqlalchemy import select

from gaitid_core.skeletons import Skeletons
from gaitid_sensors import wire
from gaitid_sensors.agent import Agent
from gaitid_sensors.control import Begin, End
from gaitid_sensors.frames import Frame, frames_of
from gaitid_service.ingest.claiming import claim, resume
from gaitid_service.sessions.recordings import load_as_sent
from gaitid_service.sessions.tables import RecordedSession
from tests.support.enrolling import add_person, walk_of
from tests.support.server import wait_until


def walking(walker, start=0, track_id="1", seed=50, **options):
    return walk_of(walker, seed=seed, start=start, track_id=track_id, **options)


def together(*walks):
    return Skeletons.concatenate(walks)


def nobody(time):
    return Frame(time, walking(0, seconds=0.2)[:0])


def enroll_recordings(server, *recordings):
    person_id = add_person(server.api)
    for recording in recordings:
        server.api.post(f"/people/{person_id}/enrollments", files={"file": recording}).raise_for_status()
    return person_id


def stream(server, name, skeletons, **options):
    """Stream a recording through a real agent, and return the sensor's sightings."""
    with Agent([server.url], server.token("sensor", name), patience=30) as agent:
        agent.stream(frames_of(skeletons), **options)
        agent.drain()
    return sightings(server, name)


def replay_process(server, name, spool_dir, *arguments, **options):
    """`gaitid sensor replay`, started."""
    environment = {"GAITID_TOKEN": server.token("sensor", name), "GAITID_SPOOL_DIR": str(spool_dir)}
    command = [sys.executable, "-m", "gaitid", "sensor", "replay", "--url", server.url, *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | environment, text=True, **options)


def sightings(server, name):
    """Oldest first."""
    reply = server.api.get("/sightings", params={"sensor": name, "limit": 1000})
    return reply.raise_for_status().json()["items"][::-1]


def sensor_named(server, name):
    sensors = server.api.get("/sensors", params={"limit": 1000}).json()["items"]
    return next((sensor for sensor in sensors if sensor["name"] == name), None)


def sensor_when(server, name, **expected):
    def matching():
        sensor = sensor_named(server, name)
        return sensor if sensor and expected.items() <= sensor.items() else None

    return wait_until(matching, timeout=120)


def stored_rows(server, name):
    """Every row that is stored for a sensor, as (sensor time, track id, joints)."""
    with server.site.db.read() as session:
        query = select(RecordedSession).where(RecordedSession.sensor == name).order_by(RecordedSession.start)
        parts = [load_as_sent(server.site, session, each) for each in session.scalars(query).all()]
    return [row for part in parts for row in rows_of(part)]


def rows_of(skeletons):
    return sorted(
        (float(row["time"]), skeletons.track_ids[row["track"]], row["joints"].tobytes())
        for row in skeletons.rows
    )


def outcome(tracks):
    """What runs of the same frames must agree on, wherever in time they were filed."""
    origin = min(track["start"] for track in tracks)
    return sorted(
        (
            round(track["start"] - origin, 4),
            round(track["end"] - origin, 4),
            track["track_id"],
            track["decision"],
            track["person_id"],
            track["confidence"],
            [(each["person_id"], each["score"]) for each in track["candidates"]],
            [(round(each["end"] - origin, 4), each["heading"], each["context"]) for each in track["cycles"]],
        )
        for track in tracks
    )


class RawSensor:
    """Speaks the wire format by hand."""

    def __init__(self, websocket):
        self.websocket = websocket

    def begin(self, epoch=None, clock=0.0):
        self.epoch = epoch or uuid.uuid4().hex
        self.websocket.send(Begin(epoch=self.epoch, sensor_model="kinect-v2", clock=clock).model_dump_json())
        return self.reply()

    def send(self, frames, first=0):
        for sequence, frame in enumerate(frames, first):
            self.websocket.send(wire.encode(sequence, [frame]))

    def end(self):
        self.websocket.send(End().model_dump_json())
        return self.reply(ended=True)

    def reply(self, **expected):
        """The next reply with these values, or an error that comes before it."""
        while True:
            reply = json.loads(self.websocket.recv(30))
            if reply["type"] == "error" or expected.items() <= reply.items():
                return reply


@contextmanager
def raw_sensor(server, name):
    with server.websocket("/ingest", "sensor", name) as websocket:
        yield RawSensor(websocket)


def stream_without_socket(server, name, reply):
    """A new epoch's stream, which no worker has yet."""
    with raw_sensor(server, name) as connected:
        connected.begin()
    begin = Begin(epoch=uuid.uuid4().hex, sensor_model="kinect-v2", clock=0)
    epoch = claim(server.site, sensor_named(server, name)["id"], begin, time.time())
    return resume(server.site, epoch, reply)
