"""MQTT 5 at quality of service 1, whose acknowledgement says whether the broker took the message."""

import ssl
from queue import Empty, SimpleQueue
from urllib.parse import unquote

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import AnyUrl

from gaitid_service.outbox.sending import TIMEOUT_SECONDS, Refused, Unreachable


class MqttTransport:
    def __init__(self, url: AnyUrl, topic: str, trust: ssl.SSLContext) -> None:
        self._url = url
        self._topic = topic.rstrip("/")
        self._trust = trust
        self._client: Client | None = None
        self._answers: SimpleQueue[ReasonCode | None] = SimpleQueue()  # None once disconnected

    def send(self, message_id: str, message_type: str, body: bytes) -> None:
        try:
            client = self._client if self._client and self._client.is_connected() else self._connect()
            client.publish(f"{self._topic}/{message_type.replace('.', '/')}", body, qos=1)
            answer = self._answer()
        except OSError as error:
            self.close()
            raise Unreachable(str(error)) from None
        if answer.is_failure:
            raise Refused(f"the broker answered: {answer}")

    def close(self) -> None:
        if client := self._client:
            self._client = None
            client.disconnect()
            client.loop_stop()

    def _connect(self) -> Client:
        # A new client each time: one that reconnects would resend messages that erasure has since withdrawn.
        self.close()
        answers = self._answers = SimpleQueue()
        client = self._client = Client(
            CallbackAPIVersion.VERSION2, protocol=MQTTv5, reconnect_on_failure=False
        )
        client.on_connect = lambda _client, _data, _flags, reason, _properties: answers.put(reason)
        client.on_publish = lambda _client, _data, _id, reason, _properties: answers.put(reason)
        client.on_disconnect = lambda *_: answers.put(None)
        if self._url.username:
            client.username_pw_set(unquote(self._url.username), unquote(self._url.password or ""))
        if secure := self._url.scheme == "mqtts":
            client.tls_set_context(self._trust)
        client.connect(str(self._url.host).strip("[]"), self._url.port or (8883 if secure else 1883))
        client.loop_start()
        if (answer := self._answer()).is_failure:
            raise ConnectionRefusedError(f"the broker answered: {answer}")
        return client

    def _answer(self) -> ReasonCode:
        try:
            answer = self._answers.get(timeout=TIMEOUT_SECONDS)
        except Empty:
            raise TimeoutError("the broker did not answer") from None
        if answer is None:
            raise ConnectionResetError("the broker closed the connection")
        return answer
