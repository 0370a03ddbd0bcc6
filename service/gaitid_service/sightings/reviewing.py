"""Reviews. They change who a walker is held to be, and never what was decided."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.access.principals import Principal
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.outbox.queueing import enqueue
from gaitid_service.people.enrolling import unenroll
from gaitid_service.people.tables import Enrollment, Person
from gaitid_service.privacy.notes import seal_note
from gaitid_service.problems import Conflict, Invalid
from gaitid_service.sensors.tables import Sensor
from gaitid_service.sightings.schemas import ReviewRequest, Verdict
from gaitid_service.sightings.tables import Review, Sighting
from gaitid_service.storage.base import find, new_id


def review(
    site: SiteContext, who: Principal, sighting_id: str, request: ReviewRequest
) -> tuple[Review, list[str]]:
    """The stored review, and what else the operator should know."""
    with site.db.write() as session:
        sighting = find_walker(session, sighting_id)
        if not sighting.final:
            raise Conflict("this pass has not ended, so its decision may still change")
        person_id = _named_by(sighting, request)
        stored = add_review(site, session, who, sighting, request.verdict, person_id, request.note or "")
        return stored, _unteach(site, session, who, sighting)


def find_walker(session: Session, sighting_id: str) -> Sighting:
    sighting = find(session, Sighting, sighting_id, "sighting")
    if sighting.erased:
        raise Conflict("the walker in this sighting was erased")
    return sighting


def add_review(
    site: SiteContext,
    session: Session,
    who: Principal,
    sighting: Sighting,
    verdict: Verdict,
    person_id: str | None,
    note: str = "",
) -> Review:
    if person_id:
        find(session, Person, person_id, "person")
    fields = {"sighting_id": sighting.id, "verdict": verdict.value, "person_id": person_id}
    stored = Review(id=new_id(), by=who.name, note=seal_note(site, note), **fields)
    session.add(stored)
    sighting.review, sighting.identity_id = verdict.value, person_id
    audit(site, session, who, "sighting.review", sighting.id, verdict=verdict, person_id=person_id)
    fields |= {"sensor_id": sighting.sensor_id, "sensor": session.get_one(Sensor, sighting.sensor_id).name}
    emit(site, session, {"type": "correction", **fields})
    enqueue(site, session, "sighting.reviewed", fields)
    return stored


def _named_by(sighting: Sighting, request: ReviewRequest) -> str | None:
    if request.verdict == Verdict.REASSIGNED:
        return request.person_id
    if request.verdict == Verdict.REJECTED:
        if not (sighting.person_id or sighting.identity_id):
            raise Invalid("this sighting names nobody, so there is nothing to reject")
        return None
    if request.person_id not in (None, sighting.person_id):
        raise Invalid("the sighting did not name this person: use `reassigned`")
    if request.teach and not sighting.person_id:
        raise Invalid("this sighting names nobody to teach: use `reassigned`")
    return sighting.person_id


def _unteach(site: SiteContext, session: Session, who: Principal, sighting: Sighting) -> list[str]:
    """A walk left enrolled for the wrong person would go on naming them."""
    taught = session.scalars(select(Enrollment).where(Enrollment.sighting_id == sighting.id)).all()
    mistaken = [enrollment for enrollment in taught if enrollment.person_id != sighting.identity_id]
    for enrollment in mistaken:
        unenroll(site, session, who, enrollment)
    return (
        ["This pass had been enrolled for somebody else, and that enrollment was removed."]
        if mistaken
        else []
    )
