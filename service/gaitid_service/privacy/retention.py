"""Deletes what has had its time, in short transactions. Whatever a legal hold covers stays."""

import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import structlog
from sqlalchemy import SQLColumnExpression, exists, func, select
from sqlalchemy.orm import Session

from gaitid_service.access.principals import SYSTEM
from gaitid_service.alerts.schemas import Kind
from gaitid_service.alerts.tables import Alert, AlertedPass
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.events.tables import Event
from gaitid_service.outbox.tables import Delivery
from gaitid_service.privacy.deleting import (
    BATCH,
    delete_messages,
    delete_recordings,
    delete_where,
    empty_log,
    shrink_file,
    work_through,
)
from gaitid_service.privacy.settings import RetentionSettings
from gaitid_service.privacy.tables import HELD, SweptSession, covers
from gaitid_service.replay.tables import ReplayImport
from gaitid_service.sensors.tables import Outage
from gaitid_service.sessions.tables import Chunk, RecordedSession
from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.tables import Fact

RECORDED_BYTES = "recorded_bytes"
_DAY = 86400
_REMOVABLE_RECORDING = (
    Sighting.recorded == True,  # noqa: E712 (spelt so for the index)
    Sighting.final,
    (Sighting.review + "").is_(None),
    ~exists().where(AlertedPass.sighting_id == Sighting.id).correlate(Sighting),
    ~HELD,
)
_SESSION_HELD = exists().where(covers(RecordedSession.sensor_id, RecordedSession.start, RecordedSession.end))
log = structlog.get_logger()


def sweep(site: SiteContext, now: float | None = None) -> Iterator[None]:
    """Yields between transactions, where the caller may stop."""
    removed: dict[str, int] = defaultdict(int)
    for what, steps in _stages(site, time.time() if now is None else now):
        for count in steps:
            removed[what] += count
            yield
    if any(removed.values()):
        with site.db.write() as session:
            audit(
                site, session, SYSTEM, "retention.run", None, **{what: n for what, n in removed.items() if n}
            )
        for _ in shrink_file(site):
            yield
    empty_log(site)


def _stages(site: SiteContext, now: float) -> Iterator[tuple[str, Iterator[int]]]:
    settings = site.settings.group(RetentionSettings)
    # Nothing outlasts the sightings, and no stranger's frames outlast a colleague's.
    sightings = now - settings.sighting_days * _DAY
    recordings = max(sightings, now - settings.recording_days * _DAY)
    unknown = max(recordings, now - settings.unknown_recording_days * _DAY)
    expired = partial(work_through, site, delete_recordings, *_REMOVABLE_RECORDING)
    rows = partial(_delete_rows, site)

    yield (
        "sightings",
        work_through(site, _delete_sightings, Sighting.start < sightings, Sighting.final, ~HELD),
    )
    yield "frame_bytes", expired(Sighting.start < recordings)
    yield "frame_bytes", expired(Sighting.start < unknown, (Sighting.identity_id + "").is_(None))
    yield "fragments", _delete_fragments(site, unknown)
    yield "frame_bytes_over_quota", _enforce_quota(site, settings.recording_quota_bytes)
    yield "imports", rows(ReplayImport, ReplayImport.created_at < unknown, batch=1)
    yield "events", rows(Event, Event.time < max(sightings, now - settings.event_days * _DAY))
    yield "undelivered", rows(Delivery, Delivery.created_at < sightings)
    yield (
        "alerts",
        rows(
            Alert,
            Alert.time < sightings,
            (Alert.kind != Kind.OFFLINE.value) | Alert.resolved_at.is_not(None),
            ~exists().where(AlertedPass.alert_id == Alert.id),
            ~exists().where(
                covers(Alert.sensor_id, Alert.time, func.coalesce(Alert.resolved_at, Alert.time))
            ),
        ),
    )
    outage_held = exists().where(covers(Outage.sensor_id, Outage.start, Outage.end))
    yield "outages", rows(Outage, Outage.end < sightings, ~outage_held)
    over = min(sightings, now - _DAY)  # a sensor that comes back may still add to a younger session
    unused = ~exists().where(Sighting.session_id == RecordedSession.id)
    old = (RecordedSession.start < over) & (RecordedSession.end < over)
    yield "sessions", rows(RecordedSession, old, unused, ~_SESSION_HELD, batch=BATCH)


def _delete_sightings(session: Session, sighting_ids: list[str]) -> int:
    delete_recordings(session, sighting_ids)
    delete_messages(session, sighting_ids)
    return delete_where(session, Sighting, Sighting.id.in_(sighting_ids))


def _delete_rows(
    site: SiteContext, table: type[Any], *conditions: SQLColumnExpression[bool], batch: int = 2000
) -> Iterator[int]:
    some = select(table.id).where(*conditions).limit(batch).correlate(None)
    while True:
        with site.db.write() as session:
            count = delete_where(session, table, table.id.in_(some))
        yield count
        if count < batch:
            return


def _delete_fragments(site: SiteContext, before: float) -> Iterator[int]:
    """A body that flickered into view for an instant left frames and no sighting."""
    swept = exists().where(SweptSession.session_id == RecordedSession.id)
    due = select(RecordedSession.id).where(RecordedSession.end < before, ~swept, ~_SESSION_HELD)
    with site.db.read() as session:
        session_ids = session.scalars(due).all()
    for session_id in session_ids:
        with site.db.write() as session:
            if not session.scalar(due.where(RecordedSession.id == session_id)):
                continue
            count = delete_where(session, Chunk, Chunk.id.in_(_fragments(session, session_id)))
            session.add(SweptSession(session_id=session_id))
        yield count


def _fragments(session: Session, session_id: str) -> list[int]:
    passes = select(Sighting.track_id, Sighting.start, Sighting.end, Sighting.recorded)
    kept = sorted(
        row[:3] for row in session.execute(passes.where(Sighting.session_id == session_id)) if row.recorded
    )
    chunks = select(Chunk.id, Chunk.track_id, Chunk.start, Chunk.end).where(Chunk.session_id == session_id)
    fragments = []
    for chunk_id, track_id, start, end in session.execute(chunks):
        # One track's passes follow one another, so only the last to begin by then can reach the chunk.
        place = bisect_right(kept, (track_id, end), key=lambda each: each[:2])
        if not place or kept[place - 1][0] != track_id or kept[place - 1][2] < start:
            fragments.append(chunk_id)
    return fragments


def _enforce_quota(site: SiteContext, quota: int) -> Iterator[int]:
    with site.db.read() as session:
        used = int(session.scalar(select(func.sum(Chunk.size))) or 0)

    def free_just_enough(session: Session, sighting_ids: list[str]) -> int:
        freed = 0
        for sighting_id in sorted(sighting_ids):  # ids begin with their time
            if used - freed > quota:
                freed += delete_recordings(session, [sighting_id])
        return freed

    batches = work_through(site, free_just_enough, *_REMOVABLE_RECORDING)
    while used > quota and (freed := next(batches, None)) is not None:
        used -= freed
        yield freed
    if used > quota:
        log.warning("recordings under a hold, alert or review exceed the quota", used=used, quota=quota)
    with site.db.write() as session:
        session.merge(Fact(name=RECORDED_BYTES, value=str(used)))
