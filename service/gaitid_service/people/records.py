"""Adding and changing people."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.people.changes import mark_changed
from gaitid_service.people.details import Details
from gaitid_service.people.listing import describe_person
from gaitid_service.people.schemas import LawfulBasis, NewPerson, PersonReply, PersonUpdate
from gaitid_service.people.tables import Person
from gaitid_service.privacy import ledger
from gaitid_service.problems import Conflict
from gaitid_service.sightings.merging import ids_of
from gaitid_service.storage.base import find, new_id

_CLEARABLE = ("external_id", "expires_at")


def add_person(site: SiteContext, actor: Actor, new: NewPerson) -> PersonReply:
    person = Person(id=new_id(), **columns_of(site, new))
    with site.db.write() as session:
        _check_external_id(session, person.id, person.external_id_hash)
        session.add(person)
        audit(site, session, actor, "person.create", person.id, lawful_basis=new.lawful_basis)
        report_change(site, session, "created", person.id)
    return describe_person(site, person.id)


def update_person(site: SiteContext, actor: Actor, person_id: str, update: PersonUpdate) -> PersonReply:
    with site.db.write() as session:
        person = find(session, Person, person_id, "person")
        record = record_of(site, person)
        if changes := changes_to(record, update):
            changed = record.model_copy(update=changes)
            rewrite(site, session, person, changed)
            note_standing(site, session, person_id, record, changed)
            audit(site, session, actor, "person.change", person_id, fields=sorted(changes))
            report_change(site, session, "updated", person_id)
    return describe_person(site, person_id)


def report_change(site: SiteContext, session: Session, change: str, person_id: str, **ids: str) -> None:
    mark_changed(site, session, person_id)
    emit(site, session, {"type": "person", "change": change, "person_id": person_id, **ids})


def note_standing(
    site: SiteContext, session: Session, person_id: str, before: NewPerson, after: NewPerson
) -> None:
    """So that restoring a backup cannot have someone matched again who has since left."""
    if (before.left, before.expires_at) != (after.left, after.expires_at):
        for each in ids_of(session, person_id):
            ledger.record(site, session, "standing", each, left=after.left, expires_at=after.expires_at)


def changes_to(record: NewPerson, update: PersonUpdate) -> dict[str, Any]:
    return {
        field: value
        for field, value in update.model_dump(exclude_unset=True).items()
        if value != getattr(record, field) and (value is not None or field in _CLEARABLE)
    }


def record_of(site: SiteContext, person: Person) -> NewPerson:
    details = Details.open(site.codec, person.details)
    return NewPerson.model_construct(
        name=details.name,
        external_id=details.external_id,
        tags=details.tags,
        lawful_basis=LawfulBasis(person.lawful_basis),
        expires_at=person.expires_at,
        left=person.left,
        simulated=person.simulated,
    )


def columns_of(site: SiteContext, record: NewPerson) -> dict[str, Any]:
    return {
        "details": Details(record.name, record.external_id, record.tags).seal(site.codec),
        "external_id_hash": external_id_hash(site, record.external_id),
        "lawful_basis": record.lawful_basis,
        "expires_at": record.expires_at,
        "left": record.left,
        "simulated": record.simulated,
    }


def rewrite(site: SiteContext, session: Session, person: Person, record: NewPerson) -> None:
    columns = columns_of(site, record)
    _check_external_id(session, person.id, columns["external_id_hash"])
    for name, value in columns.items():
        setattr(person, name, value)


def external_id_hash(site: SiteContext, external_id: str | None) -> str | None:
    return site.codec.fingerprint(f"external id {external_id.casefold()}".encode()) if external_id else None


def _check_external_id(session: Session, person_id: str, hashed: str | None) -> None:
    others = select(Person.id).where(Person.external_id_hash == hashed, Person.id != person_id)
    if hashed and (other_id := session.scalar(others)):
        raise Conflict("another person already has this external id", person_id=other_id)
