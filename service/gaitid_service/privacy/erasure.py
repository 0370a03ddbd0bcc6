"""Erasure. One short transaction removes the person; their history follows in batches that can resume."""

import re
import time
from collections import Counter

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from gaitid_service.access.principals import Actor, Principal
from gaitid_service.alerts.rules import replace_in_rules
from gaitid_service.alerts.tables import Alert, AlertRule
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.gallery.models import forget_models
from gaitid_service.outbox.queueing import enqueue
from gaitid_service.outbox.tables import Delivery
from gaitid_service.people.changes import mark_changed
from gaitid_service.people.details import Details
from gaitid_service.people.tables import Enrollment, Person, Photo, Template
from gaitid_service.privacy import ledger
from gaitid_service.privacy.deleting import BATCH, delete_where, empty_log
from gaitid_service.privacy.notes import open_text, seal_text
from gaitid_service.privacy.schemas import Receipt
from gaitid_service.privacy.tables import HOLDS_OF_SIGHTING, Erasure, Hold
from gaitid_service.privacy.traces import (
    events_mentioning,
    mentions,
    passes_of,
    strip_events,
    strip_sightings,
)
from gaitid_service.replay.tables import ImportedPerson, ReplayImport
from gaitid_service.sightings.merging import ids_of
from gaitid_service.sightings.tables import Review, Sighting
from gaitid_service.storage.base import find, in_batches, new_id

_FREE_TEXT = (Review.note, Alert.note, AlertRule.name, Hold.reason)
_LOG_ATTEMPTS = 15


def erase(site: SiteContext, actor: Actor, person_id: str) -> Receipt:
    """Needs no running server. The model is refitted when one next runs."""
    with site.db.write() as session:
        person = find(session, Person, person_id, "person")
        ids = ids_of(session, person_id)
        for each in ids:
            ledger.record(site, session, "person", each)
        removed = _remove_person(site, session, person, ids)
        # At once, or the next frame of a pass in progress would no longer say whose it is.
        walking = select(Sighting.id).where(Sighting.identity_id == person_id, ~Sighting.final)
        removed.update(strip_sightings(session, person_id, session.scalars(walking).all()))
        by = actor.name if isinstance(actor, Principal) else actor.kind
        erasure = Erasure(id=new_id(), person_id=person_id, by=by, removed=dict(removed))
        session.add(erasure)
        audit(site, session, actor, "person.erase", person_id, receipt_id=erasure.id)
    return finish(site, erasure.id)


def finish(site: SiteContext, erasure_id: str) -> Receipt:
    """Remove whatever is left and no hold covers. Safe to repeat, also beside another replica."""
    with site.db.read() as session:
        erasure = session.get_one(Erasure, erasure_id)
    if erasure.pending:
        _remove_history(site, erasure)
    for _ in range(_LOG_ATTEMPTS):
        if scrubbed := empty_log(site):
            break
        time.sleep(0.05)
    with site.db.write() as session:
        erasure = session.get_one(Erasure, erasure_id)
        erasure.scrubbed = scrubbed
    return Receipt.of(erasure)


def finish_unfinished(site: SiteContext) -> None:
    with site.db.read() as session:
        unfinished = session.scalars(select(Erasure.id).where(Erasure.pending | ~Erasure.scrubbed)).all()
    for erasure_id in unfinished:
        finish(site, erasure_id)


def _remove_person(site: SiteContext, session: Session, person: Person, ids: list[str]) -> Counter[str]:
    enrolled = select(func.count()).select_from(Enrollment).where(Enrollment.person_id == person.id)
    imports = select(ImportedPerson.import_id).where(ImportedPerson.person_id.in_(ids))
    removed = Counter(
        details=1,
        photos=delete_where(session, Photo, Photo.person_id == person.id),
        enrollments=session.scalar(enrolled) or 0,
        templates=session.scalar(enrolled.join(Template)) or 0,
        models=forget_models(site, session),
        imports=delete_where(session, ReplayImport, ReplayImport.id.in_(imports)),
        events=delete_where(session, Delivery, Delivery.person_id.in_(ids)),
        names_in_notes=_redact(site, session, Details.open(site.codec, person.details).name),
    )
    replace_in_rules(session, person.id, None)
    session.delete(person)
    mark_changed(site, session, person.id)
    return removed


def _redact(site: SiteContext, session: Session, name: str) -> int:
    words = r"\s+".join(map(re.escape, name.split()))
    spaced = name.lower() != name.upper()  # scripts without letter case mostly lack spaces too
    pattern = re.compile(rf"(?<!\w){words}(?!\w)" if spaced else words, re.IGNORECASE)
    count = 0
    for column in _FREE_TEXT:
        table = column.class_
        for key, sealed in session.execute(select(table.id, column).where(column.is_not(None))).all():
            text, found = pattern.subn("[erased]", open_text(site, sealed))
            if found:
                session.execute(
                    update(table).where(table.id == key).values({column.key: seal_text(site, text)})
                )
                count += found
    return count


def _remove_history(site: SiteContext, erasure: Erasure) -> None:
    person_id = erasure.person_id
    with site.db.read() as session:
        ids = ids_of(session, person_id)
        theirs = set(session.scalars(passes_of(person_id)))
        others = set(session.scalars(mentions(person_id))) - theirs
    for batch in (*in_batches(sorted(theirs), BATCH), *in_batches(sorted(others), 5 * BATCH)):
        with site.db.write() as session:
            _tally(session, erasure.id, strip_sightings(session, person_id, batch))
    for event_ids in events_mentioning(site, ids):
        with site.db.write() as session:
            _tally(session, erasure.id, Counter(events=strip_events(session, ids, event_ids)))
    with site.db.write() as session:
        # Only held sightings are left, unless a hold was lifted meanwhile.
        for batch in in_batches(session.scalars(mentions(person_id)).all()):
            _tally(session, erasure.id, strip_sightings(session, person_id, batch))
        held = select(Hold.id, func.count()).join_from(Sighting, Hold, HOLDS_OF_SIGHTING)
        kept = session.execute(held.where(Sighting.id.in_(mentions(person_id))).group_by(Hold.id)).all()
        erasure = session.get_one(Erasure, erasure.id)
        erasure.kept = [{"hold_id": hold_id, "sightings": count} for hold_id, count in kept]
        if erasure.pending:
            erasure.pending = False
            emit(site, session, {"type": "erasure", "person_id": person_id, "receipt_id": erasure.id})
            enqueue(site, session, "erasure.done", {"person_id": person_id, "former_ids": ids[1:]})


def _tally(session: Session, erasure_id: str, removed: Counter[str]) -> None:
    erasure = session.get_one(Erasure, erasure_id)
    removed.update(erasure.removed)
    erasure.removed = dict(removed)
