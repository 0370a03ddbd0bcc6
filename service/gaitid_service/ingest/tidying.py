"""Ends the passes of sensors that fell silent in the middle of one, so that their alerts still come."""

import time

from sqlalchemy import delete, select

from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.ingest.claiming import resume
from gaitid_service.ingest.storing import UNATTENDED_SECONDS, store
from gaitid_service.sessions.tables import Epoch
from gaitid_service.storage.base import new_id

# Far longer than any spool holds frames, which a forgotten epoch would let in twice.
_EPOCH_MEMORY_SECONDS = 180 * 86400.0


def end_unattended_passes(site: SiteContext) -> None:
    """If their frames come after all, the same sightings go on."""
    overdue = select(Epoch).where(Epoch.unattended_at < time.time())
    with site.db.read() as session:
        epoch_ids = session.scalars(overdue.with_only_columns(Epoch.id)).all()
    for epoch_id in epoch_ids:
        with site.db.write() as session:
            epoch = session.scalar(overdue.where(Epoch.id == epoch_id))
            if epoch is None:
                continue
            epoch.owner, epoch.unattended_at = new_id(), time.time() + UNATTENDED_SECONDS
        stream = resume(site, epoch, lambda reply: None)
        if stream.recorder:
            stream.recorder.close(site.part(GalleryHolder).current)
        writes = stream.writes()
        writes.open_since = epoch.open_since
        store(site, [writes])


def forget_old_epochs(site: SiteContext) -> None:
    old = Epoch.written_at < time.time() - _EPOCH_MEMORY_SECONDS
    with site.db.write() as session:
        session.execute(delete(Epoch).where(old, Epoch.unattended_at.is_(None)))
