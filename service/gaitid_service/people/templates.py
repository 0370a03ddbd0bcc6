"""An enrollment's stored skeletons, and the templates measured from them."""

import structlog
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.measuring import measure
from gaitid_core.skeletons import Skeletons
from gaitid_core.walks import FEATURE_VERSION, Walk
from gaitid_service.context import SiteContext
from gaitid_service.gallery.schemas import by_label
from gaitid_service.people.changes import mark_changed
from gaitid_service.people.tables import EnrolledSkeletons, Enrollment, Template
from gaitid_service.storage.base import find, in_batches
from gaitid_service.storage.skeletons import unpack_skeletons

log = structlog.get_logger()


def stored_skeletons(site: SiteContext, session: Session, enrollment_id: str) -> Skeletons:
    stored = find(session, EnrolledSkeletons, enrollment_id, "enrollment")
    return unpack_skeletons(site.codec.open(stored.skeletons))


def store_templates(site: SiteContext, session: Session, enrollment: Enrollment, walk: Walk | None) -> None:
    enrollment.feature_version = str(FEATURE_VERSION)
    enrollment.cycles = len(walk.cycles) if walk else 0
    enrollment.contexts = by_label(walk.contexts) if walk else {}
    session.add(enrollment)
    session.flush()
    for context, part in walk.by_context().items() if walk else ():
        sealed = site.codec.seal(part.to_bytes(), compress=False)
        session.add(Template(enrollment_id=enrollment.id, context=int(context), walk=sealed))


def remeasure_stale(site: SiteContext) -> None:
    """Bring up to date the templates that a release with other features made."""
    stale = select(Enrollment).where(Enrollment.feature_version != str(FEATURE_VERSION))
    with site.db.read() as session:
        ids = session.scalars(stale.with_only_columns(Enrollment.id)).all()
    if ids:
        log.info("measuring enrollments again for this release", enrollments=len(ids))
    for batch in in_batches(ids, 100):
        with site.db.write() as session:
            enrollments = session.scalars(stale.where(Enrollment.id.in_(batch))).all()
            for enrollment in enrollments:
                session.execute(delete(Template).where(Template.enrollment_id == enrollment.id))
                store_templates(site, session, enrollment, _measure_again(site, session, enrollment))
            mark_changed(site, session, *(enrollment.person_id for enrollment in enrollments))


def _measure_again(site: SiteContext, session: Session, enrollment: Enrollment) -> Walk | None:
    try:
        return measure(stored_skeletons(site, session, enrollment.id))
    except (NoWalking, SeveralWalkers) as error:
        log.warning("an enrollment is no longer usable", enrollment_id=enrollment.id, cause=str(error))
        return None
