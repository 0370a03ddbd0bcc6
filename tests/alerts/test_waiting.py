import time
from concurrent.futures import ThreadPoolExecutor

from gaitid_service.alerts.watching import watch
from gaitid_service.sensors.tables import Outage, Sensor
from tests.support.passes import items
from tests.support.server import next_event, wait_until


def last_frame(door, age):
    with door.site.db.write() as session:
        session.get(Sensor, door.id).frame_at = time.time() - age
    with ThreadPoolExecutor(3) as replicas:
        list(replicas.map(watch, [door.site] * 3))


def test_a_silent_sensor_alerts_once_for_each_outage(door):
    door.rule("offline", offline_seconds=60)
    last_frame(door, 100)
    (alert,) = door.alerts()
    assert (alert["kind"], alert["resolved_at"], alert["sighting_id"]) == ("offline", None, None)
    last_frame(door, 30)
    assert [bool(each["resolved_at"]) for each in door.alerts()] == [True]
    last_frame(door, 70)
    assert [bool(each["resolved_at"]) for each in door.alerts()] == [True, False]


def test_the_preview_counts_outages_that_lasted_long_enough(server, door):
    with door.site.db.write() as session:
        for age, seconds in ((9000, 30), (5000, 90), (8 * 86400, 90)):
            start = time.time() - age
            session.add(Outage(sensor_id=door.id, kind="offline", start=start, end=start + seconds))
    preview = server.api.post("/alert-rules/preview", json={"kind": "offline", "sensor_ids": [door.id]})
    assert preview.json()["alerts"] == 1


def test_an_alert_that_nobody_acknowledges_escalates(server, door):
    door.rule("unknown", escalate_seconds=0.01)
    with server.websocket("/events") as events:
        next_event(events, type="heartbeat")
        door.sees()
        event = next_event(events, type="alert", change="escalated", sensor_id=door.id)
    (alert,) = wait_until(door.alerts)
    assert alert["id"] == event["alert_id"]
    assert alert["escalated_at"] > alert["raised_at"]


def test_acknowledging_keeps_the_first_note_and_stops_escalation(server, door):
    door.rule("unknown", escalate_seconds=600)
    door.sees()
    path = f"/alerts/{door.alerts()[0]['id']}/acknowledge"
    assert server.client("auditor").post(path, json={}).status_code == 403
    alert = server.client("operator").post(path, json={"note": "A courier, <b>Zoë</b>"}).json()
    assert (alert["acknowledged_by"], alert["note"]) == ("operator", "A courier, <b>Zoë</b>")
    assert server.api.post(path, json={"note": "Too late"}).status_code == 409
    watch(server.site, time.time() + 700)
    assert door.alerts() == [alert]
    (entry,) = items(server.api, "/audit", subject_id=alert["id"])
    assert (entry["action"], entry["details"]) == ("alert.acknowledge", {})
