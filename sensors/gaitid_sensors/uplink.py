"""Delivers a spool to the service, over as many connections as that takes."""

import asyncio
import logging
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import cycle

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from gaitid_sensors.connecting import Endpoint, Refused, Unreachable
from gaitid_sensors.control import HEARTBEAT_SECONDS, REPLIES, Ack, Begin, End, Heartbeat, Refusal
from gaitid_sensors.spool import Epoch, Spool

# Unacknowledged bytes in flight. The service reads further ahead than this, so pings never queue.
WINDOW_BYTES = 512 * 1024
_FIRST_DELAY, _LONGEST_DELAY = 0.1, 5.0

log = logging.getLogger(__name__)


class Uplink:
    def __init__(
        self,
        endpoints: Sequence[Endpoint],
        spool: Spool,
        on_progress: Callable[[], None],
        *,
        simulated: bool,
        patience: float | None,
    ) -> None:
        self.wake = asyncio.Event()  # to be set when the spool has something new
        self.answered = False  # whether the service has ever acknowledged anything
        self._endpoints, self._spool, self._on_progress = endpoints, spool, on_progress
        self._simulated, self._patience = simulated, patience
        self._failing_since: float | None = None
        self._sending: Epoch | None = None
        self._ack: Ack | None = None

    async def run(self) -> None:
        """Runs until cancelled, refused, or cut off for longer than its patience."""
        delay = _FIRST_DELAY
        for endpoint in cycle(self._endpoints):
            try:
                async with await endpoint.connect() as connection:
                    await self._converse(connection)
            except (Unreachable, ConnectionClosed) as error:
                cause = error if isinstance(error, Unreachable) else f"lost the connection to {endpoint.url}"
                if self._failing_since is None:
                    self._failing_since, delay = time.monotonic(), _FIRST_DELAY
                if self._patience is not None and time.monotonic() - self._failing_since >= self._patience:
                    raise Unreachable(f"gave up after {self._patience:g} s: {cause}") from error
                log.warning("%s; %d frames wait in the spool", cause, self._spool.frames)
            # Jitter keeps a building's sensors from returning in step.
            await asyncio.sleep(delay * random.uniform(0.5, 1) / len(self._endpoints))
            delay = min(2 * delay, _LONGEST_DELAY)

    async def _converse(self, connection: ClientConnection) -> None:
        self._sending = None
        listening = asyncio.create_task(self._listen(connection))
        tasks = [listening, *map(asyncio.create_task, (self._send(connection), self._beat(connection)))]
        try:
            (finished, *_), _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if isinstance(finished.exception(), ConnectionClosed):
                await listening  # the service may have said why
            await finished
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _listen(self, connection: ClientConnection) -> None:
        while True:
            try:
                reply = REPLIES.validate_json(await connection.recv())
            except ValidationError as error:
                raise Refused("the server does not answer as a gaitid service does") from error
            if isinstance(reply, Refusal):
                if reply.retry:
                    raise Unreachable(reply.detail)
                if self._sending and self._ack:
                    # It would be refused again after a restart, and hold up every later epoch.
                    self._spool.retire(self._sending)
                raise Refused(f"the service refused the stream: {reply.detail}")
            if self._ack:
                self._recovered()  # the first answer alone does not show that frames can be stored
            self._ack, self.answered = reply, True
            self.wake.set()

    async def _beat(self, connection: ClientConnection) -> None:
        while True:
            await connection.send(Heartbeat(spooled=self._spool.frames).model_dump_json())
            await asyncio.sleep(HEARTBEAT_SECONDS)
            if not self._spool.frames:
                self._recovered()

    async def _send(self, connection: ClientConnection) -> None:
        while True:
            if epoch := self._spool.oldest():
                await self._deliver(connection, epoch)
            else:
                await self._news()

    async def _deliver(self, connection: ClientConnection, epoch: Epoch) -> None:
        self._sending, self._ack = epoch, None
        begin = Begin(
            epoch=epoch.id,
            sensor_model=epoch.sensor_model,
            simulated=self._simulated,
            clock=self._spool.clock(epoch),
        )
        await connection.send(begin.model_dump_json())
        in_flight: deque[tuple[int, int]] = deque()
        stored, sent, room, said_end = -1, 0, WINDOW_BYTES, False
        while not (self._ack and self._ack.ended):
            if self._ack and self._ack.next > stored:
                stored = self._ack.next
                sent = max(sent, stored)
                self._spool.acknowledge(epoch, stored)
                while in_flight and in_flight[0][0] <= stored:
                    room += in_flight.popleft()[1]
                self._on_progress()
            if stored < 0 or room <= 0 or said_end:
                await self._news()
                continue
            # Asked first, so that no message can slip in between the last one sent and the end.
            ended = (self._spool.oldest() or epoch).ended
            messages = self._spool.messages(epoch, sent)
            for sent, message in messages:
                await connection.send(message)
                in_flight.append((sent, len(message)))
                room -= len(message)
                if room <= 0:
                    break
            if ended and not messages:
                said_end = True
                await connection.send(End().model_dump_json())
            elif not messages:
                await self._news()
        self._sending = None
        self._spool.retire(epoch)
        self._recovered()
        self._on_progress()

    async def _news(self) -> None:
        await self.wake.wait()
        self.wake.clear()

    def _recovered(self) -> None:
        if self._failing_since is not None:
            log.info("delivering again after %.0f s", time.monotonic() - self._failing_since)
        self._failing_since = None
