import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job
from gaitid_service.people.directory import Directory
from gaitid_service.people.history import Trends


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    await asyncio.to_thread(site.part(Directory).catch_up)  # or it would slow the first requests
    # Besides sparing a request the wait, this takes erased names out of memory.
    directory = Job("people directory", site.part(Directory).catch_up, interval=5)
    trends = Job("score trends", site.part(Trends).refresh, interval=900)
    async with directory.running(), trends.running():
        yield
