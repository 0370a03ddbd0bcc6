"""Live ingest and rescoring, against a real server process on loopback, with SQLite and simulated walkers."""

import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import uvloop

from benchmarks.live_load import PASS_SECONDS, messages_of, traffic
from benchmarks.live_measuring import SENSORS_ON_SCREEN, bare_cpu_per_frame, stream_to
from benchmarks.report import Row, best_seconds
from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import frames_of
from gaitid_sensors.simulator import Walker, walk
from gaitid_service.access.principals import COMMAND_LINE
from gaitid_service.people.enrolling import enroll
from gaitid_service.people.records import add_person
from gaitid_service.people.schemas import NewPerson
from tests.support.enrolling import enroll_walker
from tests.support.server import server_process

VIEWERS = 5


def run(toy: bool) -> list[Row]:
    sensors, people, seconds, recorded = (4, 5, 2, 30) if toy else (200, 1000, 30, 3600)
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(Path(folder), refit_delay_seconds=3600) as server,
    ):
        enroll_people(server, people)
        return _streaming_rows(server, sensors, people, seconds) + _recording_rows(server, recorded, people)


def enroll_people(server: Any, people: int) -> None:
    for seed in range(people):
        person = add_person(
            server.site, COMMAND_LINE, NewPerson(name=f"Walker {seed}", lawful_basis="consent")
        )
        for heading in (90, 0):
            enroll(server.site, COMMAND_LINE, person.id, walk(Walker.from_seed(seed), heading, 4).skeletons)
    server.api.post("/model/fit").raise_for_status()


def _streaming_rows(server: Any, sensors: int, people: int, seconds: int) -> list[Row]:
    def enroll_and_refit(walker: int) -> None:
        time.sleep(seconds / 10)  # until every sensor streams
        enroll_walker(server.api, walker)
        server.api.post("/model/fit").raise_for_status()

    scenes = [messages_of(traffic(seconds, people, seed)) for seed in range(min(sensors, 10))]
    bare = bare_cpu_per_frame(scenes, sensors)
    before = _stored_bytes(server)
    cpu = uvloop.run(stream_to(server, scenes, sensors, viewers=0)).cpu_per_frame
    per_pass = (_stored_bytes(server) - before) / (2 * sensors * seconds / PASS_SECONDS)
    viewed = uvloop.run(stream_to(server, scenes, sensors, VIEWERS))
    refitting, halved = (
        uvloop.run(stream_to(server, scenes, count, VIEWERS, partial(enroll_and_refit, 2 * people + count)))
        for count in (sensors, sensors // 2)
    )
    site = f"{sensors} sensors, two walkers each, {people:,} people, one frame to a message"
    lost, megabytes = viewed.frames_lost + refitting.frames_lost, max(viewed.megabytes, refitting.megabytes)
    latencies = {"Frame to event under that load, p99": viewed.p99, "The same with a refit": refitting.p99}
    return [
        Row(
            f"Server CPU per live frame ({site})",
            cpu,
            "µs",
            "bare FastAPI websocket",
            bare,
            "within 4x",
            cpu <= 4 * bare,
        ),
        Row(f"The same with {VIEWERS} viewers of {SENSORS_ON_SCREEN} sensors", viewed.cpu_per_frame, "µs"),
        Row("Frames lost under that load", lost, "frames", target="0", met=not lost),
        *(Row(work, p99, "ms", target="under 100", met=p99 < 100) for work, p99 in latencies.items()),
        Row(f"The same with a refit and {sensors // 2} sensors", halved.p99, "ms"),
        Row("Peak server memory in those runs", megabytes, "MB", target="under 1,000", met=megabytes < 1000),
        Row(
            f"Disk for {PASS_SECONDS} s of one live walker: frames, sighting and events",
            per_pass / 1000,
            "kB",
        ),
    ]


def _recording_rows(server: Any, seconds: int, people: int) -> list[Row]:
    frames = list(frames_of(traffic(seconds, people, seed=99)))
    began = time.monotonic()
    with Agent([server.url], server.token("sensor", "hall"), simulated=True) as agent:
        agent.stream(frames, age=seconds)
        agent.drain()
    backlog = seconds / (time.monotonic() - began)
    (sighting,) = server.api.get("/sightings", params={"sensor": "hall", "limit": 1}).json()["items"]
    speed = seconds / best_seconds(
        lambda: server.api.post(f"/sessions/{sighting['session_id']}/rescore").raise_for_status()
    )
    what = f"{seconds:,} s with two walkers always in view"
    return [
        Row(f"Rescoring {what}, over REST", speed, "x real time", target="2,000", met=speed >= 2000),
        Row("Delivering the same as one agent's backlog", backlog, "x real time"),
    ]


def _stored_bytes(server: Any) -> int:
    with server.site.db.read() as session:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(session.connection().exec_driver_sql(size).scalar_one())
