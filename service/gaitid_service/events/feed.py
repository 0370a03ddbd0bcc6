"""Hands stored events, in order, to this replica's viewers. Nothing ever waits for a viewer."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager

from sqlalchemy import select

from gaitid_service.context import SiteContext
from gaitid_service.events.tables import Event
from gaitid_service.jobs import Job
from gaitid_service.storage import counters

COUNTER = "events"
_STORED = "events.stored"  # with the number of the last
MAX_BEHIND = 20_000
_BATCH = 500
Numbered = tuple[int, str]  # an event's number and its JSON


class Mailbox:
    """What one viewer has yet to be sent."""

    def __init__(self) -> None:
        self.waiting: deque[Numbered] = deque()
        self.filled = asyncio.Event()
        self.overflowed = False

    def put(self, events: Iterable[Numbered]) -> None:
        if not self.overflowed:
            self.waiting.extend(events)
            self.overflowed = len(self.waiting) > MAX_BEHIND
        if self.overflowed:
            self.waiting.clear()
        self.filled.set()


class Feed:
    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._mailboxes: set[Mailbox] = set()
        self._read_to = 0
        self._handing_on = threading.Lock()
        # The bus only says when to look, and the interval covers a signal that was lost.
        self._job = Job("event feed", self._read_new, interval=0.5)

    def newest(self) -> int:
        with self._site.db.read() as session:
            return counters.current(session, COUNTER)

    def stored_after(self, number: int) -> list[Numbered]:
        query = select(Event.id, Event.payload).where(Event.id > number).order_by(Event.id).limit(_BATCH)
        with self._site.db.engine.connect() as connection:
            return [(number, payload) for number, payload in connection.execute(query)]

    @contextmanager
    def mailbox(self) -> Iterator[Mailbox]:
        """Receives at least every event that is committed from now on."""
        self._mailboxes.add(mailbox := Mailbox())
        try:
            yield mailbox
        finally:
            self._mailboxes.remove(mailbox)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._loop = asyncio.get_running_loop()
        self._read_to = await asyncio.to_thread(self.newest)
        with self._site.bus.subscribed(_STORED, self._on_stored):
            async with self._job.running():
                yield

    def announce(self, events: list[Numbered]) -> None:
        """Of events just committed. If they are next in turn, this replica need not read them back."""
        if self._mailboxes:
            self._hand_on(events, after=events[0][0] - 1)
        self._site.bus.publish(_STORED, b"%d" % events[-1][0])

    def _on_stored(self, last: bytes) -> None:
        if self._mailboxes and last != b"%d" % self._read_to:
            self._job.wake()

    def _read_new(self) -> None:
        if not self._mailboxes:
            newest = self.newest()
            if not self._mailboxes:  # still: whoever comes later starts at or after `newest`
                self._read_to = newest
                return
        while events := self.stored_after(after := self._read_to):
            if self._hand_on(events, after) and len(events) < _BATCH:
                break

    def _hand_on(self, events: list[Numbered], after: int) -> bool:
        with self._handing_on:
            if in_turn := self._read_to == after:
                self._read_to = events[-1][0]
                self._loop.call_soon_threadsafe(self._deliver, events)
            return in_turn

    def _deliver(self, events: list[Numbered]) -> None:
        for mailbox in self._mailboxes:
            mailbox.put(events)
