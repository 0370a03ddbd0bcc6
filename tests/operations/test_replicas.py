"""Two `gaitid serve` processes, each with its own data folder, on real PostgreSQL and NATS."""

import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

import httpx
import pytest
from sqlalchemy.exc import DBAPIError
from websockets.exceptions import ConnectionClosed

from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import frames_of, paced
from gaitid_service.audit.chain import verify
from gaitid_service.privacy import ledger
from tests.operations.helpers import metrics_of
from tests.support.enrolling import add_person, enroll_walk, enroll_walker, identify_walker
from tests.support.server import fresh_database, next_event, offline_site, server_process, wait_until
from tests.support.streaming import (
    outcome,
    rows_of,
    sensor_named,
    sightings,
    stored_rows,
    stream,
    together,
    walking,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def campus(postgres, nats, tmp_path_factory):
    folder = tmp_path_factory.mktemp("campus")
    with ExitStack() as stack:
        shared = {"database_url": stack.enter_context(fresh_database(postgres.url)), "nats_url": nats.url}
        shared |= {"key_file": folder / "gaitid.key", "refit_delay_seconds": 3600}
        a, b = (stack.enter_context(server_process(folder / name, **shared)) for name in "ab")
        yield SimpleNamespace(a=a, b=b, people={walker: enroll_walker(a.api, walker) for walker in (1, 2)})


def crowd(passes):
    """Passes overlap, so some are open whenever anything fails."""
    return together(*(walking(1 + n % 3, 2 * n, str(n), seed=50 + n) for n in range(passes)))


@contextmanager
def streaming(name, skeletons, *replicas, speed=2):
    """A sensor that prefers the first replica. Leaving the block waits until all is acknowledged."""

    def run(token):
        with Agent([replica.url for replica in replicas], token, patience=120) as agent:
            agent.stream(paced(frames_of(skeletons), speed=speed))
            agent.drain()

    with ThreadPoolExecutor() as pool:
        done = pool.submit(run, replicas[0].token("sensor", name))
        yield done
        done.result()


def candidates(replica, walker):
    return [each["person_id"] for each in identify_walker(replica.api, walker)["candidates"]]


def watch_live(viewer, sensor_id, person_id):
    viewer.send(json.dumps({"sensors": [sensor_id]}))

    def bodies():
        return [body for frame in json.loads(viewer.recv(30))["frames"] for body in frame["bodies"]]

    return wait_until(lambda: [body for body in bodies() if body["person_id"] == person_id])[0]


def assert_seen_through(a, b, name, walker, person_id):
    """A sensor on B, and its viewer on A."""
    with (
        a.websocket("/events") as events,
        a.websocket("/live") as viewer,
        streaming(name, together(*(walking(walker, 3 * n, str(n)) for n in range(2))), b, speed=1),
    ):
        body = watch_live(viewer, wait_until(lambda: sensor_named(a, name))["id"], person_id)
        event = next_event(events, type="identity", sighting_id=body["sighting_id"], final=True)
    assert (event["sensor"], event["decision"], event["person_id"]) == (name, "match", person_id)
    assert len(body["joints"]) == 75


def test_a_person_enrolled_on_a_is_named_for_a_sensor_on_b_and_shown_on_a(campus):
    assert_seen_through(campus.a, campus.b, "lobby", 1, campus.people[1])


def test_changes_on_one_replica_take_effect_on_the_other_and_reach_its_ledger(campus):
    a, b = campus.a, campus.b
    person_id = enroll_walker(a.api, 7)
    wait_until(lambda: person_id in candidates(b, 7))
    a.api.delete(f"/people/{person_id}").raise_for_status()
    wait_until(lambda: person_id not in candidates(b, 7))

    token = a.api.post("/tokens", json={"name": "kiosk", "role": "operator"}).json()
    headers = {"Authorization": f"Bearer {token['token']}"}
    with b.websocket("/events", additional_headers=headers) as events, pytest.raises(ConnectionClosed) as end:
        a.api.delete(f"/tokens/{token['id']}").raise_for_status()
        next_event(events, type="never")
    assert end.value.rcvd.code == 1008
    assert b.api.get("/people", headers=headers).status_code == 401

    expected = {("person", person_id), ("token", token["id"])}
    wait_until(lambda: expected <= {(e.kind, e.id) for e in ledger.read(b.data_dir / ledger.LEDGER_NAME)})


def test_replicas_that_refit_and_write_at_once_make_one_model_and_one_audit_chain(campus):
    def work(replica):
        for _ in range(10):
            add_person(replica.api)
        return replica.api.post("/model/fit").raise_for_status().json()["version"]

    def fits():
        return len(campus.a.api.get("/audit", params={"action": "model.fit"}).json()["items"])

    before = fits()
    enroll_walk(campus.a.api, campus.people[2], 2, seed=9)
    with ThreadPoolExecutor() as pool:
        versions = set(pool.map(work, (campus.a, campus.b)))
    assert (len(versions), fits()) == (1, before + 1)
    assert verify(campus.a.site).number > 20


def test_killing_b_in_midstream_loses_nothing_and_repeats_no_sighting_or_alert(campus):
    a, b, scene = campus.a, campus.b, crowd(6)
    rule = {"name": "Anyone", "kind": "presence", "group_seconds": 0}
    rule = a.api.post("/alert-rules", json=rule).raise_for_status().json()

    def alerted(name):
        return sorted(
            each["sighting_id"] for each in a.api.get("/alerts", params={"sensor": name}).json()["items"]
        )

    try:
        with streaming("gate", scene, b, a):
            wait_until(lambda: sensor_named(a, "gate") and alerted("gate"))
            assert metrics_of(b)["gaitid_streams"] == 1
            b.kill()
            assert 0 < len(stored_rows(a, "gate")) < len(scene)
    finally:
        a.api.delete(f"/alert-rules/{rule['id']}")
        if b.process.poll() is not None:
            b.start()
    assert stored_rows(a, "gate") == rows_of(scene)
    assert outcome(sightings(a, "gate")) == outcome(stream(a, "undisturbed", scene))
    assert alerted("gate") == sorted(each["id"] for each in sightings(a, "gate"))


def test_without_nats_replicas_catch_up_from_the_database_and_live_views_return_with_it(campus, nats):
    a, b = campus.a, campus.b
    nats.stop()
    try:
        wait_until(lambda: not metrics_of(b)["gaitid_nats_connected"])
        with b.websocket("/events") as events:
            person_id = enroll_walker(a.api, 8)
            next_event(events, type="person", person_id=person_id)
        wait_until(lambda: person_id in candidates(b, 8))
        assert a.is_ready() and b.is_ready()
    finally:
        nats.start()
    wait_until(lambda: all(metrics_of(replica)["gaitid_nats_connected"] for replica in (a, b)))
    assert_seen_through(a, b, "yard", 8, person_id)
    a.api.patch(f"/people/{person_id}", json={"left": True}).raise_for_status()


def test_a_replica_that_wakes_after_its_sensor_has_failed_over_stores_nothing_twice(campus):
    a, b, scene = campus.a, campus.b, crowd(6)
    with streaming("dock", scene, b, a) as done:
        wait_until(lambda: (sensor_named(a, "dock") or {}).get("frames"))
        b.process.send_signal(signal.SIGSTOP)
        try:
            done.result(120)
        finally:
            b.process.send_signal(signal.SIGCONT)
    wait_until(lambda: b.is_ready() and not metrics_of(b)["gaitid_streams"])
    assert stored_rows(a, "dock") == rows_of(scene)
    assert [each["track_id"] for each in sightings(a, "dock")] == list("012345")


@pytest.mark.parametrize("restarted", ["nats", "postgres"])
def test_restarting_a_server_under_load_loses_nothing_acknowledged(campus, request, restarted):
    a, b, scene, program = campus.a, campus.b, crowd(20), request.getfixturevalue(restarted)
    names, added, stop = [f"{restarted}-{number}" for number in range(6)], [], threading.Event()

    def keep_adding(replica):
        while not stop.wait(0.1):
            with suppress(httpx.HTTPStatusError):
                added.append(add_person(replica.api, tags=[restarted]))

    def progress():
        reply = a.api.get("/sensors")
        return reply.is_success and sum(each["frames"] for each in reply.json()["items"])

    with ExitStack() as load:
        for number, name in enumerate(names):
            load.enter_context(streaming(name, scene, *((a, b), (b, a))[number % 2]))
        pool = load.enter_context(ThreadPoolExecutor())
        load.callback(stop.set)
        adders = [pool.submit(keep_adding, replica) for replica in (a, b)]
        for _ in range(2):
            before = wait_until(progress), len(added)
            wait_until(lambda before=before: progress() > before[0] + 300 and len(added) > before[1])
            program.stop()
            stop.wait(1)
            program.start()
    assert [adder.exception() for adder in adders] == [None, None]
    for name in names:
        assert stored_rows(a, name) == rows_of(scene)
        assert [(each["track_id"], each["final"]) for each in sightings(b, name)] == [
            (str(number), True) for number in range(20)
        ]
    people = b.api.get("/people", params={"tag": restarted, "limit": 1000}).json()["items"]
    assert set(added) <= {person["id"] for person in people}
    assert verify(a.site).number > len(added)


def test_a_replica_that_falls_silent_while_writing_does_not_stop_the_others(campus):
    with suppress(DBAPIError), campus.b.site.db.write():
        person_id = add_person(campus.a.api)
    assert campus.b.api.get(f"/people/{person_id}").is_success


def test_processes_that_start_together_on_an_empty_database_migrate_once_and_share_a_key(
    postgres_url, tmp_path, monkeypatch
):
    monkeypatch.setenv("GAITID_DATABASE_URL", postgres_url)
    monkeypatch.setenv("GAITID_KEY_FILE", str(tmp_path / "gaitid.key"))
    command = [sys.executable, "-m", "gaitid", "token", "create", "door", "--role", "sensor", "--data-dir"]
    processes = [subprocess.Popen([*command, tmp_path / name]) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    with offline_site(tmp_path / "c", database_url=postgres_url) as site:
        assert verify(site).number == 2
