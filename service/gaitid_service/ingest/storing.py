"""The group commit: many streams' frames, sightings and positions in one transaction."""

import time
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from gaitid_service.context import SiteContext
from gaitid_service.ingest.recorder import Rows, SessionRow
from gaitid_service.ingest.stream import Writes
from gaitid_service.sessions.recordings import seal_rows
from gaitid_service.sightings.recording import erased_among, record
from gaitid_service.storage.bulk import execute_many, insert_many, select_in

UNATTENDED_SECONDS = 10.0

_OWNERS = "SELECT owner, s.id, s.name FROM epochs e JOIN sensors s ON s.id = sensor_id WHERE e.id IN ({})"
_UPDATE_SENSOR = """
    UPDATE sensors SET sensor_model = ?, simulated = ?, occupied = ?, frames = frames + ?, lost = lost + ?,
        frame_at = coalesce(?, frame_at), fps = coalesce(?, fps), tilt = coalesce(?, tilt),
        height = coalesce(?, height)
    WHERE id = ?
"""
_sensor_values = attrgetter(
    "sensor_model", "simulated", "occupied", "frames", "lost", "frame_at", "fps", "tilt", "height"
)
_UPDATE_EPOCH = """
    UPDATE epochs SET next_sequence = ?, last_time = ?, session_id = ?, open_since = ?, ended = ?,
        unattended_at = ?, written_at = ?
    WHERE id = ?
"""
_epoch_values = attrgetter("next_sequence", "last_time", "session_id", "open_since", "ended")
_UPSERT_SESSION = f"""
    INSERT INTO sessions ({", ".join(SessionRow._fields)}, "end") VALUES {{}}
    ON CONFLICT (id) DO UPDATE SET "end" = excluded."end"
"""
_INSERT_CHUNK = 'INSERT INTO chunks (session_id, track_id, start, "end", size, data) VALUES {}'


def store(site: SiteContext, all_writes: Sequence[Writes]) -> set[str]:
    """Commit the writes of those who still own their epoch, and return these owners."""
    sealed = [
        (writes.owner, chunk.sighting_id, _chunk_row(site, part.session, chunk))
        for writes in all_writes
        for part in writes.sessions
        for chunk in part.chunks
    ]
    # Taking an epoch over and erasing are ordinary writes, so neither can come between check and commit.
    with site.db.write(shared=True) as session:
        connection, now = session.connection(), time.time()
        found = select_in(connection, _OWNERS, [writes.epoch_id for writes in all_writes])
        owners = {owner for owner, _, _ in found}
        # Replicas that lock sensors in one order cannot deadlock.
        allowed = sorted((each for each in all_writes if each.owner in owners), key=attrgetter("sensor_id"))
        parts = [part for writes in allowed for part in writes.sessions]
        updates = [update for part in parts for update in part.updates]
        passes = {key for _, key, _ in sealed if key} | {update.sighting_id for update in updates}
        erased = erased_among(session, passes)
        chunks = [row for owner, key, row in sealed if owner in owners and key not in erased]
        execute_many(connection, _UPDATE_SENSOR, [(*_sensor_values(w.reading), w.sensor_id) for w in allowed])
        execute_many(connection, _UPDATE_EPOCH, [_epoch_row(writes, now) for writes in allowed])
        insert_many(connection, _UPSERT_SESSION, [(*part.session, part.end) for part in parts])
        insert_many(connection, _INSERT_CHUNK, chunks)
        record(site, session, updates, {sensor_id: name for _, sensor_id, name in found}, erased)
    return owners


def _chunk_row(site: SiteContext, session: SessionRow, chunk: Rows) -> tuple[Any, ...]:
    data, offset = seal_rows(site, chunk.rows), session.clock_offset
    return session.id, chunk.track_id, chunk.start + offset, chunk.end + offset, len(data), data


def _epoch_row(writes: Writes, now: float) -> tuple[Any, ...]:
    unattended_at = now + UNATTENDED_SECONDS if writes.reading.occupied else None
    return *_epoch_values(writes), unattended_at, now, writes.epoch_id
