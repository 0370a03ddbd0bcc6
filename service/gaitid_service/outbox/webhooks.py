"""Webhooks, signed as the Standard Webhooks specification says."""

import ssl
from datetime import UTC, datetime

import httpx
from standardwebhooks import Webhook as Signer

from gaitid_service.outbox.sending import TIMEOUT_SECONDS, Refused, Unreachable
from gaitid_service.outbox.settings import Webhook

_LARGEST_READ_REPLY = 65536


class WebhookTransport:
    def __init__(self, webhook: Webhook, trust: ssl.SSLContext) -> None:
        self._url = str(webhook.url)
        self._signer = Signer(webhook.secret)
        self._client = httpx.Client(timeout=TIMEOUT_SECONDS, verify=trust, trust_env=False)

    def send(self, message_id: str, message_type: str, body: bytes) -> None:
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message_id, now, body.decode()),
        }
        try:
            with self._client.stream("POST", self._url, content=body, headers=headers) as reply:
                # Reading a short reply to its end lets the connection be used again.
                for _ in reply.iter_raw():
                    if reply.num_bytes_downloaded > _LARGEST_READ_REPLY:
                        break
        except httpx.HTTPError as error:
            raise Unreachable(f"{type(error).__name__}: {error}") from None
        if not reply.is_success:
            raise Refused(f"the receiver answered {reply.status_code}")

    def close(self) -> None:
        self._client.close()
