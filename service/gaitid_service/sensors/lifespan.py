from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job
from gaitid_service.sensors.presence import Presence


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    async with Job("review sensors", site.part(Presence).review, interval=1).running():
        yield
