import asyncio
import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect, status
from sqlalchemy import func, select

from gaitid_service.access.rules import Reader
from gaitid_service.context import SiteContext
from gaitid_service.dependencies import Site
from gaitid_service.events.feed import Feed, Mailbox
from gaitid_service.events.tables import Event
from gaitid_service.storage.database import DATABASE_OUTAGES, outage_cause

_HEARTBEAT_SECONDS = 3
router = APIRouter()


@router.websocket("/events")
async def stream_events(
    websocket: WebSocket, site: Site, _: Reader, after: Annotated[int | None, Query(ge=0, lt=1 << 63)] = None
) -> None:
    newest = await asyncio.to_thread(site.part(Feed).newest)
    await websocket.accept()
    async with asyncio.TaskGroup() as tasks:
        sending = tasks.create_task(
            _Viewer(site, websocket, newest if after is None else after).serve(newest)
        )
        while (await websocket.receive())["type"] != "websocket.disconnect":
            pass
        sending.cancel()


class _Viewer:
    def __init__(self, site: SiteContext, websocket: WebSocket, after: int) -> None:
        self._site = site
        self._feed = site.part(Feed)
        self._websocket = websocket
        self._sent = after

    async def serve(self, newest: int) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the latter if the server closed it first
            try:
                await self._begin(newest)
                await self._catch_up()
                with self._feed.mailbox() as mailbox:
                    await self._catch_up()
                    await self._follow(mailbox)
                reason = "too far behind: connect again with ?after="
            except DATABASE_OUTAGES as error:
                reason = outage_cause(error)
            await self._websocket.close(status.WS_1013_TRY_AGAIN_LATER, reason)

    async def _begin(self, newest: int) -> None:
        oldest = await asyncio.to_thread(self._oldest) or newest + 1
        if not oldest - 1 <= self._sent <= newest:
            self._sent = min(max(self._sent, oldest - 1), newest)
            await self._websocket.send_json({"type": "gap"})
        await self._heartbeat()

    def _oldest(self) -> int | None:
        with self._site.db.read() as session:
            return session.scalar(select(func.min(Event.id)))

    async def _catch_up(self) -> None:
        while events := await asyncio.to_thread(self._feed.stored_after, self._sent):
            for number, payload in events:
                await self._send(number, payload)

    async def _follow(self, mailbox: Mailbox) -> None:
        while not mailbox.overflowed:
            mailbox.filled.clear()
            while mailbox.waiting:
                await self._send(*mailbox.waiting.popleft())
            try:
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    await mailbox.filled.wait()
            except TimeoutError:
                await self._heartbeat()

    async def _send(self, number: int, payload: str) -> None:
        if number > self._sent:
            await self._websocket.send_text(payload)
            self._sent = number

    async def _heartbeat(self) -> None:
        await self._websocket.send_json(
            {"type": "heartbeat", "last_event_id": str(self._sent), "time": time.time()}
        )
