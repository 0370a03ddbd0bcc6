"""The one thread that handles every stream, in ticks that each begin at most one commit."""

import time
from collections import deque

import structlog

from gaitid_core.gallery import Gallery
from gaitid_sensors.control import Refusal
from gaitid_service.context import SiteContext
from gaitid_service.gallery.background import Background
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.ingest.committer import FAULT, TURN_BYTES, Committer
from gaitid_service.ingest.counters import Counters
from gaitid_service.ingest.stream import Stream
from gaitid_service.jobs import Job
from gaitid_service.live.publishing import publish_frame

MAX_OPEN_PASSES = 300  # for one sensor, over all its connections to this replica
_TICK_SECONDS = 0.025  # also the least time between commits of news, which are costly
_LIVE_BYTES = 16 * 1024  # a stream with more than this waiting has a backlog
_BACKLOG_SECONDS = 0.015  # what all backlogs together get of a tick
_REST_SECONDS = 0.25  # the longest that a stream goes unattended, when nothing in it is due
_DRAIN_SECONDS = 5.0
_CROWDED = Refusal(detail=f"a sensor may have at most {MAX_OPEN_PASSES} tracks in view", retry=False)

log = structlog.get_logger()


class IngestWorker:
    def __init__(self, site: SiteContext) -> None:
        self.counters = Counters()
        self.job = Job("ingest", self.tick, _TICK_SECONDS, steady=True)
        self._site = site
        self._streams: list[Stream] = []
        self._by_sensor: dict[str, list[Stream]] = {}
        self._joining: deque[Stream] = deque()
        self._committer = Committer(site, self.counters, self._drop)

    def add(self, stream: Stream) -> None:
        """Safe from any thread. The worker lets go of it once it has ended, been refused or detached."""
        self._joining.append(stream)

    @property
    def streams(self) -> int:
        return len(self._streams) + len(self._joining)

    @property
    def open_passes(self) -> int:
        return sum(stream.open_passes for stream in self._streams)

    @property
    def queued_bytes(self) -> int:
        return sum(stream.received_bytes - stream.handled_bytes for stream in self._streams)

    def drain(self) -> None:
        """Store what has arrived, once the job has stopped. Agents still hold whatever is left."""
        deadline = time.monotonic() + _DRAIN_SECONDS
        while self.streams and time.monotonic() < deadline:
            for stream in (*self._streams, *self._joining):
                stream.detach()
            self.tick()
        self._committer.close()

    def tick(self) -> None:
        while self._joining:
            self._streams.append(stream := self._joining.popleft())
            self._by_sensor.setdefault(stream.sensor_id, []).append(stream)
        self._site.part(Background).streams = len(self._streams)
        now = time.monotonic()
        attended = [stream for stream in self._streams if stream.attend_at <= now]
        gallery, backlogs = self._site.part(GalleryHolder).current, []
        for stream in attended:
            stream.attend_at = now + _REST_SECONDS  # first, so that a call made meanwhile is not lost
            if stream.inbox and self._is_crowded(stream):
                stream.refusal = _CROWDED
            elif stream.received_bytes - stream.handled_bytes > _LIVE_BYTES:
                backlogs.append(stream)
            elif stream.inbox or stream.ending:
                self._handle(stream, gallery, _LIVE_BYTES)
        self._serve_backlogs(backlogs, gallery)
        self._committer.commit_what_is_due(attended)

    def _is_crowded(self, stream: Stream) -> bool:
        """A sensor's newer connections give way to its older."""
        passes = 0
        for each in self._by_sensor[stream.sensor_id]:
            passes += each.open_passes
            if each is stream:
                break
        return passes > MAX_OPEN_PASSES

    def _serve_backlogs(self, backlogs: list[Stream], gallery: Gallery) -> None:
        deadline = time.monotonic() + _BACKLOG_SECONDS
        turns = deque(sorted(backlogs, key=lambda stream: stream.served_at))
        while turns:
            stream = turns.popleft()
            self._handle(stream, gallery, TURN_BYTES)
            stream.served_at = time.monotonic()
            if stream.inbox and not stream.refusal:
                turns.append(stream)
            if turns and stream.served_at >= deadline:
                for waiting in turns:
                    waiting.attend_at = 0.0
                self.job.wake()
                return

    def _handle(self, stream: Stream, gallery: Gallery, budget: int) -> None:
        try:
            stream.handle(gallery, budget)
            publish_frame(self._site, stream)
        except Exception:
            log.exception("a stream's frames could not be handled", sensor_id=stream.sensor_id)
            self._drop(stream, FAULT)

    def _drop(self, stream: Stream, refusal: Refusal | None) -> None:
        if not stream.dropped:
            stream.dropped = True
            self._streams = [other for other in self._streams if other is not stream]
            self._by_sensor[stream.sensor_id].remove(stream)
            stream.inbox.clear()
            if refusal:
                self.counters.refused_streams += 1
                stream.reply(refusal)
