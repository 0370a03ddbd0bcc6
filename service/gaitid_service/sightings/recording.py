"""Stores what the pipeline says about passes, many at a time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

import orjson
from sqlalchemy import Connection, select
from sqlalchemy.orm import Session

from gaitid_core.contexts import Context
from gaitid_core.results import Candidate, Cycle, Decision, Track
from gaitid_service.alerts.hooks import on_sightings
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.sightings.tables import Sighting, SightingCandidate
from gaitid_service.storage.bulk import delete_in, insert_many, select_in

_SAID = ("final", "decision", "person_id", "confidence", "threshold", "model_version", "gallery_revision")
_UPSERT_SIGHTING = """
    INSERT INTO sightings (id, session_id, sensor_id, track_id, start, "end", moved, delayed, identity_id,
        final, decision, person_id, confidence, threshold, model_version, gallery_revision, cycles, erased)
    VALUES {}
    ON CONFLICT (id) DO UPDATE SET "end" = excluded."end", moved = excluded.moved, delayed = excluded.delayed,
        final = excluded.final, decision = excluded.decision, person_id = excluded.person_id,
        confidence = excluded.confidence, threshold = excluded.threshold, cycles = excluded.cycles,
        model_version = excluded.model_version, gallery_revision = excluded.gallery_revision,
        identity_id =
            CASE WHEN sightings.review IS NULL THEN excluded.person_id ELSE sightings.identity_id END
"""
_sighting_values = itemgetter(
    "sighting_id",
    "session_id",
    "sensor_id",
    "track_id",
    "start",
    "end",
    "moved",
    "delayed",
    "person_id",
    *_SAID,
)
_INSERT_DECISION = f"INSERT INTO decisions (sighting_id, time, {', '.join(_SAID)}) VALUES {{}}"
_decision_values = itemgetter("sighting_id", "end", *_SAID)
_INSERT_CANDIDATE = "INSERT INTO candidates (sighting_id, rank, person_id, score) VALUES {}"
_OPEN_CANDIDATES = 3  # stored while a pass lasts; its events and its final state have them all
_LABELS = {context: context.label for context in Context}


@dataclass(frozen=True, slots=True)
class SightingUpdate:
    sighting_id: str
    session_id: str
    sensor_id: str
    simulated: bool
    delayed: bool
    track: Track  # in Unix time


def erased_among(session: Session, sighting_ids: Collection[str]) -> set[str]:
    query = "SELECT id FROM sightings WHERE id IN ({}) AND erased"
    return {key for (key,) in select_in(session.connection(), query, sighting_ids)}


def record(
    site: SiteContext,
    session: Session,
    updates: Sequence[SightingUpdate],
    sensor_names: Mapping[str, str],
    erased: Collection[str],
) -> None:
    """Write sightings with their history, events and alerts."""
    if not updates:
        return
    connection = session.connection()
    # The gallery that scored a pass may be a moment older than an erasure.
    named = {candidate.person_id for update in updates for candidate in update.track.candidates}
    gone = _not_enrolled(connection, named)
    events = [
        _event(
            update, _without(update.track, gone, update.sighting_id in erased), sensor_names[update.sensor_id]
        )
        for update in updates
    ]
    latest = {event["sighting_id"]: event for event in events}
    sightings = [
        (*_sighting_values(each), orjson.dumps(each["cycles"]).decode(), False) for each in latest.values()
    ]
    candidates = [
        (key, rank, candidate["person_id"], candidate["score"])
        for key, event in latest.items()
        for rank, candidate in enumerate(event["candidates"][: None if event["final"] else _OPEN_CANDIDATES])
    ]
    insert_many(connection, _UPSERT_SIGHTING, sightings)
    insert_many(connection, _INSERT_DECISION, list(map(_decision_values, events)))
    delete_in(connection, "DELETE FROM candidates WHERE sighting_id IN ({})", latest)
    insert_many(connection, _INSERT_CANDIDATE, candidates)
    emit(site, session, *events)
    on_sightings(site, session, events)


def stored_track(session: Session, sighting: Sighting) -> Track:
    candidates = session.execute(
        select(SightingCandidate.person_id, SightingCandidate.score)
        .where(SightingCandidate.sighting_id == sighting.id)
        .order_by(SightingCandidate.rank)
    )
    return Track(
        track_id=sighting.track_id,
        start=sighting.start,
        end=sighting.end,
        final=sighting.final,
        moved=sighting.moved,
        decision=Decision(sighting.decision),
        person_id=sighting.person_id,
        confidence=sighting.confidence,
        candidates=tuple(Candidate(*row) for row in candidates),
        cycles=tuple(
            Cycle(cycle["start"], cycle["end"], cycle["heading"], Context.from_label(cycle["context"]))
            for cycle in sighting.cycles
        ),
        threshold=sighting.threshold,
        model_version=sighting.model_version,
        gallery_revision=sighting.gallery_revision,
    )


def _not_enrolled(connection: Connection, person_ids: set[str]) -> set[str]:
    """Counted first, since all are there as a rule, and fetching a row for each takes far longer."""
    query = "SELECT {} FROM people WHERE id IN ({{}})"
    if sum(count for (count,) in select_in(connection, query.format("count(*)"), person_ids)) == len(
        person_ids
    ):
        return set()
    return person_ids - {key for (key,) in select_in(connection, query.format("id"), person_ids)}


def _without(track: Track, gone: Collection[str], erased: bool) -> Track:
    if erased:
        track = replace(track, cycles=())
    elif not gone:
        return track
    if erased or track.person_id in gone:
        # Listing the runners-up alone would put suspicion on somebody else.
        return replace(track, decision=Decision.INSUFFICIENT, person_id=None, confidence=None, candidates=())
    kept = tuple(candidate for candidate in track.candidates if candidate.person_id not in gone)
    return replace(
        track, candidates=kept, confidence=track.confidence if kept[:1] == track.candidates[:1] else None
    )


def _event(update: SightingUpdate, track: Track, sensor_name: str) -> dict[str, Any]:
    return {
        "type": "identity",
        "sighting_id": update.sighting_id,
        "session_id": update.session_id,
        "sensor": sensor_name,
        "sensor_id": update.sensor_id,
        "simulated": update.simulated,
        "delayed": update.delayed,
        "track_id": track.track_id,
        "start": track.start,
        "end": track.end,
        "final": track.final,
        "moved": track.moved,
        "decision": track.decision.value,
        "person_id": track.person_id,
        "confidence": track.confidence,
        "threshold": track.threshold,
        "model_version": track.model_version,
        "gallery_revision": track.gallery_revision,
        "candidates": [{"person_id": each.person_id, "score": each.score} for each in track.candidates],
        "cycles": [
            {"start": each.start, "end": each.end, "heading": each.heading, "context": _LABELS[each.context]}
            for each in track.cycles
        ],
    }
