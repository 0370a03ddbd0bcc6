"""Signals between the parts of a site. Delivery is best effort: what must not be lost goes in SQL."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

import structlog

Handler = Callable[[bytes], object]
log = structlog.get_logger()


class Bus:
    """Reaches this process only. A subclass extends it to other replicas."""

    def __init__(self) -> None:
        self._handlers: dict[str, tuple[Handler, ...]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._loop = asyncio.get_running_loop()
        try:
            yield
        finally:
            self._loop = None

    def publish(self, subject: str, message: bytes = b"") -> None:
        """Send to all subscribers, this replica's included. Safe from any thread, and never blocks."""
        if (loop := self._loop) and subject in self._handlers:
            loop.call_soon_threadsafe(self.deliver, subject, message)

    def has_audience(self, subject: str) -> bool:
        """False only if nobody can be listening, so that a costly message need not be built."""
        return subject in self._handlers

    @contextmanager
    def subscribed(self, subject: str, handler: Handler) -> Iterator[None]:
        """Enter this on the event loop. `handler` is called there too, and must not block."""
        self._handlers[subject] = (*self._handlers.get(subject, ()), handler)
        try:
            yield
        finally:
            remaining = list(self._handlers[subject])
            remaining.remove(handler)
            if remaining:
                self._handlers[subject] = tuple(remaining)
            else:
                del self._handlers[subject]

    def deliver(self, subject: str, message: bytes) -> None:
        """Hand a message to this replica's subscribers."""
        for handler in self._handlers.get(subject, ()):
            try:
                handler(message)
            except Exception:
                log.exception("a subscriber failed", subject=subject)
