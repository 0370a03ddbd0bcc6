"""The sensor agent: frames go into a spool, from which another thread delivers them."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from gaitid_sensors import wire
from gaitid_sensors.connecting import Endpoint
from gaitid_sensors.frames import Frame
from gaitid_sensors.spool import DEFAULT_MAX_BYTES, Epoch, Spool
from gaitid_sensors.uplink import WINDOW_BYTES, Uplink

_QUIET_SECONDS = 2.0  # longer than it takes a pass to end
_BUSY_HOLD, _QUIET_HOLD = 0.02, 0.5  # how long frames may gather into one message
_BATCH_SIZE = 128  # frames or rows
_EPOCH_SECONDS = 3600.0
_CLOCK_SLIP_SECONDS = 2.0

log = logging.getLogger(__name__)


class Agent:
    """Streams frames as one sensor. A context manager, for use by one thread."""

    def __init__(
        self,
        urls: Sequence[str],
        token: str,
        *,
        spool_dir: Path | None = None,
        spool_bytes: int = DEFAULT_MAX_BYTES,
        ca_file: Path | None = None,
        simulated: bool = False,
        patience: float | None = None,
    ) -> None:
        """`urls` are replicas of one service. It gives up once none has served it for `patience` seconds."""
        endpoints = [Endpoint(url, token, ca_file) for url in urls]
        self.spool = Spool(spool_dir, spool_bytes)
        self.on_failure: Callable[[], None] = lambda: None  # to wake a source that has no frame to yield
        self._progress = threading.Event()
        self._failure: Exception | None = None
        self._uplink = Uplink(
            endpoints, self.spool, self._progress.set, simulated=simulated, patience=patience
        )
        self._loop = asyncio.new_event_loop()
        self._delivery = self._loop.create_task(self._uplink.run())
        self._thread = threading.Thread(target=self._deliver, name="uplink", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._delivery.cancel)
        self._thread.join()
        self._loop.close()
        self.spool.close()

    @property
    def reached_service(self) -> bool:
        return self._uplink.answered

    def stream(self, frames: Iterable[Frame], *, age: float = 0.0, source: str | None = None) -> None:
        """Stream one stretch of a recording, waiting for the service instead of dropping anything.

        The first frame is filed `age` seconds ago. If the spool holds the start of the recording named
        `source`, the frames continue it.
        """
        epoch = self.spool.playing(source) if source else None
        writer = _Writer(self.spool, epoch, self._wake) if epoch else None
        ahead = min(8 * WINDOW_BYTES, self.spool.max_bytes // 2)
        for frame in frames:
            if writer is None:
                epoch = self.spool.begin(frame.skeletons.sensor_model, frame.time + age, source)
                writer = _Writer(self.spool, epoch, self._wake)
            self._wait(lambda: self.spool.bytes <= ahead)
            writer.add(frame)
        if writer:
            writer.end()

    def stream_live(self, frames: Iterable[Frame]) -> None:
        """Stream a device, which cannot wait: a full spool drops its oldest frames."""
        writer = None
        reported = 0
        try:
            for frame in frames:
                self._raise_failure()
                if writer and writer.is_outlived_by(frame):
                    writer.end()
                    writer = None
                if writer is None:
                    epoch = self.spool.begin(frame.skeletons.sensor_model, frame.time)
                    writer = _Writer(self.spool, epoch, self._wake)
                writer.add(frame)
                if self.spool.dropped > 2 * reported:
                    reported = self.spool.dropped
                    log.warning("the spool is full: its oldest %d frames have been dropped", reported)
        finally:
            if writer:
                writer.end()

    def drain(self, timeout: float = math.inf) -> bool:
        """Wait until the service has stored everything and its sightings are final; False on a timeout."""
        deadline = time.monotonic() + timeout
        self._wait(lambda: not self.spool.oldest() or time.monotonic() > deadline)
        return not self.spool.oldest()

    def _wake(self) -> None:
        self._loop.call_soon_threadsafe(self._uplink.wake.set)

    def _wait(self, done: Callable[[], bool]) -> None:
        self._raise_failure()
        while not done():
            self._progress.wait(0.2)
            self._progress.clear()
            self._raise_failure()

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    def _deliver(self) -> None:
        try:
            with suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._delivery)
        except Exception as error:
            self._failure = error
            self._progress.set()
            self.on_failure()


class _Writer:
    """Gathers one epoch's frames into numbered messages."""

    def __init__(self, spool: Spool, epoch: Epoch, on_written: Callable[[], None]) -> None:
        self._spool, self._epoch, self._on_written = spool, epoch, on_written
        self._sequence = epoch.next
        self._frames: list[Frame] = []
        self._rows = 0
        self._began = time.monotonic()
        self._date_at_zero = time.time() - spool.clock(epoch)  # a steady clock may miss a computer's sleep
        self._last_time = self._written_at = self._body_at = -math.inf

    def add(self, frame: Frame) -> None:
        if frame.time == self._last_time:
            return
        now = time.monotonic()
        self._last_time = frame.time
        self._frames.append(frame)
        if len(frame.skeletons):
            self._rows += len(frame.skeletons)
            self._body_at = now
        hold = _QUIET_HOLD if now - self._body_at > _QUIET_SECONDS else _BUSY_HOLD
        if now - self._written_at >= hold or max(self._rows, len(self._frames)) >= _BATCH_SIZE:
            self._write()

    def is_outlived_by(self, frame: Frame) -> bool:
        """The service places an epoch in time once, so clocks that drift, stall or jump need a new one."""
        if frame.time < self._last_time:
            return True
        now = time.monotonic()
        clocks = (self._spool.clock(self._epoch), time.time() - self._date_at_zero)
        slipped = any(abs(clock - frame.time) > _CLOCK_SLIP_SECONDS for clock in clocks)
        if now - self._body_at > _QUIET_SECONDS or frame.time - self._last_time > _QUIET_SECONDS:
            return slipped or now - self._began > _EPOCH_SECONDS
        return now - self._began > 6 * _EPOCH_SECONDS  # furniture can stay in view for good

    def end(self) -> None:
        if self._frames:
            self._write()
        self._spool.end(self._epoch)
        self._on_written()

    def _write(self) -> None:
        frames, self._frames, self._rows = self._frames, [], 0
        message = wire.encode(self._sequence, frames)
        self._sequence += len(frames)
        self._spool.append(self._epoch, self._sequence, len(frames), message)
        self._written_at = time.monotonic()
        self._on_written()
