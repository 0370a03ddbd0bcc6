"""Work that repeats in the background."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import structlog

from gaitid_service.storage.database import DATABASE_OUTAGES, outage_cause

log = structlog.get_logger()


class Job:
    """Calls `work` on a thread of its own: at the start, every `interval` seconds, and when woken.

    The interval is a rest after each call or, if `steady`, the time from one call's start to the next.
    """

    def __init__(self, name: str, work: Callable[[], object], interval: float, steady: bool = False) -> None:
        self.name = name
        self.stopping = threading.Event()  # long work should look at this
        self._work = work
        self._interval, self._steady = interval, steady
        self._woken = threading.Event()

    def wake(self, *_: object) -> None:
        """Safe from any thread, and usable as a bus handler."""
        self._woken.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        thread = threading.Thread(target=self._repeat, name=self.name, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.stopping.set()
            self.wake()
            await asyncio.to_thread(thread.join)

    def _repeat(self) -> None:
        last_outage = None
        while not self.stopping.is_set():
            began = time.monotonic()
            try:
                self._work()
                last_outage = None
            except DATABASE_OUTAGES as error:
                if last_outage != (last_outage := outage_cause(error)):
                    log.warning("a job is waiting for the database", job=self.name, cause=last_outage)
            except Exception:
                log.exception("a job failed and will run again", job=self.name)
            self._woken.wait(self._interval - (time.monotonic() - began if self._steady else 0))
            self._woken.clear()
