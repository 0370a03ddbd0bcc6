"""Decides when what streams hold is stored, and tells their agents once it is."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial

import structlog

from gaitid_sensors.control import Ack, Refusal
from gaitid_service.context import SiteContext
from gaitid_service.ingest.counters import Counters
from gaitid_service.ingest.storing import store
from gaitid_service.ingest.stream import Stream, Writes
from gaitid_service.storage.database import DATABASE_OUTAGES, outage_cause

TURN_BYTES = 64 * 1024  # this much of one stream is stored and acknowledged at once
FAULT = Refusal(detail="the service failed to handle the frames; its log has the cause", retry=True)
_SUPERSEDED = Refusal(detail="the epoch has been taken over; begin it again to go on", retry=True)
_STORE_SECONDS = 1.0
_ROUTINE_SECONDS = 0.25  # between commits that bring no news, since one costs as much as a hundred frames
_PATIENCE_SECONDS = 0.005  # with the GIL to itself, a commit that is under way often ends this soon

Pending = list[tuple[Stream, Writes]]
Stored = tuple[set[str], float]  # those who still owned their epoch, and when the commit ended
log = structlog.get_logger()


class Committer:
    """For the worker's thread. One commit at a time runs on another, so that scoring goes on meanwhile."""

    def __init__(
        self, site: SiteContext, counters: Counters, drop: Callable[[Stream, Refusal | None], None]
    ) -> None:
        self._site, self._counters, self._drop = site, counters, drop
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="ingest commit")
        self._under_way: tuple[Pending, Future[Stored]] | None = None
        self._begun_at = 0.0

    def commit_what_is_due(self, streams: list[Stream]) -> None:
        if self._under_way and (
            any(map(_is_urgent, streams)) or wait([self._under_way[1]], _PATIENCE_SECONDS).done
        ):
            self._finish()
        now = time.monotonic()
        urgent, news, aged = [], [], []
        for stream in streams:
            if stream.dropped:
                continue
            if _is_urgent(stream):
                urgent.append(stream)
            elif stream.has_news:
                news.append(stream)
            # One that only waits for its turn is stored too, which shows that it is still attended.
            elif stream.received_bytes > stream.handed_bytes and now - stream.handed_at >= _STORE_SECONDS:
                aged.append(stream)
            elif stream.unsent and now - stream.acknowledged_at >= _STORE_SECONDS:
                _acknowledge(stream)
        if not self._under_way and (urgent or news or (aged and now - self._begun_at >= _ROUTINE_SECONDS)):
            leaving = [stream for stream in urgent if stream.is_leaving]
            pending = [(stream, stream.writes()) for stream in urgent + news + aged]
            self._under_way, self._begun_at = (pending, self._thread.submit(self._store, pending)), now
            if urgent:
                self._finish()
            for stream in leaving:
                self._drop(stream, stream.refusal)
        else:
            for stream in urgent + news + aged:
                stream.attend_at = 0.0

    def close(self) -> None:
        self._finish()
        self._thread.shutdown()

    def _store(self, pending: Pending) -> Stored:
        return store(self._site, [writes for _, writes in pending]), time.monotonic()

    def _finish(self) -> None:
        if self._under_way:
            (pending, commit), self._under_way = self._under_way, None
            self._settle(pending, commit.result)

    def _settle(self, pending: Pending, outcome: Callable[[], Stored]) -> None:
        try:
            owners, ended_at = outcome()
        except DATABASE_OUTAGES as error:
            # What these streams hold is now ahead of the database. Their agents resume from what it has.
            self._counters.failed_commits += 1
            log.warning("frames could not be stored", cause=outage_cause(error))
            for stream, _ in pending:
                self._drop(stream, Refusal(detail=outage_cause(error), retry=True))
        except Exception:
            self._counters.failed_commits += 1
            if len(pending) == 1:
                log.exception("a stream's frames could not be stored", sensor_id=pending[0][0].sensor_id)
                self._drop(pending[0][0], FAULT)
            else:
                for each in pending:
                    self._settle([each], partial(self._store, [each]))
        else:
            for stream, writes in pending:
                if stream.owner not in owners:
                    self._drop(stream, _SUPERSEDED)
                    continue
                self._counters.count(writes, ended_at - writes.arrived_at)
                stream.unsent = Ack(next=writes.next_sequence, ended=writes.ended)
                # An acknowledgement costs more than a frame, so it waits unless the agent is waiting.
                if (
                    writes.ended
                    or stream.refusal
                    or stream.handed_bytes - stream.bytes_at_last_ack >= TURN_BYTES
                ):
                    _acknowledge(stream)


def _is_urgent(stream: Stream) -> bool:
    return stream.is_leaving or stream.handled_bytes - stream.handed_bytes >= TURN_BYTES


def _acknowledge(stream: Stream) -> None:
    if stream.unsent:
        stream.reply(stream.unsent)
    stream.unsent, stream.acknowledged_at = None, time.monotonic()
    stream.bytes_at_last_ack = stream.handed_bytes
