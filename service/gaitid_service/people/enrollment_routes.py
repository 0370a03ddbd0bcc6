from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.frames import split_at_clock_resets
from gaitid_service.access.rules import Operator, Reader
from gaitid_service.dependencies import Site
from gaitid_service.gallery.models import newest_model
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.people.enrolling import (
    check_enrollable,
    describe_tracks,
    enroll,
    pick_track,
    remove_enrollment,
)
from gaitid_service.people.schemas import EnrollmentReply, EnrollmentResult
from gaitid_service.people.tables import Enrollment, Person
from gaitid_service.problems import Invalid
from gaitid_service.storage.base import find
from gaitid_service.uploads import IN_TURN, Upload, read_upload, with_warnings

router = APIRouter(prefix="/people/{person_id}/enrollments", tags=["enrollments"])


@router.post("", status_code=201, dependencies=[IN_TURN])
def enroll_upload(
    site: Site,
    who: Operator,
    person_id: str,
    file: Upload,
    track_id: Annotated[str | None, Query(description="Picks one of several walkers")] = None,
) -> EnrollmentResult:
    """In force when it returns, and safe to repeat. With several walkers, 422 lists their `track_ids`."""
    with site.db.read() as session:
        check_enrollable(session, person_id)
    recording = read_upload(site, file)
    skeletons = pick_track(recording.skeletons, track_id)
    try:
        return enroll(site, who, person_id, skeletons, warnings=[*recording.warnings, *_if_joined(skeletons)])
    except NoWalking as error:
        raise Invalid(with_warnings(str(error), recording)) from None
    except SeveralWalkers as error:
        tracks = describe_tracks(skeletons, error.track_ids)
        raise Invalid(str(error), track_ids=error.track_ids, tracks=tracks) from None


def _if_joined(skeletons: Skeletons) -> list[str]:
    if (count := len(split_at_clock_resets(skeletons))) == 1:
        return []
    return [f"The file holds {count} recordings end to end. Check that they all show this person."]


@router.get("")
def list_enrollments(site: Site, _: Reader, person_id: str, page: Paging) -> Page[EnrollmentReply]:
    """A person's enrolled walks, newest first."""
    with site.db.read() as session:
        find(session, Person, person_id, "person")
        query = select(Enrollment).where(Enrollment.person_id == person_id)
        rows, cursor = paginate(session, query, page, Enrollment.created_at, Enrollment.id)
        model = newest_model(session)
    items = [EnrollmentReply.model_validate(row) for row in rows]
    for item in items:
        item.outlier = model is not None and item.id in model.outliers
    return Page(items=items, next=cursor)


@router.delete("/{enrollment_id}", status_code=204)
def delete_enrollment(site: Site, who: Operator, person_id: str, enrollment_id: str) -> None:
    """Removes the walk's skeletons and templates."""
    remove_enrollment(site, who, person_id, enrollment_id)
