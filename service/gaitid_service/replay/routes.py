from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import FiniteFloat
from sqlalchemy import select

from gaitid_service.access.rules import Operator, Reader
from gaitid_service.audit.chain import audit_read
from gaitid_service.dependencies import Site
from gaitid_service.downloads import ZipDownload
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.replay.bundles import write_bundle
from gaitid_service.replay.differences import differences_in
from gaitid_service.replay.frames import window_json
from gaitid_service.replay.importing import delete_import, import_upload
from gaitid_service.replay.schemas import Differences, ImportReply, ImportResult, Timeline, Window
from gaitid_service.replay.scopes import ScopeRequest
from gaitid_service.replay.tables import ReplayImport
from gaitid_service.replay.timeline import timeline_of
from gaitid_service.uploads import IN_TURN, Upload

router = APIRouter(prefix="/replay", tags=["replay"])
Asked = Annotated[ScopeRequest, Depends()]


@router.get("/timeline")
def get_timeline(site: Site, who: Reader, asked: Asked) -> Timeline:
    """The passes, decisions, alerts and outages of a session, a time range or an import."""
    with site.db.read() as session:
        scope = asked.resolve(session)
        timeline = timeline_of(site, session, scope)
    audit_read(site, who, "replay.view", **scope.audited())
    return timeline


@router.get("/frames", response_model=Window)
def get_frames(site: Site, who: Reader, asked: Asked, start: FiniteFloat, end: FiniteFloat) -> Response:
    """The skeletons of up to 30 seconds of a replay, both ends included."""
    with site.db.read() as session:
        scope = asked.resolve(session)
        content = window_json(site, session, scope, start, end)
    audit_read(site, who, "replay.frames", **replace(scope, since=start, until=end).audited())
    return Response(content, media_type="application/json")


@router.get("/differences", dependencies=[IN_TURN])
def get_differences(site: Site, who: Reader, asked: Asked) -> Differences:
    """The passes that today's gallery decides otherwise. Changes nothing."""
    with site.db.read() as session:
        scope = asked.resolve(session)
    audit_read(site, who, "replay.rescore", **scope.audited())
    return differences_in(site, scope)


@router.get("/export", response_class=ZipDownload)
def export_replay(site: Site, who: Reader, asked: Asked) -> ZipDownload:
    """Skeleton CSV, decisions, alerts, reviews and checksums."""
    with site.db.read() as session:
        scope = asked.resolve(session)
    bundle = write_bundle(site, scope)
    audit_read(site, who, "replay.export", **scope.audited())
    return ZipDownload(bundle, "replay")


@router.post("/imports", status_code=201, dependencies=[IN_TURN])
def create_import(site: Site, who: Operator, file: Upload) -> ImportResult:
    """Stores a recording or an exported bundle for replay. It makes no sighting and no alert."""
    return import_upload(site, who, file.file.read(), file.filename or "")


@router.get("/imports")
def list_imports(site: Site, _: Reader, page: Paging) -> Page[ImportReply]:
    """Newest first."""
    with site.db.read() as session:
        rows, cursor = paginate(session, select(ReplayImport), page, ReplayImport.created_at, ReplayImport.id)
    return Page(items=[ImportReply.model_validate(row) for row in rows], next=cursor)


@router.delete("/imports/{import_id}", status_code=204)
def remove_import(site: Site, who: Operator, import_id: str) -> None:
    """Imports also expire, as recordings of unknown people do."""
    delete_import(site, who, import_id)
