"""Whether the service is alive, and whether it can do its job."""

import shutil

from fastapi import APIRouter, Response
from pydantic import BaseModel

from gaitid_service.access.rules import PUBLIC
from gaitid_service.context import SiteContext
from gaitid_service.dependencies import Site
from gaitid_service.errors import problem_response

router = APIRouter(tags=["health"], dependencies=[PUBLIC])


class Health(BaseModel):
    status: str = "ok"


class Readiness(BaseModel):
    ready: bool
    checks: dict[str, str]


@router.get("/healthz")
async def check_alive() -> Health:
    """Answers for as long as the process runs."""
    return Health()


@router.get("/readyz", response_model=Readiness)
def check_ready(site: Site) -> Readiness | Response:
    """200 once the kernels are warm and storage works. Otherwise 503, whose `checks` say what fails."""
    faults = {"database": site.db.fault(), "disk": _disk_fault(site)}
    faults |= {name: check() for name, check in site.health_checks.items()}
    checks = {name: fault or "ok" for name, fault in faults.items()}
    if failing := [fault for fault in faults.values() if fault]:
        return problem_response(503, "; ".join(failing), ready=False, checks=checks)
    return Readiness(ready=True, checks=checks)


def _disk_fault(site: SiteContext) -> str | None:
    try:
        free = shutil.disk_usage(site.settings.data_dir).free
    except OSError:
        return "the data folder cannot be reached"
    return "the data folder's disk is full" if free < site.settings.min_free_bytes else None
