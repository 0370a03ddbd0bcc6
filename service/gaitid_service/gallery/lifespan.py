import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from gaitid_core.measuring import warm_up
from gaitid_service.access.principals import SYSTEM
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.models import MODEL_CHANGED
from gaitid_service.gallery.refitting import Refitter, is_urgent, refit
from gaitid_service.jobs import Job
from gaitid_service.people.changes import PEOPLE_CHANGED
from gaitid_service.people.templates import remeasure_stale

log = structlog.get_logger()


def _prepare(site: SiteContext) -> None:
    warm_up()
    remeasure_stale(site)
    holder = site.part(GalleryHolder)
    holder.load()
    if is_urgent(holder):  # as after an upgrade, when the stored model no longer applies
        try:
            refit(site, SYSTEM)
        except Exception:  # or nobody could get in to remove the enrollment at fault
            log.exception("the model could not be fitted")


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    await asyncio.to_thread(_prepare, site)
    # The interval covers expiries, and signals from other replicas that were lost.
    follower = Job("follow people", site.part(GalleryHolder).catch_up, interval=0.5)
    refitter = site.part(Refitter).job
    with (
        site.bus.subscribed(PEOPLE_CHANGED, follower.wake),
        site.bus.subscribed(MODEL_CHANGED, refitter.wake),
    ):
        async with follower.running(), refitter.running():
            yield
