"""Every route and websocket, against every role and no credentials."""

import re

import pytest
from fastapi import APIRouter, WebSocket
from websockets.exceptions import InvalidStatus

from gaitid_service import health
from gaitid_service.access.gate import WEBSOCKET, doors
from gaitid_service.access.principals import Role
from gaitid_service.app import API_PREFIX, create_app
from tests.support.server import running_server

# Written out here, and not read from the app, so that opening a route is a decision made twice.
PUBLIC = {"GET /", "GET /static/{}", "GET /healthz", "GET /readyz", "GET /auth/session", "POST /auth/login"}
EXCEPTIONS = [
    (r"WS /ingest", {"sensor"}),
    (r"\w+ /(users|tokens).*|DELETE /people/\{\}|GET /people/\{\}/export|PATCH /sensors/\{\}", {"admin"}),
    (r"GET /audit.*|DELETE /holds/\{\}", {"admin", "auditor"}),
    (r"GET /sightings/\{\}/advice", {"admin", "operator"}),
    (r"POST /(auth/logout|auth/password|holds|sessions/\{\}/rescore)", {"admin", "operator", "auditor"}),
]


def expected_roles(door):
    route = f"{door.method} {re.sub(r'{.*?}', '{}', door.path.removeprefix(API_PREFIX))}"
    if route in PUBLIC:
        return {None, *Role}
    for pattern, roles in EXCEPTIONS:
        if re.fullmatch(pattern, route):
            return roles
    return {"admin", "operator", "auditor"} if door.method in ("GET", WEBSOCKET) else {"admin", "operator"}


def status_of(server, door, role):
    path = re.sub(r"{.*?}", "0", door.path)
    if door.method != WEBSOCKET:
        return server.client(role).request(door.method, server.url + path).status_code
    try:
        with server.websocket(path.removeprefix(API_PREFIX), role):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_each_route_admits_exactly_its_roles(tmp_path):
    with running_server(tmp_path) as server:
        all_doors = doors(create_app(server.site).routes)
        assert {"/api/v1/events", "/api/v1/ingest", "/openapi.json"} < {door.path for door in all_doors}
        wrong = []
        for door in all_doors:
            for role in (None, *Role):
                status = status_of(server, door, role)
                if role in expected_roles(door):
                    right = status not in (401, 403, 405) and status < 500
                else:
                    right = status == (403 if role else 401)
                if not right:
                    wrong.append((door.method, door.path, role, status))
        assert wrong == []


def test_a_route_that_declares_no_roles_is_closed_to_everyone(tmp_path, monkeypatch):
    forgetful = APIRouter()

    @forgetful.get("/api/v1/forgotten")
    def forgotten():
        return "secret"

    @forgetful.websocket("/api/v1/forgotten")
    async def forgotten_socket(websocket: WebSocket):
        await websocket.accept()

    monkeypatch.setattr(health, "router", forgetful)
    with running_server(tmp_path) as server:
        assert [server.client(role).get("/forgotten").status_code for role in (None, "admin")] == [401, 403]
        assert server.client(None).head("/forgotten").status_code == 401
        with pytest.raises(InvalidStatus, match="403"), server.websocket("/forgotten"):
            pass
