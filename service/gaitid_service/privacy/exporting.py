"""Everything that is stored about one person, and nothing about anybody else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import orjson
from pydantic import BaseModel
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from gaitid_service.alerts.desk import describe_alerts
from gaitid_service.alerts.tables import Alert, AlertedPass
from gaitid_service.audit.tables import AuditEntry
from gaitid_service.context import SiteContext
from gaitid_service.downloads import Member, archive, skeleton_csv
from gaitid_service.people.schemas import EnrollmentReply, PersonReply
from gaitid_service.people.tables import Enrollment, Photo, Template
from gaitid_service.people.templates import stored_skeletons
from gaitid_service.privacy.traces import mentions
from gaitid_service.sensors.names import sensor_names
from gaitid_service.sessions.recordings import load_sighting
from gaitid_service.sightings.describing import describe_sightings, reviews_of
from gaitid_service.sightings.merging import ids_of
from gaitid_service.sightings.tables import Sighting, SightingCandidate, SightingDecision
from gaitid_service.storage.base import in_batches

_Describe = Callable[[SiteContext, Session, str, Sequence[str]], Iterable[dict[str, Any]]]
_OTHERS_NAMES = {"person_name", "identity_name"}


def export_person(site: SiteContext, person: PersonReply) -> Iterator[bytes]:
    return archive(_members(site, person))


def _members(site: SiteContext, person: PersonReply) -> Iterator[Member]:
    """No read is open while a part is sent, as a slow download would hold up erasures."""
    with site.db.read() as session:
        photo = session.get(Photo, person.id)
        enrollments = session.scalars(select(Enrollment).where(Enrollment.person_id == person.id)).all()
        # A pass that bore their name only for a while may be a stranger's, so it is a mention.
        theirs = sorted(session.scalars(select(Sighting.id).where(Sighting.identity_id == person.id)))
        others = sorted(set(session.scalars(mentions(person.id))).difference(theirs))
        logged = select(AuditEntry.time, AuditEntry.action, AuditEntry.actor_kind, AuditEntry.actor_id)
        log = session.execute(logged.where(AuditEntry.subject_id.in_(ids_of(session, person.id)))).all()
    yield "person.json", [person.model_dump_json(indent=2).encode()]
    if photo:
        yield "photo.jpg", [site.codec.open(photo.jpeg)]
    yield (
        "enrollments.jsonl",
        [_lines(EnrollmentReply.model_validate(row).model_dump() for row in enrollments)],
    )
    yield "audit.jsonl", [_lines(row._asdict() for row in log)]
    for name, describe, sighting_ids in (
        ("sightings", _sightings, theirs),
        ("reviews", _reviews, theirs),
        ("alerts", _alerts, theirs),
        ("mentions", _mentions, others),
    ):
        yield f"{name}.jsonl", _described(site, person.id, describe, sighting_ids)
    for enrollment in enrollments:
        yield from _enrollment_files(site, enrollment.id)
    for sighting_id in theirs:
        with site.db.read() as session:
            kept = session.scalar(select(Sighting.recorded).where(Sighting.id == sighting_id))
            skeletons = load_sighting(site, session, sighting_id) if kept else None
        if skeletons:
            yield f"recordings/{sighting_id}.csv", skeleton_csv([skeletons])


def _enrollment_files(site: SiteContext, enrollment_id: str) -> list[Member]:
    with site.db.read() as session:
        templates = session.scalars(select(Template).where(Template.enrollment_id == enrollment_id)).all()
        if not session.get(Enrollment, enrollment_id):
            return []
        return [
            (
                f"enrollments/{enrollment_id}.csv",
                skeleton_csv([stored_skeletons(site, session, enrollment_id)]),
            ),
            *(
                (f"templates/{enrollment_id}-{row.context}.bin", [site.codec.open(row.walk)])
                for row in templates
            ),
        ]


def _described(
    site: SiteContext, person_id: str, describe: _Describe, sighting_ids: list[str]
) -> Iterator[bytes]:
    for batch in in_batches(sighting_ids, 500):
        with site.db.read() as session:
            lines = _lines(describe(site, session, person_id, batch))
        yield lines


def _lines(records: Iterable[dict[str, Any]]) -> bytes:
    return b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)


def _without_others(reply: BaseModel, person_id: str) -> dict[str, Any]:
    record = reply.model_dump(exclude=_OTHERS_NAMES)
    if record["person_id"] not in (None, person_id):
        record["person_id"] = "somebody else"
    if "candidates" in record:
        record["candidates"] = [each for each in record["candidates"] if each["person_id"] == person_id]
    return record


def _sightings(
    site: SiteContext, session: Session, person_id: str, ids: Sequence[str]
) -> Iterable[dict[str, Any]]:
    rows = session.scalars(select(Sighting).where(Sighting.id.in_(ids)).order_by(Sighting.start)).all()
    return (_without_others(reply, person_id) for reply in describe_sightings(site, session, rows))


def _reviews(
    site: SiteContext, session: Session, person_id: str, ids: Sequence[str]
) -> Iterable[dict[str, Any]]:
    return (_without_others(reply, person_id) for reply in reviews_of(site, session, ids))


def _alerts(
    site: SiteContext, session: Session, person_id: str, ids: Sequence[str]
) -> Iterable[dict[str, Any]]:
    rows = session.scalars(
        select(Alert).join(AlertedPass).where(AlertedPass.sighting_id.in_(ids)).distinct()
    ).all()
    return (_without_others(reply, person_id) for reply in describe_alerts(site, session, rows))


def _mentions(
    _: SiteContext, session: Session, person_id: str, ids: Sequence[str]
) -> Iterable[dict[str, Any]]:
    """Other people's passes, in which this person was a candidate or was named, wrongly or for a while."""
    entry = (SightingCandidate.sighting_id == Sighting.id) & (SightingCandidate.person_id + "" == person_id)
    ever_named = exists().where(
        SightingDecision.sighting_id == Sighting.id, SightingDecision.person_id + "" == person_id
    )
    query = select(Sighting.id, Sighting.sensor_id, Sighting.start, ever_named, SightingCandidate.score)
    sensors = sensor_names(session)
    return (
        {
            "sighting_id": key,
            "sensor": sensors[sensor_id],
            "start": start,
            "named": named,
            "score": score,
        }
        for key, sensor_id, start, named, score in session.execute(
            query.outerjoin(SightingCandidate, entry).where(Sighting.id.in_(ids)).order_by(Sighting.start)
        )
    )
