"""Counts open websockets, and closes those whose credentials have lapsed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gaitid_service.access.credentials import holders
from gaitid_service.access.principals import Principal
from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job
from gaitid_service.problems import TooMany, Unavailable

_CLOSE = {"type": "websocket.close", "code": 1008, "reason": "the token was revoked or the login has ended"}


class OpenSockets:
    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._open: dict[Callable[[], object], Principal] = {}
        self.recheck = Job("recheck websockets", self._close_lapsed, interval=0.5)

    def __len__(self) -> int:
        return len(self._open)

    def check_room_for(self, caller: Principal) -> None:
        settings = self._site.settings
        if len(self._open) >= settings.max_websockets:
            raise Unavailable(f"this server already has its limit of {settings.max_websockets} websockets")
        if sum(other.id == caller.id for other in self._open.values()) >= settings.max_websockets_per_caller:
            raise TooMany(f"one {caller.kind} may have {settings.max_websockets_per_caller} websockets open")

    async def serve(
        self, app: ASGIApp, caller: Principal, scope: Scope, receive: Receive, send: Send
    ) -> None:
        """Run a websocket route, to which revocation looks like the client leaving."""
        loop, revoked = asyncio.get_running_loop(), asyncio.Event()

        def revoke() -> None:
            loop.call_soon_threadsafe(revoked.set)

        async def close_when_revoked() -> None:
            await revoked.wait()
            with suppress(OSError, RuntimeError):  # it had closed already
                await send(_CLOSE)

        async def guarded_receive() -> Message:
            message = await receive()
            return {"type": "websocket.disconnect", "code": 1008} if revoked.is_set() else message

        async def guarded_send(message: Message) -> None:
            if revoked.is_set():
                raise ConnectionAbortedError
            await send(message)

        closer = asyncio.create_task(close_when_revoked())
        self._open[revoke] = caller
        try:
            await app(scope, guarded_receive, guarded_send)
        finally:
            del self._open[revoke]
            closer.cancel()

    def _close_lapsed(self) -> None:
        if sockets := self._open.copy():
            valid = holders(self._site, {caller.credential for caller in sockets.values()})
            for revoke, caller in sockets.items():
                if caller not in valid:
                    revoke()
