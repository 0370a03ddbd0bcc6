import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from gaitid_service.access.users import without_password
from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job
from gaitid_service.privacy import ledger
from gaitid_service.privacy.erasure import finish_unfinished
from gaitid_service.privacy.reapplying import reapply
from gaitid_service.privacy.retention import sweep
from gaitid_service.privacy.settings import RetentionSettings

_ERASURE_INTERVAL = 10.0
log = structlog.get_logger()


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    def retain() -> None:
        with site.db.sole("retention") as mine:
            for _ in sweep(site) if mine else ():
                if retention.stopping.wait(0.005):  # the pause lets ingest take its turn
                    return

    def catch_up_with_ledger() -> None:
        # The database may have been put back by other means than `gaitid restore`.
        if done := reapply(site, ledger.read(site.settings.data_dir / ledger.LEDGER_NAME)):
            log.warning(
                "the database was older than its ledger, whose changes were made again", changes=dict(done)
            )
        if names := without_password(site):
            log.warning("users need `gaitid user reset-password`", users=names)

    await asyncio.to_thread(catch_up_with_ledger)
    retention = Job("retention", retain, site.settings.group(RetentionSettings).retention_interval_seconds)
    erasures = Job("erasures", lambda: finish_unfinished(site), _ERASURE_INTERVAL)
    copier = site.part(ledger.Copier)
    site.health_checks["ledger"] = lambda: copier.fault
    copying = Job("copy the ledger", copier.catch_up, interval=1)
    async with retention.running(), erasures.running(), copying.running():
        yield
