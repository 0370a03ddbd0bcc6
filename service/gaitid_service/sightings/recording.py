"""Stores what the pipeline says about passes, many at a time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import orjson
from sqlalchemy import bindparam, delete, select, text
from sqlalchemy.orm import Session

from gaitid_core.contexts import Context
from gaitid_core.results import Candidate, Cycle, Decision, Track
from gaitid_service.alerts.hooks import on_sightings
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.people.tables import Person
from gaitid_service.sightings.tables import Sighting, SightingCandidate
from gaitid_service.storage.base import in_batches

_SAID = "final, decision, person_id, confidence, threshold, model_version, gallery_revision"
_SAID_VALUES = ", ".join(f":{column}" for column in _SAID.split(", "))
_UPSERT_SIGHTING = text(
    f"""INSERT INTO sightings (id, session_id, sensor_id, track_id, start, "end", moved, delayed, erased,
        identity_id, cycles, {_SAID})
    VALUES (:sighting_id, :session_id, :sensor_id, :track_id, :start, :end, :moved, :delayed, false,
        :person_id, :cycles_json, {_SAID_VALUES})
    ON CONFLICT (id) DO UPDATE SET
        "end" = excluded."end", moved = excluded.moved, delayed = excluded.delayed, cycles = excluded.cycles,
        {", ".join(f"{column} = excluded.{column}" for column in _SAID.split(", "))},
        identity_id =
            CASE WHEN sightings.review IS NULL THEN excluded.person_id ELSE sightings.identity_id END"""
)
_INSERT_DECISION = text(
    f"INSERT INTO decisions (sighting_id, time, {_SAID}) VALUES (:sighting_id, :end, {_SAID_VALUES})"
)
_INSERT_CANDIDATE = text(
    "INSERT INTO candidates (sighting_id, rank, person_id, score) VALUES (:s, :r, :p, :v)"
)
_IDS = bindparam("ids", expanding=True)
_DELETE_CANDIDATES = delete(SightingCandidate).where(SightingCandidate.sighting_id.in_(_IDS))
_ERASED = select(Sighting.id).where(Sighting.id.in_(_IDS), Sighting.erased)
_PEOPLE = select(Person.id).where(Person.id.in_(_IDS))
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
    return _found(session, _ERASED, sighting_ids)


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
    # The gallery that scored a pass may be a moment older than an erasure.
    named = {candidate.person_id for update in updates for candidate in update.track.candidates}
    gone = named - _found(session, _PEOPLE, named)
    events = [
        _event(
            update, _without(update.track, gone, update.sighting_id in erased), sensor_names[update.sensor_id]
        )
        for update in updates
    ]
    latest = {event["sighting_id"]: event for event in events}
    connection = session.connection()
    connection.execute(
        _UPSERT_SIGHTING,
        [event | {"cycles_json": orjson.dumps(event["cycles"]).decode()} for event in latest.values()],
    )
    connection.execute(_INSERT_DECISION, events)
    for ids in in_batches(latest):
        connection.execute(_DELETE_CANDIDATES, {"ids": ids})
    candidates = [
        {"s": sighting_id, "r": rank, "p": candidate["person_id"], "v": candidate["score"]}
        for sighting_id, event in latest.items()
        for rank, candidate in enumerate(event["candidates"])
    ]
    if candidates:
        connection.execute(_INSERT_CANDIDATE, candidates)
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


def _found(session: Session, query: Any, ids: Collection[str]) -> set[str]:
    connection = session.connection()
    return {found for batch in in_batches(ids) for found in connection.scalars(query, {"ids": batch}).all()}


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
