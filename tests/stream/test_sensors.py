import json

import pytest
from websockets.exceptions import ConnectionClosedError

from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import frames_of
from gaitid_sensors.simulator import Mount
from gaitid_service.sensors import presence
from tests.support.server import next_event, wait_until
from tests.support.streaming import (
    nobody,
    raw_sensor,
    sensor_named,
    sensor_when,
    sightings,
    stream,
    together,
    walking,
)


def test_health_tells_the_frame_rate_tilt_and_height(server, name):
    stream(server, name, walking(1, fps=15, mount=Mount(height=1.6, tilt=12)))
    sensor = sensor_named(server, name)
    assert sensor == server.api.get(f"/sensors/{sensor['id']}").json()
    assert (sensor["frames"], sensor["lost"], sensor["sensor_model"]) == (45, 0, "kinect-v2")
    assert [sensor[key] for key in ("fps", "tilt", "height")] == pytest.approx([15, 12, 1.6], abs=0.1)


def test_nobody_there_no_frames_and_offline_differ(server, name, monkeypatch):
    with server.websocket("/events") as events, raw_sensor(server, name) as sensor:
        sensor.begin()
        sensor.send(list(frames_of(walking(1)))[:30])
        sensor_when(server, name, status="online", occupied=True)
        sensor.send([nobody(5)], 30)
        sensor_id = sensor_when(server, name, status="online", occupied=False)["id"]

        monkeypatch.setattr(presence, "RETURN_SECONDS", 0)
        monkeypatch.setattr(presence, "NO_FRAMES_SECONDS", 0)
        sensor.websocket.send('{"type": "heartbeat", "spooled": 3}')
        sensor_when(server, name, status="no-frames", spooled=3)
        monkeypatch.setattr(presence, "OFFLINE_SECONDS", 0)
        sensor_when(server, name, status="offline", fps=0)
        monkeypatch.undo()
        sensor.send([nobody(6)], 31)
        next_event(events, type="sensor", sensor=name, status="offline")
        next_event(events, type="sensor", sensor=name, status="online")
    offline, silent = server.api.get(f"/sensors/{sensor_id}/outages").json()["items"]
    assert (silent["kind"], offline["kind"]) == ("no-frames", "offline")
    assert silent["start"] < silent["end"] == offline["start"] < offline["end"]


def test_renaming_keeps_the_history_and_the_running_agent(server, name):
    frames = list(frames_of(together(walking(1, 0), walking(2, 6))))
    with Agent([server.url], server.token("sensor", name)) as agent:
        agent.stream(frames[:90])
        agent.drain()
        path = f"/sensors/{sensor_named(server, name)['id']}"
        assert server.api.patch(path, json={"name": f"{name} Zoë"}).json()["name"] == f"{name} Zoë"
        agent.stream(frames[90:])
        agent.drain()
    assert len(stream(server, name, walking(3))) == 0  # the same token, under a name that is no more
    assert [each["sensor"] for each in sightings(server, f"{name} Zoë")] == [f"{name} Zoë"] * 3
    server.token("sensor", "taken")
    assert server.api.patch(path, json={"name": "taken"}).status_code == 409


def placement(server, name, **options):
    stream(server, name, together(*(walking(1, 6 * n, str(n), seed=n, **options) for n in range(3))))
    return server.api.get(f"/sensors/{sensor_named(server, name)['id']}/placement").json()


def test_a_well_placed_sensor_needs_no_advice(server, name):
    found = placement(server, name)
    (direction,) = found["directions"]
    assert (direction["context"], direction["passes"]) == ("frontal", 3)
    assert direction["usable_path"] > 2 and direction["cycles_per_pass"] >= 1
    assert not [line for line in found["advice"] if "frames a second" not in line]


def test_a_short_view_and_a_hidden_floor_get_advice(server, name):
    found = placement(server, name, heading=180, seconds=1, mount=Mount(reports_floor=False))
    assert [each["context"] for each in found["directions"]] == ["right-lateral"]
    assert any("Move it back" in line for line in found["advice"])
    assert any("no floor" in line for line in found["advice"])


def frames_for(viewer):
    return wait_until(lambda: json.loads(viewer.recv(30))["frames"])


def test_a_viewer_gets_labelled_frames_of_its_own_sensors_only(server, name):
    skeletons = walking(1)
    frames = list(frames_of(skeletons))
    with (
        raw_sensor(server, name) as shown,
        raw_sensor(server, f"{name}-hidden") as hidden,
        server.websocket("/live", "auditor") as viewer,
    ):
        for sensor in (shown, hidden):
            sensor.begin()
        sensor_id = sensor_named(server, name)["id"]
        viewer.send(json.dumps({"sensors": [sensor_id]}))
        wait_until(lambda: server.site.bus.has_audience(f"live.{sensor_id}"))
        hidden.send(frames)
        hidden.end()
        shown.send(frames)
        while True:
            (frame,) = frames_for(viewer)
            assert frame["sensor_id"] == sensor_id
            (body,) = frame["bodies"]
            if body["joints"] == skeletons.rows["joints"][-1].ravel().tolist():
                break
        assert (body["person_id"], body["sighting_id"]) == (
            server.people[1],
            wait_until(lambda: sightings(server, name))[0]["id"],
        )
        shown.send([nobody(4)], len(frames))
        assert frames_for(viewer)[0]["bodies"] == []
    wait_until(lambda: not server.site.bus.has_audience(f"live.{sensor_id}"))


def test_a_viewer_that_asks_for_too_much_is_told(server):
    with server.websocket("/live") as viewer:
        viewer.send(json.dumps({"sensors": [str(number) for number in range(65)]}))
        with pytest.raises(ConnectionClosedError, match="at most 64"):
            frames_for(viewer)
