from contextlib import AbstractAsyncContextManager

from gaitid_service.context import SiteContext
from gaitid_service.events.feed import Feed


def lifespan(site: SiteContext) -> AbstractAsyncContextManager[None]:
    return site.part(Feed).running()
