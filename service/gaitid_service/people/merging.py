"""Folds a duplicate record of someone into the one to keep."""

from sqlalchemy import delete, select, update

from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.people.changes import mark_changed
from gaitid_service.people.records import record_of, report_change, rewrite
from gaitid_service.people.schemas import distinct_tags
from gaitid_service.people.tables import Enrollment, Person, Photo
from gaitid_service.problems import Invalid
from gaitid_service.sightings.merging import carry_history
from gaitid_service.storage.base import find


def merge_people(site: SiteContext, actor: Actor, person_id: str, duplicate_id: str) -> None:
    """The kept record gains the walks, history and tags, and any photo or external id that it lacks."""
    if person_id == duplicate_id:
        raise Invalid("duplicate_id: a person cannot be merged with themselves")
    with site.db.write() as session:
        person, duplicate = (find(session, Person, each, "person") for each in (person_id, duplicate_id))
        kept, dropped = record_of(site, person), record_of(site, duplicate)
        enrolled = session.scalars(
            select(Enrollment.fingerprint).where(Enrollment.person_id == person_id)
        ).all()
        theirs = Enrollment.person_id == duplicate_id
        session.execute(delete(Enrollment).where(theirs, Enrollment.fingerprint.in_(enrolled)))
        session.execute(update(Enrollment).where(theirs).values(person_id=person_id))
        if session.get(Photo, person_id) is None:
            session.execute(update(Photo).where(Photo.person_id == duplicate_id).values(person_id=person_id))
        carry_history(session, duplicate_id, person_id)
        session.delete(duplicate)
        session.flush()
        kept.tags = distinct_tags(kept.tags + dropped.tags)
        kept.external_id = kept.external_id or dropped.external_id
        rewrite(site, session, person, kept)
        audit(site, session, actor, "person.merge", person_id, duplicate_id=duplicate_id)
        mark_changed(site, session, duplicate_id)
        report_change(site, session, "merged", person_id, duplicate_id=duplicate_id)
