"""Live ingest and rescoring, against a real server process on loopback."""

import asyncio
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import psutil
import uvloop

from benchmarks.live_load import (
    FPS,
    PASS_SECONDS,
    Sender,
    messages_of,
    open_socket,
    send_in_real_time,
    traffic,
)
from benchmarks.report import Row, best_seconds
from gaitid_core.gait.segmenter import LOST_SECONDS
from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import frames_of
from gaitid_sensors.simulator import Walker, walk
from gaitid_service.access.principals import COMMAND_LINE
from gaitid_service.people.enrolling import enroll
from gaitid_service.people.records import add_person
from gaitid_service.people.schemas import NewPerson
from tests.support.server import free_port, server_process, wait_until

VIEWERS, SENSORS_ON_SCREEN = 5, 16


@dataclass
class Load:
    cpu_per_frame: float  # microseconds
    frames_lost: int = 0
    p99: float = 0.0  # milliseconds


def run(toy: bool) -> list[Row]:
    sensors, people, seconds, recorded = (4, 5, 3, 30) if toy else (200, 1000, 30, 3600)
    scenes = [messages_of(traffic(seconds, people, seed)) for seed in range(min(sensors, 10))]
    bare = _bare_cpu_per_frame(scenes, sensors)
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(Path(folder), refit_delay_seconds=3600) as server,
    ):
        enroll_people(server, people)
        viewed = uvloop.run(stream_to(server, scenes, sensors, VIEWERS))
        megabytes = psutil.Process(server.process.pid).memory_info().rss / 1e6
        unviewed = uvloop.run(stream_to(server, scenes, sensors, viewers=0))
        recording = _recording_rows(server, recorded, people)
    site = f"{sensors} sensors, two walkers each, {people:,} people"
    return [
        Row(
            f"Server CPU per live frame ({site})",
            unviewed.cpu_per_frame,
            "µs",
            "bare FastAPI websocket",
            bare,
            "within 4x",
            unviewed.cpu_per_frame <= 4 * bare,
        ),
        Row(f"The same with {VIEWERS} viewers of {SENSORS_ON_SCREEN} sensors", viewed.cpu_per_frame, "µs"),
        Row(
            "Frames lost under that load",
            viewed.frames_lost,
            "frames",
            target="0",
            met=not viewed.frames_lost,
        ),
        Row(
            "Frame to event under that load, p99", viewed.p99, "ms", target="under 100", met=viewed.p99 < 100
        ),
        Row("Server memory under that load", megabytes, "MB", target="under 1,000", met=megabytes < 1000),
        *recording,
    ]


def enroll_people(server: Any, people: int) -> None:
    for seed in range(people):
        person = add_person(
            server.site, COMMAND_LINE, NewPerson(name=f"Walker {seed}", lawful_basis="consent")
        )
        for heading in (90, 0):
            enroll(server.site, COMMAND_LINE, person.id, walk(Walker.from_seed(seed), heading, 4).skeletons)
    server.api.post("/model/fit").raise_for_status()


async def _senders(url: str, tokens: Sequence[str], scenes: Sequence[list[bytes]]) -> list[Sender]:
    return [
        Sender(
            await open_socket(url, "/ingest", token), scenes[n % len(scenes)], n * 7 % (PASS_SECONDS * FPS)
        )
        for n, token in enumerate(tokens)
    ]


async def _cpu_per_frame(pid: int, senders: Sequence[Sender]) -> float:
    process = psutil.Process(pid)
    before = sum(process.cpu_times()[:2])
    await send_in_real_time(senders)
    await asyncio.gather(*(each.finish() for each in senders))  # a server that fell behind must catch up
    return float(1e6 * (sum(process.cpu_times()[:2]) - before) / sum(len(each.messages) for each in senders))


def _bare_cpu_per_frame(scenes: Sequence[list[bytes]], sensors: int) -> float:
    port = free_port()

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    async def measure() -> float:
        return await _cpu_per_frame(
            peer.pid, await _senders(f"http://127.0.0.1:{port}", ["-"] * sensors, scenes)
        )

    with subprocess.Popen([sys.executable, str(Path(__file__).with_name("live_peer.py")), str(port)]) as peer:
        try:
            wait_until(listening)
            return uvloop.run(measure())
        finally:
            peer.kill()


async def stream_to(server: Any, scenes: Sequence[list[bytes]], sensors: int, viewers: int) -> Load:
    names = [f"door {number:03}" for number in range(sensors)]
    senders = await _senders(server.url, [server.token("sensor", name) for name in names], scenes)
    await asyncio.gather(*(each.begin() for each in senders))
    ids = [each["id"] for each in server.api.get("/sensors", params={"limit": 1000}).json()["items"]]
    received: list[tuple[float, str | bytes]] = []

    async def listen(path: str, screen: Sequence[str] | None = None, keep: bool = False) -> None:
        async with await open_socket(server.url, path, server.token()) as listener:
            if screen:
                await listener.send(orjson.dumps({"sensors": screen}), text=True)
            async for message in listener:
                if keep:
                    received.append((time.monotonic(), message))

    listeners = []
    for viewer in range(viewers):  # a dashboard follows all events, and the frames on its screen
        screen = ids[viewer * SENSORS_ON_SCREEN :][:SENSORS_ON_SCREEN]
        listeners += map(asyncio.create_task, (listen("/live", screen), listen("/events", keep=viewer == 0)))
    cpu = await _cpu_per_frame(server.process.pid, senders)
    for listener in listeners:
        listener.cancel()
    await asyncio.gather(*listeners, *(each.socket.close() for each in senders), return_exceptions=True)
    latencies = _latencies(received, dict(zip(names, senders, strict=True)))
    lost = sum(len(each.messages) - each.stored for each in senders)
    return Load(cpu, lost, float(1000 * np.percentile(latencies, 99)) if viewers else 0.0)


def _latencies(received: Sequence[tuple[float, str | bytes]], senders: dict[str, Sender]) -> list[float]:
    """From sending an update's last frame, or the frame that shows its pass to be over, to its event."""
    latencies = []
    for at, message in received:
        event = orjson.loads(message)
        if event["type"] == "identity":
            seconds = event["end"] - event["start"] + event["final"] * (LOST_SECONDS + 1 / FPS)
            frame = int(event["track_id"]) - 2**56 + round(seconds * FPS)
            with suppress(IndexError):  # the end of the stream ended the pass
                latencies.append(at - senders[event["sensor"]].sent_at[frame])
    return latencies


def _recording_rows(server: Any, seconds: int, people: int) -> list[Row]:
    def stored_bytes() -> int:
        with server.site.db.read() as session:
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(session.connection().exec_driver_sql(size).scalar_one())

    frames, before, began = (
        list(frames_of(traffic(seconds, people, seed=99))),
        stored_bytes(),
        time.monotonic(),
    )
    with Agent([server.url], server.token("sensor", "hall"), simulated=True) as agent:
        agent.stream(frames, age=seconds)
        agent.drain()
    backlog, grown = seconds / (time.monotonic() - began), stored_bytes() - before
    sessions = server.api.get("/sessions", params={"until": time.time() - seconds}).json()["items"]
    (session,) = (each for each in sessions if each["sensor"] == "hall")
    speed = seconds / best_seconds(
        lambda: server.api.post(f"/sessions/{session['id']}/rescore").raise_for_status()
    )
    what = f"{seconds:,} s with two walkers always in view"
    return [
        Row(f"Rescoring {what}, over REST", speed, "x real time", target="2,000", met=speed >= 2000),
        Row("Delivering the same as one agent's backlog", backlog, "x real time"),
        Row(
            "Disk for a 3 s pass, with its frames and events",
            grown / (2 * seconds / PASS_SECONDS) / 1000,
            "kB",
        ),
    ]
