"""Where history mentions a person, and how to take them out of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from sqlalchemy import CompoundSelect, func, or_, select, union, update
from sqlalchemy.orm import Session

from gaitid_core.results import Decision
from gaitid_service.alerts.tables import Alert, AlertedPass
from gaitid_service.context import SiteContext
from gaitid_service.events.tables import Event
from gaitid_service.privacy.deleting import delete_messages, delete_recordings, delete_where
from gaitid_service.privacy.tables import HELD
from gaitid_service.sightings.tables import Review, Sighting, SightingCandidate, SightingDecision

_UNDECIDED = {"decision": Decision.INSUFFICIENT.value, "person_id": None, "confidence": None}
_EVENTS_AT_ONCE = 5000


def passes_of(person_id: str) -> CompoundSelect[Any]:
    """Sightings in which the walker is held to be this person, or was for a while and is nobody else."""
    unclaimed = (Sighting.identity_id + "").is_(None) & (Sighting.review + "").is_(None)
    return union(
        select(Sighting.id).where(Sighting.identity_id == person_id),
        select(Sighting.id).join(SightingDecision).where(SightingDecision.person_id == person_id, unclaimed),
    )


def mentions(person_id: str) -> CompoundSelect[Any]:
    """All sightings that hold this person's id anywhere."""
    return union(
        *(
            select(Sighting.id).where(column == person_id)
            for column in (Sighting.identity_id, Sighting.person_id)
        ),
        *(
            select(table.sighting_id).where(table.person_id == person_id)
            for table in (SightingCandidate, SightingDecision, Review)
        ),
        select(AlertedPass.sighting_id).join(Alert).where(Alert.person_id == person_id),
    )


def strip_sightings(session: Session, person_id: str, sighting_ids: Sequence[str]) -> Counter[str]:
    """Take a person out of those of these sightings that no hold covers."""
    connection = session.connection()
    found = connection.execute(
        select(
            Sighting.id, Sighting.person_id, Sighting.identity_id, Sighting.review, Sighting.recorded
        ).where(Sighting.id.in_(sighting_ids), ~HELD)
    ).all()
    free = [row.id for row in found]

    def naming(table: type[Any]) -> Any:
        # Spelt so that the batch is searched, and not all of the person's rows for every batch.
        return table.sighting_id.in_(free) & (table.person_id + "" == person_id)

    once_named = set(connection.scalars(select(SightingDecision.sighting_id).where(naming(SightingDecision))))
    theirs = [
        row
        for row in found
        if row.identity_id == person_id or (row.id in once_named and not (row.identity_id or row.review))
    ]
    _blank(session, [row.id for row in theirs])
    events = delete_messages(session, [row.id for row in theirs])

    # Listing the runners-up of a match that is gone would put suspicion on somebody else.
    misnamed = [row.id for row in found if row.person_id == person_id]
    connection.execute(update(Sighting).where(Sighting.id.in_(misnamed)).values(_UNDECIDED))
    delete_where(session, SightingCandidate, SightingCandidate.sighting_id.in_(misnamed))
    led = select(SightingCandidate.sighting_id).where(naming(SightingCandidate), SightingCandidate.rank == 0)
    connection.execute(update(Sighting).where(Sighting.id.in_(led)).values(confidence=None))
    connection.execute(update(SightingDecision).where(naming(SightingDecision)).values(_UNDECIDED))
    connection.execute(update(Review).where(naming(Review)).values(person_id=None, note=None))
    alerts = select(AlertedPass.alert_id).where(AlertedPass.sighting_id.in_(free))
    about_them = Alert.id.in_(alerts) & (Alert.person_id + "" == person_id)
    connection.execute(update(Alert).where(about_them).values(person_id=None, note=None))
    return Counter(
        sightings=len(theirs),
        recordings=sum(row.recorded for row in theirs),
        candidate_entries=delete_where(session, SightingCandidate, naming(SightingCandidate)),
        events=events,
    )


def _blank(session: Session, sighting_ids: list[str]) -> None:
    """Leave only that somebody passed. The row stays, to tell ingest to store no more of an open pass."""
    delete_recordings(session, sighting_ids)
    for table in (SightingCandidate, SightingDecision, Review):
        delete_where(session, table, table.sighting_id.in_(sighting_ids))
    session.connection().execute(
        update(Sighting)
        .where(Sighting.id.in_(sighting_ids))
        .values(erased=True, identity_id=None, review=None, cycles=[], **_UNDECIDED)
    )


def events_mentioning(site: SiteContext, person_ids: Sequence[str]) -> Iterator[Sequence[int]]:
    """In batches, each found by a short read."""
    with site.db.read() as session:
        first, last = (session.scalar(select(end(Event.id))) or 0 for end in (func.min, func.max))
    mentioning = or_(*(Event.payload.contains(each, autoescape=True) for each in person_ids))
    for start in range(first, last + 1, _EVENTS_AT_ONCE):
        stretch = Event.id.between(start, start + _EVENTS_AT_ONCE - 1)
        with site.db.read() as session:
            found = session.scalars(
                select(Event.id).where(stretch, mentioning, Event.type != "erasure")
            ).all()
        if found:
            yield found


def strip_events(session: Session, person_ids: Sequence[str], event_ids: Sequence[int]) -> int:
    """An event that lists the person as a candidate loses that entry, and one that is about them goes."""
    edited, about_them = [], []
    for event_id, payload in session.execute(select(Event.id, Event.payload).where(Event.id.in_(event_ids))):
        event = orjson.loads(payload)
        if candidates := event.get("candidates"):
            event["candidates"] = [each for each in candidates if each["person_id"] not in person_ids]
            if candidates[0]["person_id"] in person_ids:
                event["confidence"] = None
        payload = orjson.dumps(event).decode()
        if any(each in payload for each in person_ids):
            about_them.append(event_id)
        else:
            edited.append({"id": event_id, "payload": payload})
    if edited:
        session.execute(update(Event), edited)
    return len(edited) + delete_where(session, Event, Event.id.in_(about_them))
