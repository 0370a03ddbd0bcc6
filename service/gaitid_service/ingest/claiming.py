"""Taking over an epoch, on whichever replica, from what the database holds of it."""

import hashlib
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_core.results import Track
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.control import Ack, Begin, Refusal
from gaitid_sensors.wire import MalformedMessage
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.ingest.passes import Passes
from gaitid_service.ingest.recorder import Recorder
from gaitid_service.ingest.storing import UNATTENDED_SECONDS
from gaitid_service.ingest.stream import Stream
from gaitid_service.sessions.recordings import load_as_sent
from gaitid_service.sessions.tables import Chunk, Epoch, RecordedSession
from gaitid_service.sightings.recording import SightingUpdate, stored_track
from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.base import new_id

# A pass stays open, and keeps others from its name, for a little while after its last frame.
_LINGER_SECONDS = 5.0


def claim(site: SiteContext, sensor_id: str, begin: Begin, heard_at: float) -> Epoch:
    """From now on, only the returned epoch's `owner` can store its frames."""
    epoch_id = hashlib.blake2b(f"{sensor_id} {begin.epoch}".encode(), digest_size=16).hexdigest()
    with site.db.write() as session:
        epoch = session.get(Epoch, epoch_id) or Epoch(
            id=epoch_id,
            sensor_id=sensor_id,
            sensor_model=begin.sensor_model.value,
            simulated=begin.simulated,
            clock_offset=heard_at - begin.clock,
        )
        if epoch.sensor_model != begin.sensor_model:
            raise MalformedMessage(
                f"the epoch began with a {epoch.sensor_model}, and its model cannot change"
            )
        epoch.owner, epoch.written_at = new_id(), time.time()
        if epoch.unattended_at:
            epoch.unattended_at = epoch.written_at + UNATTENDED_SECONDS
        session.add(epoch)
    return epoch


def resume(site: SiteContext, epoch: Epoch, reply: Callable[[Ack | Refusal], None]) -> Stream:
    """The stream as it stood after its last commit, with its open passes rebuilt from their frames."""
    stream = Stream(epoch, site.settings, reply)
    with site.db.read() as session:
        recorded = session.get(RecordedSession, epoch.session_id) if epoch.session_id else None
        if recorded is None:
            return stream
        recorder = stream.recorder = Recorder(recorded)
        if epoch.open_since is None:
            return stream
        sightings = _sightings_since(session, recorded, epoch.open_since)
        stored = {sighting.id: (stored_track(session, sighting), sighting.delayed) for sighting in sightings}
        skeletons = _frames_of(site, session, recorded, sightings, epoch.open_since)
    rebuilt = recorder.scene.update(skeletons, site.part(GalleryHolder).catch_up(), epoch.last_time)
    recorder.updates += _catch_up(recorder.passes, rebuilt, stored, epoch.clock_offset)
    return stream


def _catch_up(
    passes: Passes, rebuilt: list[Track], stored: dict[str, tuple[Track, bool]], clock_offset: float
) -> Iterator[SightingUpdate]:
    """What the rebuilt scene knows and the stored sightings do not."""
    for key, followed in {each.sighting_id: each for each in map(passes.follow, rebuilt)}.items():
        if key not in stored:
            yield from passes.news(followed)
            continue
        track, followed.delayed = stored.pop(key)
        followed.ended_at = track.end if track.final else None
        if not track.final and (followed.latest.final or followed.latest.end + clock_offset > track.end):
            yield from passes.news(followed)
    for key, (track, delayed) in stored.items():
        if not track.final:  # its frames have been erased, so it cannot go on
            yield passes.update(key, replace(track, final=True), delayed)


def _sightings_since(session: Session, recorded: RecordedSession, since: float) -> list[Sighting]:
    query = select(Sighting).where(
        Sighting.session_id == recorded.id, Sighting.end >= since - _LINGER_SECONDS
    )
    return list(session.scalars(query.order_by(Sighting.start.desc())))


def _frames_of(
    site: SiteContext, session: Session, recorded: RecordedSession, sightings: list[Sighting], since: float
) -> Skeletons:
    """Each of the sightings' tracks from its earliest start, and every other from `since`."""
    starts = {sighting.track_id: min(sighting.start, since) for sighting in sightings}
    skeletons = load_as_sent(site, session, recorded, Chunk.end >= min(starts.values(), default=since))
    earliest = np.array([starts.get(track_id, since) for track_id in skeletons.track_ids])
    return skeletons[skeletons.times + recorded.clock_offset >= earliest[skeletons.rows["track"]]]
