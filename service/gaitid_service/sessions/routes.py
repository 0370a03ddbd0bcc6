from fastapi import APIRouter
from sqlalchemy import select

from gaitid_core.results import Method
from gaitid_service.access.rules import Reader
from gaitid_service.audit.chain import audit_read
from gaitid_service.dependencies import Site
from gaitid_service.gallery.schemas import TrackReply
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.schemas import Id, Timestamp
from gaitid_service.sessions.rescoring import rescore
from gaitid_service.sessions.schemas import Rescored, RescoredTrack, SessionReply
from gaitid_service.sessions.tables import LONGEST_SESSION, RecordedSession
from gaitid_service.storage.base import find
from gaitid_service.uploads import IN_TURN

router = APIRouter(prefix="/sessions", tags=["sessions"])


@router.get("")
def list_sessions(
    site: Site,
    who: Reader,
    page: Paging,
    sensor_id: Id | None = None,
    since: Timestamp | None = None,
    until: Timestamp | None = None,
) -> Page[SessionReply]:
    """Recorded sessions that overlap a time, newest first."""
    query = select(RecordedSession)
    if sensor_id:
        query = query.where(RecordedSession.sensor_id == sensor_id)
    if since is not None:
        query = query.where(RecordedSession.end >= since, RecordedSession.start >= since - LONGEST_SESSION)
    if until is not None:
        query = query.where(RecordedSession.start <= until)
    with site.db.read() as session:
        rows, cursor = paginate(session, query, page, RecordedSession.start, RecordedSession.id)
        return Page(items=[SessionReply.model_validate(row) for row in rows], next=cursor)


@router.get("/{session_id}")
def get_session(site: Site, who: Reader, session_id: str) -> SessionReply:
    """One recorded session."""
    with site.db.read() as session:
        return SessionReply.model_validate(find(session, RecordedSession, session_id, "session"))


@router.post("/{session_id}/rescore", dependencies=[IN_TURN])
def rescore_session(site: Site, who: Reader, session_id: str, method: Method | None = None) -> Rescored:
    """Decide the session's recorded frames against today's gallery. Changes nothing."""
    passes = rescore(site, session_id, method)
    audit_read(site, who, "session.rescore", session_id)
    return Rescored(
        tracks=[RescoredTrack(**dict(TrackReply.of(track)), sighting_id=key) for key, track in passes]
    )
