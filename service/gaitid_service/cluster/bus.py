"""The bus between replicas. Nothing depends on a message arriving: each replica also polls the database."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from urllib.parse import urlsplit

import structlog

from gaitid_service.events.bus import Bus, Handler
from gaitid_service.settings import InvalidSettings, Settings
from gaitid_service.storage.codec import Codec, DamagedBlob

try:
    import nats.errors
    from nats.aio.client import Client
    from nats.aio.msg import Msg
except ModuleNotFoundError:
    raise InvalidSettings("GAITID_NATS_URL needs the NATS client: install gaitid's `nats` extra") from None

# Replicas list their subjects here, so that frames which nobody watches are never built or sent.
_WANTED = "wanted"
_WANTED_EVERY_SECONDS, _WANTED_FOR_SECONDS = 1.0, 4.0
_MOST_WAITING = 2000
_RETRY_SECONDS = 1
_FAULTS = (nats.errors.Error, OSError)

log = structlog.get_logger()


class NatsBus(Bus):
    """Messages are sealed with the site's key, so NATS sees no skeleton and sites can share one."""

    def __init__(self, settings: Settings, codec: Codec) -> None:
        super().__init__()
        self.dropped = 0  # messages that could not be sent
        self._servers = _server_list(settings.nats_url or "")
        self._codec = codec
        self._prefix = f"gaitid.{codec.fingerprint(b'bus')[:16]}."
        self._client = Client()
        self._outgoing: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue(_MOST_WAITING)
        self._wanted_until: dict[str, float] = {}
        self._subscriptions_changed = asyncio.Event()
        self._fault_logged = False

    @property
    def connected(self) -> bool:
        return self._client.is_connected

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Starts at once, whether or not NATS is there."""
        async with super().running():
            tasks = [asyncio.create_task(work) for work in (self._stay_linked(), self._say_what_is_wanted())]
            try:
                yield
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    def publish(self, subject: str, message: bytes = b"") -> None:
        super().publish(subject, message)
        if (loop := self._loop) and subject in self._wanted_until:
            loop.call_soon_threadsafe(self._send, subject, message)

    def has_audience(self, subject: str) -> bool:
        return super().has_audience(subject) or subject in self._wanted_until

    @contextmanager
    def subscribed(self, subject: str, handler: Handler) -> Iterator[None]:
        self._subscriptions_changed.set()
        with super().subscribed(subject, handler):
            yield

    def _send(self, subject: str, message: bytes) -> None:
        # By the time NATS is back, a waiting frame would show the past.
        if self.connected and not self._outgoing.full():
            self._outgoing.put_nowait((subject, message))
        elif subject != _WANTED:
            self.dropped += 1

    async def _receive(self, received: Msg) -> None:
        subject = received.subject.removeprefix(self._prefix)
        with suppress(DamagedBlob):  # not from a replica
            if subject == _WANTED:
                subjects = self._codec.open(received.data).decode().splitlines()
                self._wanted_until.update(dict.fromkeys(subjects, time.monotonic() + _WANTED_FOR_SECONDS))
            elif subject in self._handlers:
                self.deliver(subject, self._codec.open(received.data))

    async def _say_what_is_wanted(self) -> None:
        while True:
            self._subscriptions_changed.clear()
            self._send(_WANTED, "\n".join(self._handlers).encode())
            now = time.monotonic()
            self._wanted_until = {each: until for each, until in self._wanted_until.items() if until > now}
            await asyncio.sleep(0.05)
            with suppress(TimeoutError):
                async with asyncio.timeout(_WANTED_EVERY_SECONDS):
                    await self._subscriptions_changed.wait()

    async def _stay_linked(self) -> None:
        # The client reconnects by itself, but gives up for good when a server reports an error.
        while True:
            self._client = Client()
            try:
                await self._connect()
                while True:
                    subject, message = await self._outgoing.get()
                    await self._client.publish(self._prefix + subject, self._codec.seal(message))
            except _FAULTS as error:
                await self._on_fault(error)
            finally:
                with suppress(*_FAULTS):
                    await asyncio.wait_for(self._client.close(), _RETRY_SECONDS)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _connect(self) -> None:
        await self._client.connect(
            self._servers,
            name="gaitid",
            no_echo=True,
            max_reconnect_attempts=-1,
            reconnect_time_wait=_RETRY_SECONDS,
            ping_interval=5,
            error_cb=self._on_fault,
            reconnected_cb=self._on_connected,
            closed_cb=self._on_closed,
        )
        await self._client.subscribe(f"{self._prefix}>", cb=self._receive, pending_msgs_limit=_MOST_WAITING)
        await self._on_connected()

    async def _on_connected(self) -> None:
        log.info("linked to NATS")
        self._fault_logged = False
        self._subscriptions_changed.set()

    async def _on_closed(self) -> None:
        with suppress(asyncio.QueueFull):
            self._outgoing.put_nowait((_WANTED, b""))  # wakes the sender, which then finds the link closed

    async def _on_fault(self, error: Exception) -> None:
        if not self._fault_logged:
            log.warning("NATS is failing: live frames do not reach other replicas", cause=repr(error))
        self._fault_logged = True


def _server_list(setting: str) -> list[str]:
    servers = [url.strip() for url in setting.split(",")]
    with suppress(ValueError):
        if all(
            url.scheme in ("nats", "tls") and url.hostname and url.port != 0 for url in map(urlsplit, servers)
        ):
            return servers
    raise InvalidSettings(
        "GAITID_NATS_URL must be nats://host:port or tls://host:port, or several with commas"
    )
