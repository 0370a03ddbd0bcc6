import gzip

import pytest
from sqlalchemy import event
from websockets.exceptions import InvalidStatus

from tests.support.enrolling import add_person
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {"max_body_bytes": 2000, "max_upload_bytes": 20_000, "max_recording_bytes": 100_000}
    with running_server(
        tmp_path_factory.mktemp("site"), max_websockets_per_caller=2, max_websockets=3, **limits
    ) as running:
        yield running


def problem(reply, status):
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert reply.json()["status"] == status
    return reply.json()["detail"]


def test_bodies_past_their_limits_are_refused(server):
    api = server.api
    assert "MAX_BODY_BYTES" in problem(api.post("/people", json={"name": "x" * 3000}), 413)
    assert "MAX_BODY_BYTES" in problem(api.post("/people", content=iter([b" " * 900] * 3)), 413)
    assert "MAX_UPLOAD_BYTES" in problem(api.post("/identify", files={"file": b"x" * 30_000}), 413)
    assert problem(api.post("/identify", files={"file": gzip.compress(b"0," * 10**6)}), 413)
    assert "MAX_BODY_BYTES" in problem(server.client(None).post("/auth/login", files={"f": b"x" * 3000}), 413)
    assert "limit" in problem(api.get("/people", params={"limit": 1001}), 422)


def test_websockets_past_their_limits_are_refused(server):
    with server.websocket("/events"), server.websocket("/events"):
        with pytest.raises(InvalidStatus, match="429"), server.websocket("/events"):
            pass
        with (
            server.websocket("/events", "auditor"),
            pytest.raises(InvalidStatus, match="503"),
            server.websocket("/events", "auditor"),
        ):
            pass


def test_requests_past_their_limit_are_refused_but_health_is_not(server, monkeypatch):
    monkeypatch.setattr(server.site.settings, "max_requests", 0)
    assert "limit of 0 requests" in problem(server.api.get("/people"), 503)
    assert server.is_ready()


def test_bad_requests_name_their_cause(server):
    api, json = server.api, {"Content-Type": "application/json"}
    assert problem(api.post("/people", json={"name": "Ada"}), 422) == "lawful_basis: Field required"
    assert "expires:" in problem(api.post("/people", json={"name": "A", "expires": 1}), 422)
    assert "not valid JSON" in problem(api.post("/people", content=b"{", headers=json), 422)
    assert "name" in problem(api.post("/people", content=b'{"name": "\\ud800"}', headers=json), 422)
    assert "cursor" in problem(api.get("/tokens", params={"cursor": "WyJhIiwxXQ=="}), 422)
    assert "offset from UTC" in problem(api.get("/audit", params={"since": "2030-01-01T09:00"}), 422)
    assert "NUL" in problem(api.get("/people/a%00b"), 422)
    assert "no person" in problem(api.get("/people/nobody"), 404)
    assert problem(api.put("/people"), 405)


def test_every_reply_confines_the_browser(server):
    for path in ("/", "/api/v1/people", "/nowhere"):
        headers = server.client(None).get(server.url + path).headers
        assert "default-src 'self'" in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


def test_little_free_space_shows_in_readiness(server, monkeypatch):
    monkeypatch.setattr(server.site.settings, "min_free_bytes", 1 << 60)
    reply = server.api.get(f"{server.url}/readyz")
    assert "disk is full" in problem(reply, 503)
    assert reply.json()["checks"]["database"] == "ok"
    assert server.api.get(f"{server.url}/healthz").status_code == 200


def test_a_full_database_acknowledges_nothing_and_recovers_by_itself(server):
    db = server.site.db
    if not db.is_sqlite:
        pytest.skip("only SQLite can be given a size limit")
    most_pages = 1  # SQLite rounds this up to its present size

    @event.listens_for(db.engine, "checkout")
    def limit_size(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {most_pages}")

    person = {"name": "x" * 200, "lawful_basis": "consent", "tags": [f"{n:0100}" for n in range(10)]}
    replies = [server.api.post("/people", json=person) for _ in range(30)]
    assert "disk is full" in problem(replies[-1], 503)
    assert server.api.get("/people").json()["total"] == sum(reply.is_success for reply in replies)
    assert "disk is full" in problem(server.api.get(f"{server.url}/readyz"), 503)
    most_pages = 1 << 30
    assert server.is_ready()
    assert add_person(server.api)
