import json
import ssl
import threading
from contextlib import ExitStack, contextmanager

import pytest
from paho.mqtt.client import CallbackAPIVersion, Client
from pydantic import AnyUrl

from gaitid_service.outbox.mqtt import MqttTransport
from gaitid_service.outbox.sending import Unreachable
from gaitid_service.outbox.tables import Delivery
from tests.support.passes import Door, count_rows
from tests.support.programs import running_mosquitto
from tests.support.server import running_server, wait_until


@contextmanager
def subscriber(broker):
    received, subscribed = [], threading.Event()
    client = Client(CallbackAPIVersion.VERSION2)
    client.on_message = lambda _, __, message: received.append((message.topic, json.loads(message.payload)))
    client.on_subscribe = lambda *_: subscribed.set()
    client.connect("127.0.0.1", broker.port)
    client.subscribe("site/#", qos=1)
    client.loop_start()
    try:
        assert subscribed.wait(30)
        yield received
    finally:
        client.disconnect()
        client.loop_stop()


def test_messages_reach_a_subscriber_and_wait_out_the_brokers_downtime(tmp_path):
    with (
        running_mosquitto(tmp_path) as broker,
        running_server(tmp_path / "site", mqtt_url=broker.url, mqtt_topic="site") as server,
    ):
        door = Door(server)
        door.rule("unknown")
        with subscriber(broker) as received:
            key = door.sees(age=600)
            wait_until(lambda: len(received) == 2 and not count_rows(server, Delivery))
        assert [(topic, message["data"]["sighting_id"]) for topic, message in received] == [
            ("site/alert/raised", key),
            ("site/sighting/ended", key),
        ]
        broker.stop()
        key = door.sees()
        assert count_rows(server, Delivery) == 2
        with ExitStack() as paused:
            # With the courier's lock in hand, the subscriber can be back before the courier is.
            wait_until(lambda: paused.enter_context(server.site.db.sole("outbox-mqtt")))
            broker.start()
            with subscriber(broker) as received:
                paused.close()
                wait_until(lambda: len(received) == 2)
        assert {message["data"]["sighting_id"] for _, message in received} == {key}


def test_a_broker_that_refuses_the_login_takes_no_message(tmp_path):
    broker = running_mosquitto(tmp_path)
    configuration = tmp_path / "mosquitto.conf"
    configuration.write_text(
        configuration.read_text().replace("allow_anonymous true", "allow_anonymous false")
    )
    with broker, pytest.raises(Unreachable, match="Not authorized"):
        MqttTransport(AnyUrl(broker.url), "site", ssl.create_default_context()).send(
            "1", "alert.raised", b"{}"
        )
