import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from standardwebhooks import Webhook

from gaitid_service.outbox.settings import OutboxSettings
from gaitid_service.outbox.tables import Delivery
from gaitid_service.settings import InvalidSettings, load_settings
from tests.support.enrolling import add_person
from tests.support.passes import Door, count_rows, review
from tests.support.server import free_port, fresh_database, running_server, wait_until

SECRET = "whsec_" + "c2VjcmV0" * 4


@contextmanager
def receiver(port, answer=lambda message: 204, tls=None):
    """Yields the messages that were rightly signed and accepted."""
    accepted = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            message = Webhook(SECRET).verify(body, dict(self.headers))
            status = answer(message)
            if status < 300 and message["id"] == self.headers["webhook-id"]:
                accepted.append(message)
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as listener:
        if tls:
            listener.socket = tls.wrap_socket(listener.socket, server_side=True)
        threading.Thread(target=listener.serve_forever, args=[0.02]).start()
        try:
            yield accepted
        finally:
            listener.shutdown()


def hook(port, scheme="http", **fields):
    return {"url": f"{scheme}://127.0.0.1:{port}/gaitid", "secret": SECRET, **fields}


def types(messages):
    return [message["type"] for message in messages]


def drained(server):
    return wait_until(lambda: not count_rows(server, Delivery))


def test_a_pass_and_all_that_follows_from_it_arrive_signed_and_without_names(tmp_path):
    port = free_port()
    with receiver(port) as accepted, running_server(tmp_path, webhooks={"desk": hook(port)}) as server:
        door, person = Door(server), add_person(server.api, "Quillfeather")
        door.rule("tagged", person_ids=[person], escalate_seconds=0.01)
        door.sees(moved=False, age=90)
        key = door.sees(person)
        wait_until(lambda: "alert.escalated" in types(accepted))
        server.api.post(f"/alerts/{door.alerts()[0]['id']}/acknowledge", json={"note": "Quillfeather again"})
        review(server, key, "confirmed")
        drained(server)
        server.api.delete(f"/people/{person}")
        drained(server)
    assert sorted(types(accepted)) == [
        *("alert.acknowledged", "alert.escalated", "alert.raised"),
        *("erasure.done", "sighting.ended", "sighting.reviewed"),
    ]
    assert {message["data"]["person_id"] for message in accepted} == {person}
    assert "Quillfeather" not in json.dumps(accepted)


def test_downtime_and_a_restart_lose_nothing_and_alerts_go_first(tmp_path):
    port = free_port()
    with fresh_database() as url:
        settings = {"database_url": url, "webhooks": {"desk": hook(port)}}
        with running_server(tmp_path, **settings) as server:
            door = Door(server)
            keys = [door.sees(age=100 - n) for n in range(5)]
            door.rule("unknown")
            keys.append(door.sees())
        with receiver(port) as accepted, running_server(tmp_path, **settings) as server:
            drained(server)
    assert types(accepted) == ["alert.raised", *["sighting.ended"] * 6]
    assert [message["data"]["sighting_id"] for message in accepted[1:]] == keys


def test_a_refused_message_is_retried_and_holds_up_neither_others_nor_other_targets(tmp_path):
    port, refused, mended = free_port(), [], threading.Event()

    def answer(message):
        if message["data"]["decision"] == "insufficient" and not mended.is_set():
            refused.append(message["id"])
            return 500
        return 200

    webhooks = {"desk": hook(port), "down": hook(free_port()), "alerts": hook(port, subjects=["alert"])}
    with receiver(port, answer) as accepted, running_server(tmp_path, webhooks=webhooks) as server:
        door = Door(server)
        keys = [door.sees(decision="insufficient", age=90), door.sees()]
        wait_until(lambda: accepted and len(refused) > 1)
        mended.set()
        wait_until(lambda: len(accepted) == 2)
        assert count_rows(server, Delivery, Delivery.target == "webhook-down") == 2
    assert [message["data"]["sighting_id"] for message in accepted] == keys[::-1]
    assert set(refused) == {accepted[1]["id"]}


def test_two_replicas_deliver_each_message_once(tmp_path):
    port = free_port()
    with receiver(port) as accepted, fresh_database() as url:
        settings = {"database_url": url, "webhooks": {"desk": hook(port)}}
        with running_server(tmp_path, **settings) as first, running_server(tmp_path, **settings) as second:
            doors = [Door(first), Door(second)]
            keys = [door.sees(age=100 - n) for n in range(15) for door in doors]
            drained(first)
    assert sorted(message["data"]["sighting_id"] for message in accepted) == sorted(keys)


def test_names_go_out_only_when_asked_and_a_private_ca_is_trusted(tmp_path):
    port, authority, tls = free_port(), trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    settings = {
        "webhooks": {"desk": hook(port, "https")},
        "outbox_ca_file": tmp_path / "ca.pem",
        "outbox_names": True,
    }
    with receiver(port, tls=tls) as accepted, running_server(tmp_path / "site", **settings) as server:
        Door(server).sees(add_person(server.api, "Zoë 李", external_id="B-17"))
        drained(server)
    assert accepted[0]["data"].items() >= {"person_name": "Zoë 李", "external_id": "B-17"}.items()


def test_targets_come_from_variables_and_need_a_real_secret(monkeypatch):
    monkeypatch.setenv("GAITID_WEBHOOKS__DOORS__URL", "http://127.0.0.1:9/hook")
    monkeypatch.setenv("GAITID_WEBHOOKS__DOORS__SUBJECTS", "alert, erasure")
    monkeypatch.setenv("GAITID_WEBHOOKS__DOORS__SECRET", SECRET)
    settings = load_settings().group(OutboxSettings)
    assert [settings.targets_for(subject) for subject in ("alert", "sighting")] == [["webhook-doors"], []]
    monkeypatch.setenv("GAITID_WEBHOOKS__DOORS__SECRET", "hunter2")
    with pytest.raises(InvalidSettings, match="24 or more bytes") as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)
