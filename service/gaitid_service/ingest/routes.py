from fastapi import APIRouter, WebSocket

from gaitid_service.access.rules import SensorAgent
from gaitid_service.dependencies import Site
from gaitid_service.ingest.connection import Connection

router = APIRouter(tags=["sensors"])


@router.websocket("/ingest")
async def ingest_frames(site: Site, who: SensorAgent, websocket: WebSocket) -> None:
    """Frames from the sensor that the token names, in the wire format."""
    await Connection(site, websocket).serve(who)
