from contextlib import AbstractAsyncContextManager, nullcontext

from gaitid_service.cluster.ledger_copy import LedgerCopy
from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job


def lifespan(site: SiteContext) -> AbstractAsyncContextManager[None]:
    if site.db.is_sqlite:
        return nullcontext()
    return Job("copy the ledger", LedgerCopy(site).catch_up, interval=1).running()
