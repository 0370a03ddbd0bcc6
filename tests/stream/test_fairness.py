"""One sensor's backlog, or one viewer's stall, holds up nobody else."""

import asyncio
import json

from gaitid_sensors import wire
from gaitid_sensors.frames import frames_of
from gaitid_service.events.bus import Bus
from gaitid_service.ingest import worker as worker_module
from gaitid_service.live.viewer import Viewer
from tests.support.streaming import sensor_named, sightings, stream_without_socket, walking


def test_a_live_sensor_is_served_in_the_tick_in_which_a_backlog_only_takes_a_turn(server, name, monkeypatch):
    monkeypatch.setattr(worker_module, "_BACKLOG_SECONDS", 0)
    worker, streams = worker_module.IngestWorker(server.site), {}
    for sensor, seconds in ((f"{name}-backlog", 40), (name, 1)):
        stream = streams[sensor] = stream_without_socket(server, sensor, lambda reply: None)
        for sequence, frame in enumerate(frames_of(walking(1, seconds=seconds, radius=1.5))):
            stream.inbox.append(wire.encode(sequence, [frame]))
        stream.received_bytes, stream.ending = sum(map(len, stream.inbox)), True
        worker.add(stream)
    worker.tick()
    assert [each["final"] for each in sightings(server, name)] == [True]
    assert 0 < len(streams[f"{name}-backlog"].inbox) < 1200
    worker.drain()
    assert sensor_named(server, f"{name}-backlog")["frames"] == 1200


class Browser:
    """A websocket whose reader can stop, as a full TCP window makes one."""

    def __init__(self):
        self.reading, self.frames = asyncio.Event(), asyncio.Queue()
        self.requests = asyncio.Queue()
        self.requests.put_nowait({"type": "websocket.receive", "text": '{"sensors": ["door"]}'})
        self.receive = self.requests.get

    async def accept(self):
        pass

    async def send_text(self, text):
        await self.reading.wait()
        for frame in json.loads(text)["frames"]:
            self.frames.put_nowait(frame)


def test_a_stalled_viewer_skips_to_the_newest_frame_while_another_gets_them_all():
    async def watch():
        bus, stalled, keen = Bus(), Browser(), Browser()
        keen.reading.set()
        async with asyncio.TaskGroup() as viewers:
            for browser in (stalled, keen):
                viewers.create_task(Viewer(bus, browser).serve())
            await asyncio.sleep(0)
            for number in range(10):
                bus.deliver("live.door", b"%d" % number)
                assert await keen.frames.get() == number
            stalled.reading.set()
            received = [await stalled.frames.get()]
            while received[-1] != 9:
                received.append(await stalled.frames.get())
            assert len(received) <= 2  # the one that was being sent, and the newest
            for browser in (stalled, keen):
                browser.requests.put_nowait({"type": "websocket.disconnect"})

    asyncio.run(watch())
