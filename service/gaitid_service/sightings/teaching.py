"""Enrolls passes that sensors saw. Only an operator's request ever does this."""

from contextlib import suppress

from sqlalchemy import exists, select

from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.measuring import measure
from gaitid_core.skeletons import Skeletons
from gaitid_service.access.principals import Principal
from gaitid_service.context import SiteContext
from gaitid_service.people.enrolling import enroll, preview, remove_enrollment
from gaitid_service.people.listing import describe_person
from gaitid_service.people.schemas import EnrollmentResult
from gaitid_service.people.tables import Enrollment, Person
from gaitid_service.problems import Conflict, NotFound, Problem
from gaitid_service.sessions.recordings import load_sighting
from gaitid_service.sightings.describing import reviews_of
from gaitid_service.sightings.reviewing import add_review, find_walker, review
from gaitid_service.sightings.schemas import ReviewRequest, ReviewResult, SightingAdvice, TopUp, Verdict
from gaitid_service.sightings.tables import Review, Sighting
from gaitid_service.storage.base import find

_TOP_UP_WALKS, _TOP_UP_TRIES = 5, 20


def recorded_pass(site: SiteContext, sighting_id: str) -> tuple[Sighting, Skeletons]:
    with site.db.read() as session:
        sighting = find_walker(session, sighting_id)
        if not sighting.recorded:
            raise Conflict("the frames of this sighting are no longer kept")
        return sighting, load_sighting(site, session, sighting_id)


def advise_on(site: SiteContext, sighting_id: str, person_id: str) -> SightingAdvice:
    person = describe_person(site, person_id)
    sighting, skeletons = recorded_pass(site, sighting_id)
    try:
        return SightingAdvice(**dict(preview(site, person_id, measure(skeletons))), final=sighting.final)
    except NoWalking as error:  # as every pass is at first
        return SightingAdvice(
            **person.model_dump(include={"contexts", "next_context", "instruction"}),
            cycles=0,
            seconds=0,
            walked={},
            warnings=[str(error)] if sighting.final else [],
            resembles=None,
            unlike_own_walks=False,
            final=sighting.final,
        )


def enroll_sighting(site: SiteContext, who: Principal, sighting_id: str, person_id: str) -> EnrollmentResult:
    """An open pass is enrolled as far as it has come, and enrolling it again replaces that."""
    with site.db.read() as session:
        earlier = session.scalars(select(Enrollment).where(Enrollment.sighting_id == sighting_id)).all()
    if any(enrollment.person_id != person_id for enrollment in earlier):
        raise Conflict("this pass is enrolled for somebody else: reassign the sighting first")
    result = enroll(site, who, person_id, recorded_pass(site, sighting_id)[1], sighting_id=sighting_id)
    with site.db.write() as session:
        sighting = find_walker(session, sighting_id)
        latest = session.scalar(
            select(Review).where(Review.sighting_id == sighting_id).order_by(Review.time.desc()).limit(1)
        )
        # The review is what lets erasure find this recording.
        if latest is None or latest.person_id != person_id:
            verdict = Verdict.CONFIRMED if sighting.person_id == person_id else Verdict.REASSIGNED
            latest = add_review(site, session, who, sighting, verdict, person_id)
        latest.enrollment_id = result.id
    for enrollment in earlier:
        if enrollment.id != result.id:
            with suppress(NotFound):
                remove_enrollment(site, who, person_id, enrollment.id)
    return result


def review_and_teach(
    site: SiteContext, who: Principal, sighting_id: str, request: ReviewRequest
) -> ReviewResult:
    """The review stands even if its pass cannot be enrolled, and a warning says so."""
    stored, warnings = review(site, who, sighting_id, request)
    if request.teach and stored.person_id:
        try:
            warnings += enroll_sighting(site, who, sighting_id, stored.person_id).warnings
        except (NoWalking, SeveralWalkers, Problem) as error:
            warnings.append(f"The gallery was not taught: {error}")
    with site.db.read() as session:
        for reply in reviews_of(site, session, [sighting_id]):
            if reply.id == stored.id:
                return ReviewResult(**dict(reply), warnings=warnings)
    raise Conflict("the walker in this sighting was erased")


def top_up(site: SiteContext, who: Principal, person_id: str) -> TopUp:
    """Enroll the person's newest reviewed passes. One that was enrolled and then removed stays out."""
    taught = exists().where(
        Review.sighting_id == Sighting.id,
        Review.person_id + "" == person_id,
        Review.enrollment_id.is_not(None),
    )
    usable = select(Sighting.id).where(
        Sighting.identity_id == person_id,
        Sighting.review.is_not(None),
        Sighting.recorded.is_not(False),
        ~taught,
    )
    with site.db.read() as session:
        find(session, Person, person_id, "person")
        sighting_ids = session.scalars(usable.order_by(Sighting.start.desc()).limit(_TOP_UP_TRIES)).all()
    enrolled: list[str] = []
    skipped = 0
    for sighting_id in sighting_ids:
        if len(enrolled) == _TOP_UP_WALKS:
            break
        try:
            enrolled.append(enroll_sighting(site, who, sighting_id, person_id).id)
        except (NoWalking, SeveralWalkers):
            skipped += 1
    if enrolled:
        detail = f"Enrolled {len(enrolled)} confirmed {'pass' if len(enrolled) == 1 else 'passes'}."
    else:
        detail = "No confirmed sighting of this person has a usable recording that is not yet enrolled."
    return TopUp(enrolled=enrolled, skipped=skipped, detail=detail)
