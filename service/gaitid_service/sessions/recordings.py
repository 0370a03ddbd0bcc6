"""Recorded frames. They keep the sensor's own times, so that rescoring sees the very numbers seen live."""

from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, and_, or_, select
from sqlalchemy.orm import Session

from gaitid_core.joints import SensorModel
from gaitid_core.skeletons import ROW, Skeletons, rows_in_order
from gaitid_service.context import SiteContext
from gaitid_service.sessions.tables import Chunk, RecordedSession
from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.base import find

# Joins a sighting to the chunks that hold its frames.
CHUNKS_OF_SIGHTING = and_(
    Chunk.session_id == Sighting.session_id,
    Chunk.track_id == Sighting.track_id,
    Chunk.end >= Sighting.start,
    or_(Chunk.start <= Sighting.end, ~Sighting.final),
)


def seal_rows(site: SiteContext, rows: bytes) -> bytes:
    # Column by column, the bytes that hardly change from frame to frame lie together and compress.
    return site.codec.seal(np.frombuffer(rows, np.uint8).reshape(-1, ROW.itemsize).T.tobytes())


def _open_rows(site: SiteContext, data: bytes) -> bytes:
    return np.frombuffer(site.codec.open(data), np.uint8).reshape(ROW.itemsize, -1).T.tobytes()


def load_as_sent(
    site: SiteContext, session: Session, recorded: RecordedSession, *chunks: ColumnElement[bool]
) -> Skeletons:
    """The rows of the chunks that meet the conditions, with the times and order in which they arrived."""
    query = select(Chunk.track_id, Chunk.data).where(Chunk.session_id == recorded.id, *chunks)
    found: list[tuple[Any, bytes]] = [
        (track_id, _open_rows(site, data)) for track_id, data in session.connection().execute(query)
    ]
    slots = {track_id: slot for slot, track_id in enumerate(sorted({track_id for track_id, _ in found}))}
    rows = np.frombuffer(bytearray().join(part for _, part in found), ROW)
    rows["track"] = np.repeat(
        [slots[track_id] for track_id, _ in found], [len(part) // ROW.itemsize for _, part in found]
    )
    ordered = rows_in_order(rows, np.lexsort((rows["track"], rows["time"])))
    return Skeletons(ordered, tuple(slots), SensorModel(recorded.sensor_model))


def load_session(
    site: SiteContext,
    session: Session,
    session_id: str,
    since: float | None = None,
    until: float | None = None,
) -> Skeletons:
    """What is still kept of a session from `since` to `until`, both included, in Unix time."""
    recorded = find(session, RecordedSession, session_id, "session")
    since, until = recorded.start if since is None else since, recorded.end if until is None else until
    return _load(site, session, recorded, since, until)


def load_sighting(site: SiteContext, session: Session, sighting_id: str) -> Skeletons:
    """What is still kept of one pass, in Unix time. An open pass is up to a second behind the sensor."""
    sighting = find(session, Sighting, sighting_id, "sighting")
    recorded = find(session, RecordedSession, sighting.session_id, "session")
    until = sighting.end if sighting.final else recorded.end
    return _load(site, session, recorded, sighting.start, until, Chunk.track_id == sighting.track_id)


def _load(
    site: SiteContext,
    session: Session,
    recorded: RecordedSession,
    since: float,
    until: float,
    *chunks: ColumnElement[bool],
) -> Skeletons:
    skeletons = load_as_sent(site, session, recorded, Chunk.end >= since, Chunk.start <= until, *chunks)
    skeletons.rows["time"] += recorded.clock_offset
    return skeletons[(skeletons.times >= since) & (skeletons.times <= until)]
