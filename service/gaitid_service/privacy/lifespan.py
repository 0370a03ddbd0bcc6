import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job
from gaitid_service.privacy import ledger
from gaitid_service.privacy.erasure import finish_unfinished
from gaitid_service.privacy.reapplying import reapply
from gaitid_service.privacy.retention import sweep
from gaitid_service.privacy.settings import RetentionSettings

_ERASURE_INTERVAL = 10.0


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    def retain() -> None:
        with site.db.sole("retention") as mine:
            for _ in sweep(site) if mine else ():
                if retention.stopping.wait(0.005):  # the pause lets ingest take its turn
                    return

    def catch_up_with_ledger() -> None:
        # The database may have been put back by other means than `gaitid restore`.
        entries = ledger.read(site.settings.data_dir / ledger.LEDGER_NAME)
        reapply(site, (entry for entry in entries if entry.kind != "user"))

    await asyncio.to_thread(catch_up_with_ledger)
    retention = Job("retention", retain, site.settings.group(RetentionSettings).retention_interval_seconds)
    erasures = Job("erasures", lambda: finish_unfinished(site), _ERASURE_INTERVAL)
    async with retention.running(), erasures.running():
        yield
