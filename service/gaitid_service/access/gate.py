"""Decides on every request and websocket before its body is read."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from re import Pattern

from fastapi.routing import iter_route_contexts
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from gaitid_service.access.credentials import csrf_token, hash_secret, holders
from gaitid_service.access.principals import Principal
from gaitid_service.access.rules import CALLER, Allow, rule_of
from gaitid_service.access.settings import AccessSettings
from gaitid_service.access.sockets import OpenSockets
from gaitid_service.context import SiteContext
from gaitid_service.errors import response_for
from gaitid_service.problems import Forbidden, Problem
from gaitid_service.storage.database import DATABASE_OUTAGES

COOKIE = "gaitid_session"
CSRF_HEADER = "X-CSRF-Token"
WEBSOCKET = "WS"
_READING = ("GET", "HEAD", "OPTIONS")


@dataclass(frozen=True)
class Door:
    method: str
    path: str
    pattern: Pattern[str]
    rule: Allow


def doors(routes: Sequence[BaseRoute]) -> list[Door]:
    """Every way into the app, in the order in which its router tries them."""
    return [
        Door(method, str(route.path_format), route.path_regex, rule_of(getattr(route, "dependant", None)))
        for route in iter_route_contexts(routes)
        for method in sorted(route.methods or [WEBSOCKET])
    ]


class Gate:
    def __init__(self, app: ASGIApp, site: SiteContext, routes: Sequence[BaseRoute]) -> None:
        self._app = app
        self._site = site
        self._doors = doors(routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        try:
            caller = scope[CALLER] = await self._admit(HTTPConnection(scope))
        except (Problem, HTTPException, *DATABASE_OUTAGES) as refusal:
            return await response_for(refusal)(scope, receive, send)
        if caller and scope["type"] == "websocket":
            return await self._site.part(OpenSockets).serve(self._app, caller, scope, receive, send)
        return await self._app(scope, receive, send)

    async def _admit(self, connection: HTTPConnection) -> Principal | None:
        method = connection.scope.get("method", WEBSOCKET)
        door = self._door(method, connection.scope["path"])
        if method not in _READING and not _bearer_token(connection):
            self._check_origin(connection)
        if door.rule.public:
            return None
        caller = await run_in_threadpool(identify_caller, self._site, connection)
        door.rule.check(caller)
        if caller and method == WEBSOCKET:
            self._site.part(OpenSockets).check_room_for(caller)
        elif caller and caller.kind == "user" and method not in _READING:
            shown = connection.headers.get(CSRF_HEADER, "").encode()
            if not hmac.compare_digest(shown, csrf_token(self._site, caller.credential).encode()):
                raise Forbidden(f"a change made with a session cookie needs the session's {CSRF_HEADER}")
        return caller

    def _door(self, method: str, path: str) -> Door:
        """What has no door never reaches the router, so nothing can be served without a rule."""
        at_path = [door for door in self._doors if door.pattern.match(path)]
        for door in at_path:
            if door.method == ("GET" if method == "HEAD" else method):
                return door
        if not at_path:
            raise HTTPException(404, "nothing is served at this address; /openapi.json lists the routes")
        allowed = ", ".join(sorted({door.method for door in at_path}))
        raise HTTPException(405, f"this address takes {allowed}, and not {method}", {"Allow": allowed})

    def _check_origin(self, connection: HTTPConnection) -> None:
        """Browsers send cookies whichever page asks them to, but they also say which page that is."""
        origin = connection.headers.get("origin")
        if origin is None or origin in self._site.settings.group(AccessSettings).allowed_origins:
            return
        if origin.partition("://")[2] != connection.headers.get("host"):
            raise Forbidden("the request comes from a page of another origin; see GAITID_ALLOWED_ORIGINS")


def _bearer_token(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def identify_caller(site: SiteContext, connection: HTTPConnection) -> Principal | None:
    token = _bearer_token(connection)
    kind, secret = ("token", token) if token else ("user", connection.cookies.get(COOKIE))
    found = holders(site, [hash_secret(secret)]) if secret else set()
    return next((caller for caller in found if caller.kind == kind), None)
