"""Turns one session's rows into decisions and chunks."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from gaitid_core.gait.segmenter import HOP_SECONDS, LOST_SECONDS
from gaitid_core.gallery import Gallery
from gaitid_core.joints import SensorModel
from gaitid_core.results import Method, Track
from gaitid_core.scene import Scene
from gaitid_core.skeletons import ROW
from gaitid_sensors.wire import Batch, skeletons_of
from gaitid_service.ingest.passes import Passes
from gaitid_service.sessions.tables import LONGEST_SESSION, RecordedSession
from gaitid_service.sightings.recording import SightingUpdate

# A session ends once nobody has come by for a while, or at the first lull when it has grown long.
_IDLE_SECONDS, _LULL_SECONDS, _LONG_SECONDS = 300.0, 2.0, 3600.0
_MOST_UNFED_ROWS = 256
FIRST_HOP = HOP_SECONDS - 1e-3


class Rows(NamedTuple):
    """A chunk to be. Times are the sensor's."""

    sighting_id: str | None
    track_id: str
    start: float
    end: float
    rows: bytes


class SessionRow(NamedTuple):
    """The columns of a session that never change."""

    id: str
    sensor_id: str
    sensor_model: str
    simulated: bool
    start: float
    clock_offset: float
    method: str
    stranger_rate: float


@dataclass(slots=True)
class SessionWrites:
    session: SessionRow
    end: float
    chunks: list[Rows] = field(default_factory=list)
    updates: list[SightingUpdate] = field(default_factory=list)


class Recorder:
    def __init__(self, session: RecordedSession) -> None:
        self._session = SessionRow(*(getattr(session, name) for name in SessionRow._fields))
        self.scene = Scene(method=Method(session.method), stranger_rate=session.stranger_rate)
        self.passes = Passes(session)
        self.updates: list[SightingUpdate] = []
        self._sensor_model = SensorModel(session.sensor_model)
        self._offset, self._start, self._end = session.clock_offset, session.start, session.end
        self._unfed: list[Batch] = []
        self._unsaved: list[Batch] = []
        self._unfed_rows = 0
        self._beginnings: dict[str, dict[float, str]] = defaultdict(dict)  # sighting ids by track and start

    def open_since(self, now: float) -> float | None:
        """How far back, in Unix time, frames must be read to rebuild the scene. None if it is empty."""
        if not (len(self.scene) or self._unfed):
            return None
        starts = (each.latest.start for each in self.passes.open.values())
        return min((now - HOP_SECONDS - LOST_SECONDS, *starts)) + self._offset

    def take(self, batch: Batch) -> Batch | None:
        """Take the batch's rows up to the end of this session, and return any that are left."""
        rest = None
        for row, sensor_time in enumerate(batch.times):
            seen = sensor_time + self._offset
            idle, age = seen - self._end, seen - self._start
            if idle > (_LULL_SECONDS if age > _LONG_SECONDS else _IDLE_SECONDS) or age > LONGEST_SESSION:
                batch, rest = batch.part(0, row), batch.part(row, len(batch.times))
                break
            self._end = seen
        if batch.times:
            self._unfed.append(batch)
            self._unsaved.append(batch)
            self._unfed_rows += len(batch.times)
        return rest

    def due(self, now: float) -> float:
        """The time before which no frame can change anything."""
        # Any row not yet fed may begin a pass, of which the scene says nothing before its first hop.
        return min(self.scene.due, (self._unfed[0].times[0] if self._unfed else now) + FIRST_HOP)

    def advance(self, gallery: Gallery, now: float) -> None:
        """Rows wait to be fed along with one that is due."""
        if now >= self.due(now) or self._unfed_rows > _MOST_UNFED_ROWS:
            self._feed(gallery, now)

    def close(self, gallery: Gallery) -> None:
        if self._unfed:
            self._feed(gallery, self._unfed[-1].times[-1])
        self._note(self.scene.close(gallery))

    def writes(self) -> SessionWrites | None:
        """Hand over all that is not yet stored."""
        if not (self._unsaved or self.updates):
            return None
        writes = SessionWrites(self._session, self._end, self._chunks(), self.updates)
        self._unsaved, self.updates = [], []
        self._beginnings.clear()
        return writes

    def _feed(self, gallery: Gallery, now: float) -> None:
        skeletons = skeletons_of(self._unfed, self._sensor_model)
        self._unfed, self._unfed_rows = [], 0
        self._note(self.scene.update(skeletons, gallery, now))

    def _note(self, tracks: Iterable[Track]) -> None:
        for track in tracks:
            followed = self.passes.follow(track)
            self._beginnings[track.track_id][track.start] = followed.sighting_id
            self.updates += self.passes.news(followed)

    def _chunks(self) -> list[Rows]:
        size = ROW.itemsize
        tracks: dict[str, tuple[list[float], list[bytes]]] = defaultdict(lambda: ([], []))
        for batch in self._unsaved:
            for row, track_id in enumerate(batch.track_ids):
                times, rows = tracks[track_id]
                times.append(batch.times[row])
                rows.append(batch.rows[row * size : (row + 1) * size])
        chunks = []
        for track_id, (times, rows) in tracks.items():
            # One id may be several people in turn, whose frames must be erasable apart.
            beginnings = self._beginnings[track_id]
            if current := self.passes.open.get(track_id):
                beginnings[current.latest.start] = current.sighting_id
            starts = sorted(beginnings)
            cuts = pairwise([0, *(bisect_left(times, start) for start in starts), len(times)])
            for key, (first, stop) in zip([None, *map(beginnings.get, starts)], cuts, strict=True):
                if first < stop:
                    chunks.append(
                        Rows(key, track_id, times[first], times[stop - 1], b"".join(rows[first:stop]))
                    )
        return chunks
