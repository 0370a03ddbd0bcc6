"""One epoch of one sensor, while a connection to this replica carries it."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from gaitid_core.gallery import Gallery
from gaitid_core.joints import SensorModel
from gaitid_sensors.control import Ack, Refusal
from gaitid_sensors.wire import Batch, MalformedMessage, decode, last_time
from gaitid_service.ingest.recorder import FIRST_HOP, Recorder, SessionWrites
from gaitid_service.sensors.readings import Meter, Reading
from gaitid_service.sessions.tables import Epoch, RecordedSession
from gaitid_service.sessions.timing import derived_id
from gaitid_service.settings import Settings

MAX_FRAME_RATE = 1000  # by the sensor's clock, so that no backlog can reach it
# An unpaced replay runs ahead of the service's clock. Further ahead, sightings would outstay their retention.
_MOST_SECONDS_AHEAD = 7 * 86400.0


@dataclass(slots=True)
class Writes:
    """What one stream adds to a commit."""

    epoch_id: str
    owner: str
    sensor_id: str
    next_sequence: int
    last_time: float | None
    session_id: str | None
    open_since: float | None
    ended: bool
    reading: Reading
    arrived_at: float  # by the monotonic clock: the first frame that brought news
    sessions: list[SessionWrites] = field(default_factory=list)


class Stream:
    """The connection's handler touches only the attributes in the first group; the worker does the rest."""

    def __init__(self, epoch: Epoch, settings: Settings, reply: Callable[[Ack | Refusal], None]) -> None:
        self.inbox: deque[bytes] = deque()
        self.received_bytes = 0
        self.attend_at = 0.0  # when the worker is next to look; 0 for as soon as it can
        self.called_at: float | None = None  # when a message that is still waiting called for it
        self.due = -math.inf  # the frame time before which messages can wait, to be handled together
        self.ending = False  # the agent has said that the inbox holds the epoch's last frames
        self.detached = False  # the connection has gone

        self.reply = reply
        self.epoch_id, self.owner, self.sensor_id = epoch.id, epoch.owner, epoch.sensor_id
        self.clock_offset, self.sensor_model = epoch.clock_offset, SensorModel(epoch.sensor_model)
        self.next_sequence = epoch.next_sequence
        self.ended = self.dropped = False
        self.handled_bytes = self.handed_bytes = self.bytes_at_last_ack = 0  # handed to a commit
        self.unsent: Ack | None = None  # of frames that are stored
        self.handed_at = self.acknowledged_at = self.arrived_at = self.served_at = time.monotonic()
        self.refusal: Refusal | None = None
        self.recorder: Recorder | None = None
        self.newest: Batch | None = None
        self.meter = Meter(epoch.sensor_model, epoch.simulated)
        self._epoch, self._settings = epoch, settings
        self._last_time = epoch.last_time
        self._paid_until = -math.inf  # when the frames so far would have ended at the highest rate
        self._closed_sessions: list[SessionWrites] = []

    @property
    def has_news(self) -> bool:
        return bool(self._closed_sessions or (self.recorder and self.recorder.updates))

    @property
    def is_leaving(self) -> bool:
        return bool(self.refusal or self.ended or (self.detached and not (self.inbox or self.ending)))

    @property
    def open_passes(self) -> int:
        recorder = self.recorder  # read once, since metrics ask from another thread
        return len(recorder.scene) if recorder else 0

    def put(self, message: bytes) -> None:
        """For the connection's handler, as are the next two."""
        self.received_bytes += len(message)
        self.inbox.append(message)
        if not last_time(message) < self.due:
            self._call_worker()

    def end(self) -> None:
        self.ending = True
        self._call_worker()

    def detach(self) -> None:
        self.detached = True
        self._call_worker()

    def _call_worker(self) -> None:
        self.called_at, self.attend_at = self.called_at or time.monotonic(), 0.0

    def handle(self, gallery: Gallery, budget: int) -> None:
        """Work through about `budget` bytes of the inbox."""
        if not self.has_news:  # or else the frames that brought it are still waiting
            self.arrived_at = self.called_at or time.monotonic()
        if self.received_bytes - self.handled_bytes <= budget:
            self.called_at = None
        inbox, limit = self.inbox, self.handled_bytes + budget
        try:
            while inbox and self.handled_bytes < limit:
                message = inbox.popleft()
                self.handled_bytes += len(message)
                self._accept(decode(message), gallery)
        except MalformedMessage as error:
            self.refusal = Refusal(detail=str(error), retry=False)
        if (now := self._last_time) is not None:
            if self.recorder:
                self.recorder.advance(gallery, now)
            self.due = self.recorder.due(now) if self.recorder else now + FIRST_HOP
        if self.ending and not inbox and not self.refusal:
            self._close_session(gallery)
            self.ended = True

    def writes(self) -> Writes:
        """Hand over all that is not yet stored."""
        sessions, self._closed_sessions = self._closed_sessions, []
        recorder, open_since = self.recorder, None
        if recorder and self._last_time is not None:
            open_since = recorder.open_since(self._last_time)
            if unsaved := recorder.writes():
                sessions.append(unsaved)
        self.handed_bytes, self.handed_at = self.handled_bytes, time.monotonic()
        return Writes(
            self.epoch_id,
            self.owner,
            self.sensor_id,
            self.next_sequence,
            self._last_time,
            session_id=recorder.passes.session_id if recorder else None,
            open_since=open_since,
            ended=self.ended,
            reading=self.meter.read(occupied=open_since is not None),
            arrived_at=self.arrived_at,
            sessions=sessions,
        )

    def _accept(self, batch: Batch, gallery: Gallery) -> None:
        skipped = batch.sequence - self.next_sequence
        if skipped < 0:
            if skipped + batch.frames > 0:
                raise MalformedMessage(f"the message lies across frame {self.next_sequence}, which is next")
            self.meter.repeated += batch.frames
            return
        latest = time.time() + _MOST_SECONDS_AHEAD - self.clock_offset
        if self._last_time is not None and batch.start <= self._last_time:
            raise MalformedMessage("time must run forward within an epoch; begin another when a clock resets")
        if not -self.clock_offset < batch.start <= batch.end < latest:
            raise MalformedMessage("the frames' times are far from the clock that `begin` gave")
        self._paid_until = max(self._paid_until, batch.start) + batch.frames / MAX_FRAME_RATE
        if self._paid_until > batch.end + 1:
            raise MalformedMessage(f"a sensor may make at most {MAX_FRAME_RATE:,} frames a second")
        self.next_sequence, self._last_time, self.newest = batch.sequence + batch.frames, batch.end, batch
        self.meter.count(batch, skipped)
        rest = batch if batch.times else None
        while rest:
            if self.recorder is None:
                self.recorder = Recorder(self._new_session(rest.times[0] + self.clock_offset))
            if rest := self.recorder.take(rest):
                self._close_session(gallery)

    def _new_session(self, start: float) -> RecordedSession:
        return RecordedSession(
            id=derived_id(start, self.epoch_id),
            sensor_id=self.sensor_id,
            sensor_model=self._epoch.sensor_model,
            simulated=self._epoch.simulated,
            start=start,
            end=start,
            clock_offset=self.clock_offset,
            method=self._settings.method.value,
            stranger_rate=self._settings.stranger_rate,
        )

    def _close_session(self, gallery: Gallery) -> None:
        if self.recorder:
            self.recorder.close(gallery)
            if unsaved := self.recorder.writes():
                self._closed_sessions.append(unsaved)
            self.recorder = None
