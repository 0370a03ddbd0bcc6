import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from gaitid_service.context import SiteContext
from gaitid_service.ingest.tidying import end_unattended_passes, forget_old_epochs
from gaitid_service.ingest.worker import IngestWorker
from gaitid_service.jobs import Job
from gaitid_service.sensors.presence import Presence


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    worker, presence = site.part(IngestWorker), site.part(Presence)

    def end_passes() -> None:
        if presence.agents_had_time_to_return:
            end_unattended_passes(site)

    try:
        async with (
            worker.job.running(),
            Job("end unattended passes", end_passes, interval=1).running(),
            Job("forget old epochs", partial(forget_old_epochs, site), interval=86400).running(),
        ):
            yield
    finally:
        await asyncio.to_thread(worker.drain)
