from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gaitid_service.access.credentials import REVOKED
from gaitid_service.access.sockets import OpenSockets
from gaitid_service.context import SiteContext


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    recheck = site.part(OpenSockets).recheck
    with site.bus.subscribed(REVOKED, recheck.wake):
        async with recheck.running():
            yield
