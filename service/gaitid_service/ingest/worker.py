"""The one thread that handles every stream, in ticks that each end in at most one commit."""

import time
from collections import defaultdict, deque

import structlog

from gaitid_core.gallery import Gallery
from gaitid_sensors.control import Ack, Refusal
from gaitid_service.context import SiteContext
from gaitid_service.gallery.background import Background
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.ingest.counters import Counters
from gaitid_service.ingest.storing import store
from gaitid_service.ingest.stream import Stream, Writes
from gaitid_service.jobs import Job
from gaitid_service.live.publishing import publish_frame
from gaitid_service.storage.database import DATABASE_OUTAGES, outage_cause

MAX_OPEN_PASSES = 300  # for one sensor, over all its connections to this replica
_TICK_SECONDS = 0.01
_LIVE_BYTES = 16 * 1024  # a stream with more than this waiting has a backlog
_BACKLOG_SECONDS = 0.015  # what all backlogs together get of a tick
_TURN_BYTES = 64 * 1024
_STORE_SECONDS = 1.0
# A commit costs as much as a hundred frames. These are the least times from one to the next.
_NEWS_SECONDS, _ROUTINE_SECONDS = 0.035, 0.25
_DRAIN_SECONDS = 5.0
_FAULT = Refusal(detail="the service failed to handle the frames; its log has the cause", retry=True)
_CROWDED = Refusal(detail=f"a sensor may have at most {MAX_OPEN_PASSES} tracks in view", retry=False)
_SUPERSEDED = Refusal(detail="the epoch has been taken over; begin it again to go on", retry=True)

log = structlog.get_logger()


class IngestWorker:
    def __init__(self, site: SiteContext) -> None:
        self.counters = Counters()
        self.job = Job("ingest", self.tick, _TICK_SECONDS)
        self._site = site
        self._streams: list[Stream] = []
        self._joining: deque[Stream] = deque()
        self._committed_at = 0.0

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
                stream.detached = True
            self.tick()

    def tick(self) -> None:
        while self._joining:
            self._streams.append(self._joining.popleft())
        self._site.part(Background).streams = len(self._streams)
        if not self._streams:
            return
        gallery = self._site.part(GalleryHolder).current
        backlogs, passes = [], defaultdict[str, int](int)
        for stream in self._streams:
            passes[stream.sensor_id] += stream.open_passes
            if passes[stream.sensor_id] > MAX_OPEN_PASSES and stream.inbox:
                stream.refusal = _CROWDED
            elif stream.received_bytes - stream.handled_bytes > _LIVE_BYTES:
                backlogs.append(stream)
            elif stream.inbox or stream.ending:
                self._handle(stream, gallery, _LIVE_BYTES)
        self._serve_backlogs(backlogs, gallery)
        self._commit_what_is_due()

    def _serve_backlogs(self, backlogs: list[Stream], gallery: Gallery) -> None:
        deadline = time.monotonic() + _BACKLOG_SECONDS
        turns = deque(sorted(backlogs, key=lambda stream: stream.served_at))
        while turns:
            stream = turns.popleft()
            self._handle(stream, gallery, _TURN_BYTES)
            stream.served_at = time.monotonic()
            if stream.inbox and not stream.refusal:
                turns.append(stream)
            if turns and stream.served_at >= deadline:
                self.job.wake()
                return

    def _handle(self, stream: Stream, gallery: Gallery, budget: int) -> None:
        try:
            stream.handle(gallery, budget)
            publish_frame(self._site, stream)
        except Exception:
            log.exception("a stream's frames could not be handled", sensor_id=stream.sensor_id)
            self._drop(stream, _FAULT)

    def _commit_what_is_due(self) -> None:
        now = time.monotonic()
        urgent, news, aged, leaving = [], [], [], []
        for stream in self._streams:
            unstored = stream.handled_bytes - stream.stored_bytes
            if stream.refusal or stream.ended or (stream.detached and not (stream.inbox or stream.ending)):
                leaving.append(stream)
                urgent.append(stream)
            elif unstored >= _TURN_BYTES:
                urgent.append(stream)
            elif stream.has_news:
                news.append(stream)
            # One that only waits for its turn is stored too, which shows that it is still attended.
            elif (unstored or stream.inbox) and now - stream.stored_at >= _STORE_SECONDS:
                aged.append(stream)
            elif (
                stream.acknowledged_bytes < stream.stored_bytes
                and now - stream.acknowledged_at >= _STORE_SECONDS
            ):
                self._acknowledge(stream)
        waited = now - self._committed_at
        if urgent or (news and waited >= _NEWS_SECONDS) or (aged and waited >= _ROUTINE_SECONDS):
            self._committed_at = now
            self._commit([(stream, stream.writes()) for stream in urgent + news + aged])
        for stream in leaving:
            self._drop(stream, stream.refusal)

    def _commit(self, pending: list[tuple[Stream, Writes]]) -> None:
        try:
            owners = store(self._site, [writes for _, writes in pending])
        except DATABASE_OUTAGES as error:
            # What these streams hold is now ahead of the database. Their agents resume from what it has.
            self.counters.failed_commits += 1
            log.warning("frames could not be stored", cause=outage_cause(error))
            for stream, _ in pending:
                self._drop(stream, Refusal(detail=outage_cause(error), retry=True))
        except Exception:
            self.counters.failed_commits += 1
            if len(pending) == 1:
                log.exception("a stream's frames could not be stored", sensor_id=pending[0][0].sensor_id)
                self._drop(pending[0][0], _FAULT)
            else:
                for each in pending:
                    self._commit([each])
        else:
            now = time.monotonic()
            for stream, writes in pending:
                if stream.owner not in owners:
                    self._drop(stream, _SUPERSEDED)
                    continue
                self.counters.count(writes, now - stream.arrived_at)
                # An acknowledgement costs more than a frame, so it waits unless the agent is waiting.
                stream.stored_sequence = writes.next_sequence
                if (
                    writes.ended
                    or stream.refusal
                    or stream.stored_bytes - stream.acknowledged_bytes >= _TURN_BYTES
                ):
                    self._acknowledge(stream)

    def _acknowledge(self, stream: Stream) -> None:
        stream.reply(Ack(next=stream.stored_sequence, ended=stream.ended))
        stream.acknowledged_at, stream.acknowledged_bytes = time.monotonic(), stream.stored_bytes

    def _drop(self, stream: Stream, refusal: Refusal | None) -> None:
        if stream in self._streams:
            self._streams = [other for other in self._streams if other is not stream]
            stream.inbox.clear()
            if refusal:
                self.counters.refused_streams += 1
                stream.reply(refusal)
