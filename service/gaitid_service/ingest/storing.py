"""The group commit: many streams' frames, sightings and positions in one transaction."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select, text

from gaitid_service.context import SiteContext
from gaitid_service.ingest.recorder import Rows
from gaitid_service.ingest.stream import Writes
from gaitid_service.sensors.tables import Sensor
from gaitid_service.sessions.recordings import seal_rows
from gaitid_service.sessions.tables import Epoch
from gaitid_service.sightings.recording import erased_among, record

UNATTENDED_SECONDS = 10.0

_OWNERS = (
    select(Epoch.owner, Sensor.id, Sensor.name)
    .join(Sensor)
    .where(Epoch.id.in_(bindparam("ids", expanding=True)))
)
_UPSERT_SESSION = text(
    """INSERT INTO sessions
        (id, sensor_id, sensor_model, simulated, start, "end", clock_offset, method, stranger_rate)
    VALUES (:id, :sensor_id, :sensor_model, :simulated, :start, :until, :clock_offset, :method,
        :stranger_rate)
    ON CONFLICT (id) DO UPDATE SET "end" = excluded."end" """
)
_INSERT_CHUNK = text(
    """INSERT INTO chunks (session_id, track_id, start, "end", size, data)
    VALUES (:session_id, :track_id, :start, :end, :size, :data)"""
)
_UPDATE_EPOCH = text(
    """UPDATE epochs SET next_sequence = :next_sequence, last_time = :last_time, session_id = :session_id,
        open_since = :open_since, unattended_at = :unattended_at, written_at = :now, ended = :ended
    WHERE id = :id"""
)
_UPDATE_SENSOR = text(
    """UPDATE sensors SET sensor_model = :sensor_model, simulated = :simulated, occupied = :occupied,
        frames = frames + :frames, lost = lost + :lost, frame_at = coalesce(:frame_at, frame_at),
        fps = coalesce(:fps, fps), tilt = coalesce(:tilt, tilt), height = coalesce(:height, height)
    WHERE id = :id"""
)


def store(site: SiteContext, all_writes: Sequence[Writes]) -> set[str]:
    """Commit the writes of those who still own their epoch, and return these owners."""
    sealed = [
        (writes.owner, chunk.sighting_id, _chunk_row(site, part.session.id, part.session.clock_offset, chunk))
        for writes in all_writes
        for part in writes.sessions
        for chunk in part.chunks
    ]
    with site.db.write(shared=True) as session:
        connection, now = session.connection(), time.time()
        found = connection.execute(_OWNERS, {"ids": [writes.epoch_id for writes in all_writes]}).all()
        owners = {owner for owner, _, _ in found}
        allowed = sorted(
            (each for each in all_writes if each.owner in owners), key=lambda each: each.sensor_id
        )
        parts = [part for writes in allowed for part in writes.sessions]
        updates = [update for part in parts for update in part.updates]
        erased = erased_among(
            session, {key for _, key, _ in sealed if key} | {u.sighting_id for u in updates}
        )
        for statement, rows in (
            (_UPDATE_SENSOR, [{"id": writes.sensor_id, **writes.reading._asdict()} for writes in allowed]),
            (_UPDATE_EPOCH, [_epoch_row(writes, now) for writes in allowed]),
            (_UPSERT_SESSION, [{**vars(part.session), "until": part.end} for part in parts]),
            (_INSERT_CHUNK, [row for owner, key, row in sealed if owner in owners and key not in erased]),
        ):
            if rows:
                connection.execute(statement, rows)
        record(site, session, updates, {sensor_id: name for _, sensor_id, name in found}, erased)
    return owners


def _chunk_row(site: SiteContext, session_id: str, clock_offset: float, chunk: Rows) -> dict[str, Any]:
    data = seal_rows(site, chunk.rows)
    return {
        "session_id": session_id,
        "track_id": chunk.track_id,
        "start": chunk.start + clock_offset,
        "end": chunk.end + clock_offset,
        "size": len(data),
        "data": data,
    }


def _epoch_row(writes: Writes, now: float) -> dict[str, Any]:
    return {
        "id": writes.epoch_id,
        "next_sequence": writes.next_sequence,
        "last_time": writes.last_time,
        "session_id": writes.session_id,
        "open_since": writes.open_since,
        "unattended_at": now + UNATTENDED_SECONDS if writes.awaiting_frames else None,
        "now": now,
        "ended": writes.ended,
    }
