from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from gaitid_service.access.rules import Operator, Reader
from gaitid_service.audit.chain import audit_read
from gaitid_service.dependencies import Site
from gaitid_service.paging import Paging
from gaitid_service.people import enrollment_routes, photos, records
from gaitid_service.people.listing import Listing, PeopleFilter, describe_person
from gaitid_service.people.merging import merge_people
from gaitid_service.people.roster import import_roster
from gaitid_service.people.schemas import (
    LawfulBasis,
    MergeRequest,
    NewPerson,
    PeoplePage,
    PeopleSummary,
    PersonReply,
    PersonUpdate,
    RosterResult,
)
from gaitid_service.uploads import IN_TURN, Upload

_AUDITED_RESULTS = 20
people = APIRouter(prefix="/people", tags=["people"])


@people.get("")
def list_people(
    site: Site, who: Reader, wanted: Annotated[PeopleFilter, Depends()], page: Paging
) -> PeoplePage:
    """People, by name. A search is audited by whom it found, never by its words."""
    result = Listing(site).search(wanted, page)
    if wanted.q or wanted.external_id:
        found = [person.id for person in result.items[:_AUDITED_RESULTS]]
        audit_read(site, who, "person.search", results=result.total, found=found)
    return result


@people.post("", status_code=201)
def create_person(site: Site, who: Operator, body: NewPerson) -> PersonReply:
    """Adds someone, who can be named once a walk is enrolled. 409 if the external id is taken."""
    return records.add_person(site, who, body)


@people.get("/summary")
def summarize_people(site: Site, _: Reader) -> PeopleSummary:
    """How many people need attention, the tags in use, and the contexts."""
    return Listing(site).summary()


@people.get("/queue")
def list_people_to_enroll(site: Site, _: Reader, page: Paging, tag: str | None = None) -> PeoplePage:
    """Who should walk next: first those with no walk, then the weakly enrolled, then those scoring worse."""
    return Listing(site).queue(tag, page)


@people.post("/import", dependencies=[IN_TURN])
def import_people(
    site: Site,
    who: Operator,
    file: Upload,
    lawful_basis: Annotated[
        LawfulBasis | None, Query(description="For new people whose row has none")
    ] = None,
) -> RosterResult:
    """Adds the people in a roster CSV, and updates those whose external id is known."""
    return import_roster(site, who, file.file.read(), lawful_basis)


@people.get("/{person_id}")
def get_person(site: Site, _: Reader, person_id: str) -> PersonReply:
    """One person, with what is enrolled and what is still needed."""
    return describe_person(site, person_id)


@people.patch("/{person_id}")
def update_person(site: Site, who: Operator, person_id: str, body: PersonUpdate) -> PersonReply:
    """Someone who has left or expired stops being matched at once, and keeps their history."""
    return records.update_person(site, who, person_id, body)


@people.post("/{person_id}/merge")
def merge_duplicate(site: Site, who: Operator, person_id: str, body: MergeRequest) -> PersonReply:
    """Moves a duplicate's walks, sightings and tags to this person. It cannot be undone."""
    merge_people(site, who, person_id, body.duplicate_id)
    return describe_person(site, person_id)


@people.put("/{person_id}/photo", status_code=204, dependencies=[IN_TURN])
def put_photo(site: Site, who: Operator, person_id: str, file: Upload) -> None:
    """Stores a badge photo, scaled down and without its metadata."""
    photos.set_photo(site, who, person_id, file.file)


@people.get("/{person_id}/photo", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def get_photo(site: Site, _: Reader, person_id: str) -> Response:
    """The badge photo."""
    return Response(photos.photo_of(site, person_id), media_type="image/jpeg")


@people.delete("/{person_id}/photo", status_code=204)
def delete_photo(site: Site, who: Operator, person_id: str) -> None:
    """Removes the badge photo, if there is one."""
    photos.set_photo(site, who, person_id, None)


router = APIRouter()
router.include_router(people)
router.include_router(enrollment_routes.router)
