"""What a load of sensors and viewers costs a server, and how long its events take."""

import asyncio
import socket
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import psutil
import uvloop
from websockets.asyncio.client import ClientConnection

from benchmarks.live_load import FPS, Sender, connect_senders, open_socket, send_in_real_time
from gaitid_core.gait.segmenter import LOST_SECONDS
from tests.support.server import free_port, wait_until

SENSORS_ON_SCREEN = 16
Received = list[tuple[float, str | bytes]]


@dataclass(frozen=True)
class Load:
    cpu_per_frame: float  # microseconds, of all the server's threads
    frames_lost: int
    megabytes: float  # the most that was resident, in the server and its children
    latencies: list[float]  # seconds; none without a viewer

    @property
    def p99(self) -> float:
        """Milliseconds."""
        return float(1000 * np.percentile(self.latencies, 99))


def bare_cpu_per_frame(scenes: Sequence[list[bytes]], sensors: int) -> float:
    """The peer gets the same messages, on as many connections and at the same pace."""
    port = free_port()

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    async def measure() -> float:
        senders = await connect_senders(f"http://127.0.0.1:{port}", ["-"] * sensors, scenes)
        return await _cpu_per_frame(psutil.Process(peer.pid), senders)

    with subprocess.Popen([sys.executable, str(Path(__file__).with_name("live_peer.py")), str(port)]) as peer:
        try:
            wait_until(listening)
            return uvloop.run(measure())
        finally:
            peer.kill()


async def stream_to(
    server: Any,
    scenes: Sequence[list[bytes]],
    sensors: int,
    viewers: int,
    meanwhile: Callable[[], object] = lambda: None,
) -> Load:
    """`meanwhile` runs on a thread from the first frame on."""
    names = [f"door {number:03}" for number in range(sensors)]
    senders = await connect_senders(server.url, [server.token("sensor", name) for name in names], scenes)
    await asyncio.gather(*(each.begin() for each in senders))
    ids = [each["id"] for each in server.api.get("/sensors", params={"limit": 1000}).json()["items"]]
    process, resident = psutil.Process(server.process.pid), list[int]()
    events: list[Received] = [[] for _ in range(viewers)]
    watchers = [asyncio.create_task(_sample_memory(process, resident))]
    sockets = [each.socket for each in senders]
    for viewer in range(viewers):  # a dashboard follows all events, and the frames on its screen
        screen, feed = [await open_socket(server.url, path, server.token()) for path in ("/live", "/events")]
        shown = ids[viewer * SENSORS_ON_SCREEN :][:SENSORS_ON_SCREEN]
        await screen.send(orjson.dumps({"sensors": shown}), text=True)
        sockets += screen, feed
        watchers += map(asyncio.create_task, (_listen(screen), _listen(feed, events[viewer])))
    cpu, _ = await asyncio.gather(_cpu_per_frame(process, senders), asyncio.to_thread(meanwhile))
    await asyncio.sleep(0.5)  # for the last events
    await asyncio.gather(*(each.close() for each in sockets))
    watchers[0].cancel()
    await asyncio.gather(*watchers[1:])  # raises if the service cut a viewer off
    by_name = dict(zip(names, senders, strict=True))
    return Load(
        cpu,
        sum(len(each.messages) - each.stored for each in senders),
        max(resident) / 1e6,
        [latency for received in events for latency in _latencies(received, by_name)],
    )


async def _cpu_per_frame(process: psutil.Process, senders: Sequence[Sender]) -> float:
    before = sum(process.cpu_times()[:2])
    await send_in_real_time(senders)
    await asyncio.gather(*(each.finish() for each in senders))  # a server that fell behind must catch up
    return float(1e6 * (sum(process.cpu_times()[:2]) - before) / sum(len(each.messages) for each in senders))


async def _sample_memory(process: psutil.Process, resident: list[int]) -> None:
    while True:
        with suppress(psutil.NoSuchProcess):  # a refit's child has just ended
            resident.append(sum(each.memory_info().rss for each in (process, *process.children())))
        await asyncio.sleep(0.25)


async def _listen(connection: ClientConnection, received: Received | None = None) -> None:
    async for message in connection:
        if received is not None:
            received.append((time.monotonic(), message))


def _latencies(received: Received, senders: dict[str, Sender]) -> Iterator[float]:
    """From when an update's last frame, or the frame that shows its pass to be over, was due to be sent.

    So a load generator that falls behind counts against the service, and not for it.
    """
    updates: dict[str, list[tuple[float, Any]]] = defaultdict(list)
    for at, message in received:
        if (event := orjson.loads(message))["type"] == "identity":
            updates[event["sensor"]].append((at, event))
    for name, told in updates.items():
        first = min(event["start"] for _, event in told)  # somebody is in view from the first frame
        for at, event in told:
            frame = last = round((event["end"] - first) * FPS)
            if event["final"]:
                frame = next(later for later in count(last) if later / FPS - last / FPS > LOST_SECONDS)
            if frame < len(senders[name].messages):  # or else the end of the stream ended the pass
                yield at - senders[name].origin - frame / FPS
