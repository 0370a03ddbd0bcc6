"""Stored model versions."""

from functools import partial

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.gallery.tables import StoredModel
from gaitid_service.storage import counters
from gaitid_service.storage.database import after_commit

MODEL_CHANGED = "gallery.model"
VERSIONS = "model versions"
PURGES = "model purges"


def newest_model(session: Session) -> StoredModel | None:
    return session.scalar(select(StoredModel).order_by(StoredModel.version.desc()).limit(1))


def forget_models(site: SiteContext, session: Session) -> int:
    """Delete every stored model and void any fit in progress. A refit must follow."""
    counters.advance(session, PURGES)
    after_commit(session, partial(site.bus.publish, MODEL_CHANGED))
    return len(session.scalars(delete(StoredModel).returning(StoredModel.version)).all())
