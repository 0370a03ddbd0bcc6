import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager

from gaitid_service.context import SiteContext
from gaitid_service.outbox.queueing import QUEUED
from gaitid_service.outbox.sending import Courier, Transport
from gaitid_service.outbox.settings import MQTT_TARGET, OutboxSettings, webhook_target
from gaitid_service.settings import InvalidSettings


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    async with AsyncExitStack() as running:
        for target, transport in _transports(site.settings.group(OutboxSettings)):
            running.callback(transport.close)
            job = Courier(site, target, transport).job
            running.enter_context(site.bus.subscribed(QUEUED, job.wake))
            await running.enter_async_context(job.running())
        yield


def _transports(settings: OutboxSettings) -> Iterator[tuple[str, Transport]]:
    """Imported only where they are used, which keeps start-up quick and MQTT's library optional."""
    if not (settings.webhooks or settings.mqtt_url):
        return
    trust = ssl.create_default_context()
    if settings.outbox_ca_file:
        trust.load_verify_locations(settings.outbox_ca_file)
    for name, webhook in settings.webhooks.items():
        from gaitid_service.outbox.webhooks import WebhookTransport

        yield webhook_target(name), WebhookTransport(webhook, trust)
    if settings.mqtt_url:
        try:
            from gaitid_service.outbox.mqtt import MqttTransport
        except ModuleNotFoundError:
            raise InvalidSettings("MQTT needs its client: pip install 'gaitid[mqtt]'") from None
        yield MQTT_TARGET, MqttTransport(settings.mqtt_url, settings.mqtt_topic, trust)
