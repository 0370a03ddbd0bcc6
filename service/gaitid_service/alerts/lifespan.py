from contextlib import AbstractAsyncContextManager
from functools import partial

from gaitid_service.alerts.watching import watch
from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job


def lifespan(site: SiteContext) -> AbstractAsyncContextManager[None]:
    return Job("alerts", partial(watch, site), interval=1).running()
