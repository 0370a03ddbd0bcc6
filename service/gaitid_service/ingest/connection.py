"""One agent's websocket. On the event loop, a frame is only put in an inbox."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect
from starlette.types import Message

from gaitid_sensors.control import Ack, Begin, End, Heartbeat, Refusal, Request, parse_request
from gaitid_sensors.wire import MalformedMessage
from gaitid_service.access.principals import Principal
from gaitid_service.context import SiteContext
from gaitid_service.ingest.claiming import claim, resume
from gaitid_service.ingest.shortcut import shortcut_of
from gaitid_service.ingest.stream import Stream
from gaitid_service.ingest.worker import IngestWorker
from gaitid_service.sensors.presence import Presence, check_in
from gaitid_service.storage.database import DATABASE_OUTAGES, outage_cause

READ_AHEAD_BYTES = 1024 * 1024
# After this much, a message goes the long way, past the checks of credentials and of the read-ahead.
_SHORTCUT_BYTES = 16 * 1024
_REQUEST_SECONDS = 0.01  # text is parsed on the event loop, so a flood of it is slowed
_POLICY_VIOLATION, _TRY_AGAIN_LATER = 1008, 1013


class Connection:
    def __init__(self, site: SiteContext, websocket: WebSocket) -> None:
        self._site, self._websocket = site, websocket
        self._loop = asyncio.get_running_loop()
        self._stream: Stream | None = None
        self._replies: deque[Ack | Refusal] = deque(maxlen=8)  # each makes those before it needless
        self._replied = asyncio.Event()
        self._shortcut = shortcut_of(websocket.scope)

    async def serve(self, caller: Principal) -> None:
        await self._websocket.accept()
        speaking = asyncio.create_task(self._speak())
        try:
            try:
                await self._listen(await asyncio.to_thread(check_in, self._site, caller.id), speaking)
            except MalformedMessage as error:
                self._reply(Refusal(detail=str(error), retry=False))
                await speaking
            except DATABASE_OUTAGES as error:
                self._reply(Refusal(detail=outage_cause(error), retry=True))
                await speaking
        finally:
            speaking.cancel()
            if self._stream:
                self._stream.detach()

    async def _listen(self, sensor_id: str, speaking: asyncio.Task[None]) -> None:
        next_request = 0.0
        while (message := await self._receive())["type"] == "websocket.receive":
            data, stream = message.get("bytes"), self._stream
            if data is None:
                if (early := next_request - time.monotonic()) > 0:
                    await asyncio.sleep(early)
                next_request = time.monotonic() + _REQUEST_SECONDS
                await self._obey(sensor_id, parse_request(message["text"]))
                continue
            if stream is None or stream.ending:
                raise MalformedMessage("frames must come between a `begin` message and its `end`")
            stream.put(data)
            while stream.received_bytes - stream.handled_bytes > READ_AHEAD_BYTES:
                if (await asyncio.wait([speaking], timeout=0.02))[0]:
                    return

    async def _receive(self) -> Message:
        """The next message that does not take the shortcut."""
        if (stream := self._stream) and not stream.ending:
            limit = stream.received_bytes + _SHORTCUT_BYTES

            def take(data: bytes) -> bool:
                if fits := 0 < len(data) <= limit - stream.received_bytes:
                    stream.put(data)
                return fits

            self._shortcut.take = take
        try:
            return await self._websocket.receive()
        finally:
            self._shortcut.take = None

    async def _obey(self, sensor_id: str, request: Request) -> None:
        match request:
            case Heartbeat():
                self._site.part(Presence).heard(sensor_id, request.spooled)
            case End() if self._stream:
                self._stream.end()
            case End():
                raise MalformedMessage("there is no epoch to end")
            case Begin() if self._stream and not self._stream.ended:
                raise MalformedMessage("an epoch's end must be acknowledged before the next begins")
            case Begin():
                self._stream = None
                epoch = await asyncio.to_thread(claim, self._site, sensor_id, request, time.time())
                if not epoch.ended:
                    self._stream = await asyncio.to_thread(resume, self._site, epoch, self._reply)
                    self._site.part(IngestWorker).add(self._stream)
                self._reply(Ack(next=epoch.next_sequence, ended=epoch.ended))

    def _reply(self, reply: Ack | Refusal) -> None:
        """Safe from any thread."""
        self._replies.append(reply)
        self._loop.call_soon_threadsafe(self._replied.set)

    async def _speak(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the agent has gone
            while await self._replied.wait():
                self._replied.clear()
                while self._replies:
                    reply = self._replies.popleft()
                    await self._websocket.send_text(reply.model_dump_json())
                    if isinstance(reply, Refusal):
                        await self._websocket.close(_TRY_AGAIN_LATER if reply.retry else _POLICY_VIOLATION)
                        return
