"""Frames that skip ASGI keep their order and their limits."""

import pytest
from starlette.websockets import WebSocket

from gaitid_sensors import wire
from gaitid_sensors.control import Heartbeat
from gaitid_sensors.frames import frames_of
from tests.support.streaming import raw_sensor, rows_of, stored_rows, walking

WALK = walking(1, seconds=8, radius=1.5)
MESSAGES = [wire.encode(sequence, [frame]) for sequence, frame in enumerate(frames_of(WALK))]


@pytest.fixture
def long_way(monkeypatch):
    """The binary messages that came through every middleware."""
    messages = []

    async def receive(self, original=WebSocket.receive):
        message = await original(self)
        if message.get("bytes"):
            messages.append(message["bytes"])
        return message

    monkeypatch.setattr(WebSocket, "receive", receive)
    return messages


def test_most_frames_take_it_but_never_so_many_in_a_row_that_checks_are_escaped(server, name, long_way):
    with raw_sensor(server, name) as sensor:
        sensor.begin()
        for message in MESSAGES:
            sensor.websocket.send(message)
            assert sensor.websocket.ping().wait(30)
        assert sensor.end()["next"] == len(MESSAGES)
    assert 2 <= len(long_way) < len(MESSAGES) / 10


def test_no_frame_overtakes_text_or_fragments(server, name):
    with raw_sensor(server, name) as sensor:
        sensor.begin()
        for number, message in enumerate(MESSAGES):
            if number % 40 == 20:  # the second is held back, and frames queue up behind it
                sensor.websocket.send(Heartbeat().model_dump_json())
                sensor.websocket.send(Heartbeat().model_dump_json())
            sensor.websocket.send([message[:50], message[50:]] if number % 7 == 3 else message)
            if number % 3 == 0:
                assert sensor.websocket.ping().wait(30)
        assert sensor.end()["next"] == len(MESSAGES)
    assert stored_rows(server, name) == rows_of(WALK)


def test_frames_after_the_end_are_refused(server, name):
    with raw_sensor(server, name) as sensor:
        sensor.begin()
        sensor.end()
        sensor.websocket.send(MESSAGES[0])
        assert "between" in sensor.reply(type="error")["detail"]
