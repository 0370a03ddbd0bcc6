"""One viewer's websocket. It holds a single frame for each sensor, so a stalled one costs nothing."""

import asyncio
from contextlib import ExitStack, suppress
from functools import partial

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import Field, ValidationError

from gaitid_service.events.bus import Bus
from gaitid_service.live.publishing import subject_of
from gaitid_service.schemas import Id, RequestBody

MAX_SENSORS = 64
_HEARTBEAT_SECONDS = 2.0
_GATHER_SECONDS = 0.025  # so that many sensors' frames share a message


class Screen(RequestBody):
    sensors: list[Id] = Field(max_length=MAX_SENSORS)


class Viewer:
    def __init__(self, bus: Bus, websocket: WebSocket) -> None:
        self._bus, self._websocket = bus, websocket
        self._newest: dict[str, bytes] = {}
        self._ready = asyncio.Event()

    async def serve(self) -> None:
        await self._websocket.accept()
        sending = asyncio.create_task(self._send())
        try:
            with ExitStack() as subscriptions:
                while (message := await self._websocket.receive())["type"] == "websocket.receive":
                    screen = Screen.model_validate_json(message.get("text") or "")
                    subscriptions.close()
                    self._newest.clear()
                    for sensor_id in set(screen.sensors):
                        keep = partial(self._keep, sensor_id)
                        subscriptions.enter_context(self._bus.subscribed(subject_of(sensor_id), keep))
        except ValidationError:
            sending.cancel()
            await self._websocket.close(1008, f'send {{"sensors": [ids]}} with at most {MAX_SENSORS} ids')
        finally:
            sending.cancel()

    def _keep(self, sensor_id: str, frame: bytes) -> None:
        self._newest[sensor_id] = frame
        self._ready.set()

    async def _send(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the viewer has gone
            while True:
                frames = b",".join(self._newest.values())
                self._newest.clear()
                self._ready.clear()
                await self._websocket.send_text(f'{{"type":"frames","frames":[{frames.decode()}]}}')
                await asyncio.sleep(_GATHER_SECONDS)
                if not self._newest:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_HEARTBEAT_SECONDS):
                            await self._ready.wait()
