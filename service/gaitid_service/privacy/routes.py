from fastapi import APIRouter
from sqlalchemy import select

from gaitid_service.access.rules import Admin, Auditor, Reader
from gaitid_service.audit.chain import audit_read
from gaitid_service.dependencies import Site
from gaitid_service.downloads import ZipDownload
from gaitid_service.gallery.refitting import refit
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.people.listing import describe_person
from gaitid_service.privacy.erasure import erase
from gaitid_service.privacy.exporting import export_person
from gaitid_service.privacy.holds import describe_holds, lift_hold, place_hold
from gaitid_service.privacy.retention import RECORDED_BYTES
from gaitid_service.privacy.schemas import HoldReply, HoldRequest, Receipt, RetentionReply
from gaitid_service.privacy.settings import RetentionSettings
from gaitid_service.privacy.tables import Erasure, Hold
from gaitid_service.storage.tables import Fact

router = APIRouter(tags=["privacy"])


@router.delete("/people/{person_id}")
def erase_person(site: Site, who: Admin, person_id: str) -> Receipt:
    """Erases a person and their traces for good, and refits the model without them."""
    receipt = erase(site, who, person_id)
    refit(site, who)
    return receipt


@router.get("/people/{person_id}/export", response_class=ZipDownload)
def export_person_data(site: Site, who: Admin, person_id: str) -> ZipDownload:
    """Everything that is stored about a person."""
    person = describe_person(site, person_id)
    audit_read(site, who, "person.export", person_id)
    return ZipDownload(export_person(site, person), f"person-{person.id}")


@router.get("/erasures")
def list_erasures(site: Site, _: Reader, page: Paging) -> Page[Receipt]:
    """Receipts, newest first, as they stand now."""
    with site.db.read() as session:
        rows, cursor = paginate(session, select(Erasure), page, Erasure.erased_at, Erasure.id)
    return Page(items=[Receipt.of(row) for row in rows], next=cursor)


@router.get("/holds")
def list_holds(site: Site, _: Reader, page: Paging, active: bool | None = None) -> Page[HoldReply]:
    """Legal holds, newest first."""
    query = select(Hold) if active is None else select(Hold).where(Hold.lifted_at.is_(None) == active)
    with site.db.read() as session:
        rows, cursor = paginate(session, query, page, Hold.placed_at, Hold.id)
        return Page(items=describe_holds(site, session, rows), next=cursor)


@router.post("/holds", status_code=201)
def create_hold(site: Site, who: Reader, hold: HoldRequest) -> HoldReply:
    """Keeps what a sensor saw in a time range from retention, the quota and erasure."""
    return place_hold(site, who, hold)


@router.delete("/holds/{hold_id}", status_code=204)
def delete_hold(site: Site, who: Auditor, hold_id: str) -> None:
    """Lifts a hold, and finishes the erasures that it held back."""
    lift_hold(site, who, hold_id)


@router.get("/retention")
def get_retention(site: Site, _: Reader) -> RetentionReply:
    """How long things are kept, and how much room recordings take."""
    settings = site.settings.group(RetentionSettings)
    with site.db.read() as session:
        used = session.get(Fact, RECORDED_BYTES)
    return RetentionReply(
        **dict(settings),
        quota_bytes=settings.recording_quota_bytes,
        recorded_bytes=int(used.value) if used else 0,
    )
