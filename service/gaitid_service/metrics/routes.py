from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, ProcessCollector, generate_latest

from gaitid_service.access.rules import Reader
from gaitid_service.dependencies import Site
from gaitid_service.metrics.replica import ReplicaCollector
from gaitid_service.metrics.sitewide import SiteCollector

router = APIRouter(tags=["health"])


@router.get("/metrics", response_class=PlainTextResponse)
def read_metrics(site: Site, _: Reader) -> PlainTextResponse:
    """Figures in Prometheus's text format. They name sensors, and never people."""
    registry = CollectorRegistry()
    registry.register(ReplicaCollector(site))
    registry.register(SiteCollector(site))
    ProcessCollector(registry=registry)
    return PlainTextResponse(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
