from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gaitid_service.access.rules import Auditor
from gaitid_service.access.tables import Token, User
from gaitid_service.audit.chain import BrokenChain, verify
from gaitid_service.audit.tables import AuditEntry
from gaitid_service.dependencies import Site
from gaitid_service.filters import during
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.schemas import Reply, Timestamp

router = APIRouter(prefix="/audit", tags=["audit"])


class AuditEntryReply(Reply):
    number: int
    time: float
    actor_kind: str
    actor_id: str | None
    actor_name: str | None = Field(None, description="The user's or token's name today; not part of the log")
    action: str
    subject_id: str | None
    details: dict[str, Any]
    hash: str


class Verification(Reply):
    intact: bool
    entries: int | None = None
    head: str | None = Field(None, description="Keep this elsewhere, to detect a cut-off tail later")
    detail: str


@router.get("")
def list_audit_entries(
    site: Site,
    _: Auditor,
    page: Paging,
    action: Annotated[
        str | None, Query(description="Such as `login.fail`, or `login` for all of that kind")
    ] = None,
    actor_id: str | None = None,
    subject_id: str | None = None,
    since: Timestamp | None = None,
    until: Timestamp | None = None,
) -> Page[AuditEntryReply]:
    """The audit log, newest first."""
    query = select(AuditEntry).where(*during(AuditEntry.time, since, until))
    if actor_id:
        query = query.where(AuditEntry.actor_id == actor_id)
    if subject_id:
        query = query.where(AuditEntry.subject_id == subject_id)
    with site.db.read() as session:
        if action:
            of_kind = [each for each in _actions(session) if f"{each}.".startswith(f"{action.lower()}.")]
            query = query.where(AuditEntry.action.in_(of_kind))
        rows, cursor = paginate(session, query, page, AuditEntry.number)
        actors = {row.actor_id for row in rows}
        known = (select(table.id, table.name).where(table.id.in_(actors)) for table in (User, Token))
        names = {actor: name for query in known for actor, name in session.execute(query)}
    items = [AuditEntryReply.model_validate(row) for row in rows]
    for item in items:
        item.actor_name = names.get(item.actor_id or "")
    return Page(items=items, next=cursor)


def _actions(session: Session) -> Iterator[str]:
    """Those in the log. Leaping from one to the next through their index reads no other entries."""
    action: str | None = ""
    while action := session.scalar(select(func.min(AuditEntry.action)).where(AuditEntry.action > action)):
        yield action


@router.get("/verify")
def verify_audit_log(
    site: Site, _: Auditor, head: Annotated[str | None, Query(description="A head given earlier")] = None
) -> Verification:
    """Looks for entries that were edited, removed or cut off."""
    try:
        newest = verify(site, head)
    except BrokenChain as fault:
        return Verification(intact=False, detail=str(fault))
    return Verification(
        intact=True, entries=newest.number, head=str(newest), detail="the audit log is intact"
    )
