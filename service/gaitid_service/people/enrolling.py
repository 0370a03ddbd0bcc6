"""Adds walks to people, and removes them."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_core.advice import advise
from gaitid_core.errors import NoWalking
from gaitid_core.gallery import Gallery
from gaitid_core.joints import Joint
from gaitid_core.measuring import measure
from gaitid_core.skeletons import Skeletons
from gaitid_core.walks import Walk
from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.loading import load_enrolled
from gaitid_service.gallery.schemas import by_label
from gaitid_service.people.records import report_change
from gaitid_service.people.schemas import AdviceReply, EnrollmentResult, Status
from gaitid_service.people.tables import EnrolledSkeletons, Enrollment, Person
from gaitid_service.people.templates import store_templates
from gaitid_service.privacy import ledger
from gaitid_service.problems import Conflict, Invalid, NotFound
from gaitid_service.storage.base import find, new_id
from gaitid_service.storage.skeletons import pack_skeletons

_LISTED_TRACKS = 20


def enroll(
    site: SiteContext,
    actor: Actor,
    person_id: str,
    skeletons: Skeletons,
    *,
    sighting_id: str | None = None,
    warnings: Sequence[str] = (),
) -> EnrollmentResult:
    """Enroll the one walker in `skeletons`, in force on return. The same skeletons again add nothing."""
    walk = measure(skeletons)
    packed = pack_skeletons(_without_bystanders(skeletons))
    fingerprint, sealed = site.codec.fingerprint(packed), site.codec.seal(packed)
    gallery = site.part(GalleryHolder).catch_up()
    same = select(Enrollment).where(Enrollment.person_id == person_id, Enrollment.fingerprint == fingerprint)
    with site.db.read() as session:
        check_enrollable(session, person_id)
        if earlier := session.scalar(same):
            others = load_enrolled(site, session, Person.id == person_id, Enrollment.id != earlier.id)
            gallery = gallery.with_person(person_id, others.get(person_id, []), revision=gallery.revision)
    advice = _advice(site, gallery, person_id, walk)
    advice.warnings[:0] = warnings
    with site.db.write() as session:
        check_enrollable(session, person_id)
        earlier = session.scalar(same)
        enrollment = earlier or Enrollment(
            id=new_id(),
            person_id=person_id,
            sighting_id=sighting_id,
            fingerprint=fingerprint,
            sensor_model=skeletons.sensor_model,
        )
        if earlier is None:
            store_templates(site, session, enrollment, walk)
            session.add(EnrolledSkeletons(enrollment_id=enrollment.id, skeletons=sealed))
            audit(
                site,
                session,
                actor,
                "enrollment.create",
                person_id,
                enrollment_id=enrollment.id,
                sighting_id=sighting_id,
            )
            report_change(site, session, "enrolled", person_id, enrollment_id=enrollment.id)
    return EnrollmentResult(id=enrollment.id, person_id=person_id, repeated=bool(earlier), **dict(advice))


def preview(site: SiteContext, person_id: str, walk: Walk) -> AdviceReply:
    """What enrolling this walk would report."""
    return _advice(site, site.part(GalleryHolder).current, person_id, walk)


def remove_enrollment(site: SiteContext, actor: Actor, person_id: str, enrollment_id: str) -> None:
    with site.db.write() as session:
        enrollment = session.get(Enrollment, enrollment_id)
        if enrollment is None or enrollment.person_id != person_id:
            raise NotFound(f"this person has no enrollment with the id {enrollment_id}")
        unenroll(site, session, actor, enrollment)


def unenroll(site: SiteContext, session: Session, actor: Actor, enrollment: Enrollment) -> None:
    session.delete(enrollment)
    ledger.record(site, session, "enrollment", enrollment.id)
    audit(site, session, actor, "enrollment.delete", enrollment.person_id, enrollment_id=enrollment.id)
    report_change(site, session, "unenrolled", enrollment.person_id, enrollment_id=enrollment.id)


def pick_track(skeletons: Skeletons, track_id: str | None) -> Skeletons:
    if track_id is None:
        return skeletons
    tracks = skeletons.by_track()
    if track_id not in tracks:
        listed = list(tracks)[:_LISTED_TRACKS]
        raise Invalid(f"the file has no track {track_id}; it has {', '.join(listed)}", track_ids=listed)
    return tracks[track_id]


def describe_tracks(skeletons: Skeletons, track_ids: Sequence[str]) -> list[dict[str, object]]:
    """What lets an operator tell walkers apart: when each is in view, and where they come in."""
    bodies, began = skeletons.by_track(), skeletons.times.min()
    return [
        {
            "track_id": track_id,
            "start": round(float(body.times.min() - began), 1),
            "end": round(float(body.times.max() - began), 1),
            "x": float(body.rows["joints"][0, Joint.SpineBase, 0]) / 1000,
        }
        for track_id in track_ids
        if (body := bodies.get(track_id))
    ]


def _without_bystanders(skeletons: Skeletons) -> Skeletons:
    """Whoever stood by during an enrollment is not stored with it."""
    bodies = list(skeletons.by_track().values())
    return Skeletons.concatenate(bodies if len(bodies) == 1 else list(filter(_walks, bodies)))


def _walks(body: Skeletons) -> bool:
    try:
        measure(body)
    except NoWalking:
        return False
    return True


def check_enrollable(session: Session, person_id: str) -> None:
    person = find(session, Person, person_id, "person")
    status = Status.of(person.left, person.expires_at, time.time())
    if status != Status.ACTIVE:
        field = "left" if status == Status.LEFT else "expires_at"
        raise Conflict(f"this person has {status} and cannot be enrolled until `{field}` is changed")


def _advice(site: SiteContext, gallery: Gallery, person_id: str, walk: Walk) -> AdviceReply:
    advice = advise(gallery, person_id, walk, site.settings.stranger_rate)
    wanted = advice.next_context
    return AdviceReply(
        cycles=advice.cycles,
        seconds=round(walk.seconds, 3),
        walked=by_label(walk.contexts),
        contexts=by_label(advice.contexts),
        next_context=None if wanted is None else wanted.label,
        instruction=None if wanted is None else wanted.instruction,
        warnings=list(advice.warnings),
        resembles=advice.resembles,
        unlike_own_walks=advice.unlike_own_walks,
    )
