from fastapi import APIRouter, WebSocket

from gaitid_service.access.rules import Reader
from gaitid_service.dependencies import Site
from gaitid_service.live.viewer import Viewer

router = APIRouter(tags=["sensors"])


@router.websocket("/live")
async def watch_live_frames(site: Site, who: Reader, websocket: WebSocket) -> None:
    """Send `{"sensors": [ids]}` to receive the newest frames of those sensors, with each body's label."""
    await Viewer(site.bus, websocket).serve()
