"""What an operator sees of a running service: its metrics, its log, and how it stops."""

import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from gaitid_sensors.frames import frames_of
from tests.operations.helpers import metrics_of
from tests.support.enrolling import add_person, enroll_walker, upload
from tests.support.server import running_server, server_process, wait_until
from tests.support.streaming import raw_sensor, rows_of, stored_rows, stream, walking

MONITORING = Path(__file__).parents[2] / "deploy/monitoring"


@pytest.fixture(scope="module")
def server(tmp_path_factory, nats):
    """It has seen one pass, whose alert and sighting wait for a receiver that does not answer."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        webhook = {"url": f"http://127.0.0.1:{closed.getsockname()[1]}", "secret": "A" * 32}
        with running_server(
            tmp_path_factory.mktemp("site"), webhooks={"desk": webhook}, nats_url=nats.url
        ) as server:
            server.person_id = enroll_walker(server.api, 1, "Ada Lovelace")
            server.api.post("/alert-rules", json={"name": "Anyone", "kind": "presence"}).raise_for_status()
            (server.sighting,) = stream(server, 'north "door"', walking(1))
            yield server


def test_metrics_count_what_happened_and_name_nobody(server):
    values, sensor = metrics_of(server), 'north "door"'
    assert values["gaitid_frames_total"] == values["gaitid_sensor_frames_total", sensor] == len(walking(1))
    assert values["gaitid_lost_frames_total"] == values["gaitid_ingest_queue_bytes"] == 0
    assert values["gaitid_cycles_total"] == len(server.sighting["cycles"]) > 0
    assert values["gaitid_decisions_total", server.sighting["decision"]] == 1
    assert (
        values["gaitid_event_latency_seconds_count"]
        == values["gaitid_event_latency_seconds_bucket", "+Inf"]
        > 0
    )
    assert values["gaitid_gallery_people"] == values["gaitid_open_alerts"] == 1
    assert values["gaitid_outbox_messages", "webhook-desk"] >= 2
    assert (
        sum(values["gaitid_sensor_status", sensor, each] for each in ("online", "no-frames", "offline")) == 1
    )
    assert not re.search(f"Lovelace|{server.person_id}", repr(values))


def test_the_shipped_dashboard_and_alerts_ask_only_for_metrics_that_exist(server):
    served = {key if isinstance(key, str) else key[0] for key in metrics_of(server)}
    for name in ("grafana.json", "alerts.yaml"):
        asked = set(re.findall(r"\b(?:gaitid|process)_\w+", (MONITORING / name).read_text()))
        assert asked and asked <= served


def test_sigterm_leaves_the_whole_database_in_one_file(tmp_path):
    with server_process(tmp_path, database_url=None) as server:
        add_person(server.api)
        server.site.db.close()  # only the last connection to close removes the log
        assert (tmp_path / "gaitid.db-wal").exists()
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert not (tmp_path / "gaitid.db-wal").exists()


def test_stopping_finishes_requests_stores_received_frames_and_logs_json(tmp_path, capfd):
    request = httpx.Request("POST", "/", files=upload(walking(1)))
    body, begun, stopping = request.read(), threading.Event(), threading.Event()

    def slow_upload():
        yield body[:1000]
        begun.set()
        stopping.wait(60)
        yield body[1000:]

    with server_process(tmp_path, log_format="json") as server, ThreadPoolExecutor() as pool:
        path = f"/people/{add_person(server.api, 'Ada Lovelace')}/enrollments"
        server.api.get("/people", params={"q": "Lovelace"}).raise_for_status()
        headers = {"Content-Type": request.headers["Content-Type"]}
        enrolling = pool.submit(server.api.post, path, content=slow_upload(), headers=headers)
        begun.wait(60)
        with raw_sensor(server, "door") as sensor:
            sensor.begin()
            sensor.send(frames_of(glimpse := walking(2, seconds=0.4)))  # too little to be stored at once
            sensor.websocket.ping().wait(60)
            server.process.terminate()
            wait_until(lambda: not server.is_ready())
        stopping.set()
        assert enrolling.result().status_code == 201
        assert server.process.wait(60) == 0
        assert stored_rows(server, "door") == rows_of(glimpse)
        secrets = ("Lovelace", server.token())
    log = capfd.readouterr().err
    records = [json.loads(line) for line in log.splitlines()]
    assert "ready" in [record["event"] for record in records]
    assert all(record["timestamp"] and record["level"] == "info" for record in records)
    assert not any(secret in log for secret in secrets)
