import gc
import sys
from contextlib import ExitStack

import psutil
import pytest
from sqlalchemy import func, select

from gaitid_core.scene import Scene
from gaitid_sensors import wire
from gaitid_sensors.frames import Frame, frames_of
from gaitid_service.access.sockets import OpenSockets
from gaitid_service.ingest.connection import Connection
from gaitid_service.ingest.worker import IngestWorker
from gaitid_service.sightings.tables import Sighting
from tests.support.enrolling import enroll_walker
from tests.support.server import running_server, wait_until
from tests.support.streaming import nobody, raw_sensor, together, walking

SENSORS, MINUTES, PASSES_A_MINUTE = 20, 60, 6


def minute(number):
    """Pairs of walkers, and an empty corridor between them, at 30 frames a second."""
    empty = nobody(0).skeletons
    for start in range(60 * number, 60 * number + 60, 20):
        pair = (walking(start // 20 % 5 + n, start, f"{start}-{n}", heading=90 * n) for n in range(2))
        frames = list(frames_of(together(*pair)))
        yield from frames
        yield from (Frame(start + tick / 30, empty) for tick in range(len(frames), 600))


def alive(kind):
    gc.collect()
    return sum(type(each) is kind for each in gc.get_objects())


@pytest.mark.slow
def test_an_hour_from_twenty_sensors_leaves_flat_memory_and_nothing_behind(tmp_path):
    process, memory = psutil.Process(), []
    with running_server(tmp_path, refit_delay_seconds=3600) as server:
        for walker in range(3):
            enroll_walker(server.api, walker)
        worker, before = server.site.part(IngestWorker), (alive(Scene), alive(Connection))
        with ExitStack() as stack:
            sensors = [stack.enter_context(raw_sensor(server, f"door {n}")) for n in range(SENSORS)]
            for sensor in sensors:
                sensor.begin()
            for number in range(MINUTES):
                frames, first = list(minute(number)), 1800 * number
                messages = [wire.encode(first + n, frames[n : n + 15]) for n in range(0, 1800, 15)]
                for sensor in sensors:
                    for message in messages:
                        sensor.websocket.send(message)
                for sensor in sensors:
                    assert sensor.reply(next=first + 1800)["type"] == "ack"
                assert worker.open_passes == 0
                memory.append((process.memory_info().rss, sys.getallocatedblocks()))
            for sensor in sensors:
                sensor.end()
        wait_until(lambda: worker.streams == len(server.site.part(OpenSockets)) == 0)
        # A task that outlived its connection would keep that alive.
        wait_until(lambda: alive(Scene) <= before[0] and alive(Connection) <= before[1])
        with server.site.db.read() as session:
            final = session.scalar(select(func.count()).where(Sighting.final))
    assert final == SENSORS * MINUTES * PASSES_A_MINUTE
    assert worker.counters.frames == SENSORS * MINUTES * 1800
    (early_bytes, early_blocks), (late_bytes, late_blocks) = memory[14], memory[-1]
    assert late_bytes - early_bytes < 40e6  # the frames in between are 100 MB
    assert late_blocks - early_blocks < final
