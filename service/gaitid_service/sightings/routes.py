from typing import Annotated

from fastapi import APIRouter, Depends, Query
from sqlalchemy import select

from gaitid_service.access.rules import Operator, Reader
from gaitid_service.audit.chain import audit_read
from gaitid_service.dependencies import Site
from gaitid_service.downloads import CsvDownload
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.people.schemas import EnrollmentResult
from gaitid_service.sightings.describing import describe_in_full, describe_sightings
from gaitid_service.sightings.explaining import explain_sighting
from gaitid_service.sightings.exporting import sightings_csv
from gaitid_service.sightings.schemas import (
    EnrollmentRequest,
    ReviewRequest,
    ReviewResult,
    SightingAdvice,
    SightingDetail,
    SightingExplanation,
    SightingReply,
    TopUp,
)
from gaitid_service.sightings.searching import Search, begin_search
from gaitid_service.sightings.tables import Sighting
from gaitid_service.sightings.teaching import advise_on, enroll_sighting, review_and_teach, top_up

router = APIRouter(tags=["sightings"])
Searching = Annotated[Search, Depends()]


@router.get("/sightings")
def list_sightings(site: Site, who: Reader, search: Searching, page: Paging) -> Page[SightingReply]:
    """Passes that sensors saw, newest first."""
    query = select(Sighting).where(*begin_search(site, who, "sighting.search", search))
    with site.db.read() as session:
        rows, cursor = paginate(session, query, page, Sighting.start, Sighting.id)
        return Page(items=describe_sightings(site, session, rows), next=cursor)


@router.get("/sightings/export", response_class=CsvDownload)
def export_sightings(site: Site, who: Reader, search: Searching) -> CsvDownload:
    """Every sighting that meets the filters, with times in the site's time zone."""
    return CsvDownload(sightings_csv(site, begin_search(site, who, "sighting.export", search)), "sightings")


@router.get("/sightings/{sighting_id}")
def get_sighting(site: Site, who: Reader, sighting_id: str) -> SightingDetail:
    """A sighting with its reviews and alert."""
    with site.db.read() as session:
        detail = describe_in_full(site, session, sighting_id)
    audit_read(site, who, "sighting.view", sighting_id)
    return detail


@router.get("/sightings/{sighting_id}/explanation")
def get_explanation(
    site: Site,
    who: Reader,
    sighting_id: str,
    person_id: Annotated[str | None, Query(description="Unset: the walker, or the best candidate")] = None,
) -> SightingExplanation:
    """Compares the pass with a person as enrolled today. 409 says why it cannot."""
    explanation = explain_sighting(site, sighting_id, person_id)
    audit_read(site, who, "sighting.explain", sighting_id, person_id=explanation.person_id)
    return explanation


@router.post("/sightings/{sighting_id}/reviews", status_code=201)
def review_sighting(site: Site, who: Operator, sighting_id: str, review: ReviewRequest) -> ReviewResult:
    """Confirms, rejects or reassigns a pass that has ended. The original decision is kept."""
    return review_and_teach(site, who, sighting_id, review)


@router.get("/sightings/{sighting_id}/advice")
def preview_enrollment(site: Site, _: Operator, sighting_id: str, person_id: str) -> SightingAdvice:
    """What enrolling this pass would report, also while it is open. Changes nothing."""
    return advise_on(site, sighting_id, person_id)


@router.post("/sightings/{sighting_id}/enrollments", status_code=201)
def enroll_from_sighting(
    site: Site, who: Operator, sighting_id: str, body: EnrollmentRequest
) -> EnrollmentResult:
    """Enrolls the pass, also while it is open, and reviews the sighting as that person's."""
    return enroll_sighting(site, who, sighting_id, body.person_id)


@router.post("/people/{person_id}/top-up")
def top_up_person(site: Site, who: Operator, person_id: str) -> TopUp:
    """Enrolls up to five of the newest passes that operators confirmed as this person."""
    return top_up(site, who, person_id)
