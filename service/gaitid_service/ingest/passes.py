"""Follows one session's passes, and turns what the scene says of them into updates of sightings."""

import time
from dataclasses import dataclass

from gaitid_core.results import Track
from gaitid_service.sessions.tables import RecordedSession
from gaitid_service.sessions.timing import in_unix_time, sighting_id
from gaitid_service.sightings.recording import SightingUpdate

DELAYED_SECONDS = 5.0


@dataclass(slots=True)
class OpenPass:
    sighting_id: str
    latest: Track  # in sensor time
    delayed: bool = False
    ended_at: float | None = None  # the end that it was given for want of frames, in Unix time


class Passes:
    def __init__(self, session: RecordedSession) -> None:
        self.open: dict[str, OpenPass] = {}  # by track id
        self.session_id, self._sensor_id = session.id, session.sensor_id
        self._simulated, self._offset = session.simulated, session.clock_offset

    def follow(self, track: Track) -> OpenPass:
        known = self.open.get(track.track_id)
        if known is None or known.latest.start != track.start:
            known = OpenPass(sighting_id(self.session_id, track.track_id, track.start + self._offset), track)
        known.latest = track
        if track.final:
            self.open.pop(track.track_id, None)
        else:
            self.open[track.track_id] = known
        return known

    def news(self, followed: OpenPass) -> list[SightingUpdate]:
        track = in_unix_time(followed.latest, self._offset)
        if followed.ended_at is not None and track.end <= followed.ended_at:
            return []
        followed.delayed |= time.time() - track.end > DELAYED_SECONDS
        return [self.update(followed.sighting_id, track, followed.delayed)]

    def update(self, key: str, track: Track, delayed: bool) -> SightingUpdate:
        return SightingUpdate(key, self.session_id, self._sensor_id, self._simulated, delayed, track)
