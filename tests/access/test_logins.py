import time
import uuid

import pytest
import trustme
from sqlalchemy import update
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gaitid_service.access.tables import Login, LoginAttempt
from tests.support.server import next_event, running_server

PASSWORD = "a long enough phrase"


def new_user(server, role="operator"):
    body = {"name": f"User {uuid.uuid4().hex}", "role": role, "password": PASSWORD}
    return server.api.post("/users", json=body).raise_for_status().json()


def log_in(server, user, password=PASSWORD):
    browser = server.new_client()
    reply = browser.post("/auth/login", json={"name": user["name"].upper(), "password": password})
    browser.headers["X-CSRF-Token"] = reply.raise_for_status().json()["csrf_token"]
    return browser


def events_for(server, browser, origin=None):
    cookie = {"Cookie": f"gaitid_session={browser.cookies['gaitid_session']}"}
    return server.websocket("/events", additional_headers=cookie, origin=origin or server.url)


def assert_closed_as_revoked(websocket):
    with pytest.raises(ConnectionClosed) as closed:
        next_event(websocket, type="none such")
    assert closed.value.rcvd.code == 1008


def test_a_login_lasts_until_logging_out(server):
    assert server.client(None).get("/auth/session").json()["user"] is None
    browser = log_in(server, user := new_user(server))
    (cookie,) = browser.cookies.jar
    assert cookie.has_nonstandard_attr("HttpOnly")
    assert cookie.get_nonstandard_attr("SameSite") == "strict"
    assert browser.get("/auth/session").json()["user"]["id"] == user["id"]
    with events_for(server, browser) as events:
        assert browser.post("/auth/logout").status_code == 204
        assert_closed_as_revoked(events)
    assert browser.get("/people", headers={"Cookie": f"gaitid_session={cookie.value}"}).status_code == 401


def test_a_cookie_alone_changes_nothing_and_serves_no_other_origin(server):
    browser = log_in(server, new_user(server))
    person = {"name": "Ada", "lawful_basis": "consent"}
    assert browser.post("/people", json=person, headers={"X-CSRF-Token": ""}).status_code == 403
    assert browser.post("/people", json=person, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
    assert browser.post("/people", json=person, headers={"Origin": server.url}).status_code == 201
    with pytest.raises(InvalidStatus, match="403"), events_for(server, browser, "https://other.example"):
        pass
    as_token = {"Authorization": f"Bearer {browser.cookies['gaitid_session']}"}
    assert server.client(None).get("/people", headers=as_token).status_code == 401


def test_a_login_expires(server):
    browser = log_in(server, user := new_user(server))
    with events_for(server, browser) as events:
        with server.site.db.write() as session:
            session.execute(update(Login).where(Login.user_id == user["id"]).values(expires_at=time.time()))
        assert_closed_as_revoked(events)
    assert browser.get("/people").status_code == 401


def test_guessing_is_paused_alike_for_real_and_unknown_names(server):
    user = new_user(server)
    for name in (user["name"], "nobody"):
        replies = [
            server.client(None).post("/auth/login", json={"name": name, "password": password})
            for password in ("wrong", "also wrong", PASSWORD)
        ]
        assert [reply.status_code for reply in replies] == [401, 401, 429]
        assert 0 < int(replies[-1].headers["Retry-After"]) <= 300
    for action in ("login", "Login"):
        found = server.api.get("/audit", params={"action": action, "subject_id": user["id"]})
        assert len(found.json()["items"]) == 2
    with server.site.db.write() as session:
        session.execute(update(LoginAttempt).values(time=LoginAttempt.time - 301))
    assert log_in(server, user).get("/people").status_code == 200


def test_disabling_a_user_shuts_them_out_at_once(server):
    browser = log_in(server, user := new_user(server))
    with events_for(server, browser) as events:
        assert server.api.patch(f"/users/{user['id']}", json={"disabled": True}).json()["disabled"]
        assert_closed_as_revoked(events)
    assert browser.post("/auth/login", json={"name": user["name"], "password": PASSWORD}).status_code == 401
    server.api.patch(f"/users/{user['id']}", json={"disabled": False}).raise_for_status()
    assert browser.get("/people").status_code == 401


def test_a_new_password_ends_the_other_logins(server):
    user = new_user(server)
    here, elsewhere = log_in(server, user), log_in(server, user)
    change = {"current_password": PASSWORD, "new_password": "another long phrase"}
    assert here.post("/auth/password", json=change | {"current_password": "no"}).status_code == 422
    assert here.post("/auth/password", json=change | {"new_password": "short"}).status_code == 422
    assert here.post("/auth/password", json=change).status_code == 204
    assert (here.get("/people").status_code, elsewhere.get("/people").status_code) == (200, 401)
    assert log_in(server, user, change["new_password"]).get("/people").status_code == 200


def test_a_password_works_however_the_keyboard_spells_its_accents(server):
    user = new_user(server)
    server.api.patch(f"/users/{user['id']}", json={"password": "un caf\u00e9 du matin"}).raise_for_status()
    assert log_in(server, user, "un cafe\u0301 du matin").get("/people").status_code == 200


def test_the_last_admin_stays_and_names_are_unique(server):
    admin = new_user(server, "admin")
    path = f"/users/{admin['id']}"
    assert server.api.patch(path, json={"role": "auditor"}).status_code == 409
    assert server.api.patch(path, json={"disabled": True}).status_code == 409
    assert server.api.delete(path).status_code == 409
    twin = {"name": admin["name"].lower(), "role": "admin", "password": PASSWORD}
    assert server.api.post("/users", json=twin).status_code == 409
    new_user(server, "admin")
    assert server.api.delete(path).status_code == 204


def test_a_revoked_token_loses_its_websockets_and_no_secret_is_stored(server):
    issued = server.api.post("/tokens", json={"name": "wall screen", "role": "auditor"}).json()
    headers = {"Authorization": f"Bearer {issued['token']}"}
    with (
        server.websocket("/events", additional_headers=headers) as revoked,
        server.websocket("/events") as kept,
    ):
        assert server.api.delete(f"/tokens/{issued['id']}").status_code == 204
        assert_closed_as_revoked(revoked)
        assert kept.ping().wait(10)
    assert server.client(None).get("/people", headers=headers).status_code == 401
    stored = b"".join(path.read_bytes() for path in server.data_dir.iterdir() if path.name != "gaitid.db-shm")
    assert issued["token"].encode() not in stored + server.api.get("/tokens").content
    assert PASSWORD.encode() not in stored


@pytest.mark.slow
def test_over_tls_the_cookie_is_never_sent_in_the_clear(tmp_path):
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        pem := tmp_path / "tls.pem"
    )
    with running_server(tmp_path / "site", tls_certificate=pem) as server:
        (cookie,) = log_in(server, new_user(server)).cookies.jar
    assert server.url.startswith("https://")
    assert cookie.secure
