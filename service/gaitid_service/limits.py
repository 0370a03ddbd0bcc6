"""Limits on requests, and the headers that confine a browser."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gaitid_service.access.rules import CALLER
from gaitid_service.errors import problem_response
from gaitid_service.settings import Settings

_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, send_with_headers if scope["type"] == "http" else send)


class RequestLimits:
    """Sits behind the gate, since only known callers may upload or use up the room for requests."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._in_progress = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        known = scope[CALLER] is not None
        if known and self._in_progress >= self._settings.max_requests:
            busy = f"this server is already handling its limit of {self._settings.max_requests} requests"
            return await problem_response(503, busy)(scope, receive, send)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            return await problem_response(422, "the address holds a NUL character")(scope, receive, send)
        self._in_progress += known
        try:
            return await self._app(scope, self._bounded(receive, Headers(scope=scope), known), send)
        finally:
            self._in_progress -= known

    def _bounded(self, receive: Receive, headers: Headers, may_upload: bool) -> Receive:
        upload = may_upload and headers.get("content-type", "").lower().startswith("multipart/form-data")
        setting = "max_upload_bytes" if upload else "max_body_bytes"
        limit: int = getattr(self._settings, setting)
        refusal = f"the request is larger than the limit of {limit:,} bytes (GAITID_{setting.upper()})"
        received = 0

        async def bounded_receive() -> Message:
            nonlocal received
            if int(headers.get("content-length", 0)) > limit:
                raise HTTPException(413, refusal)
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, refusal)
            return message

        return bounded_receive
