"""Keeps long work on the model out of the way of live frames.

Ingest lets go of the GIL several times for each sensor, and beside a busy thread waits each time to get it
back. With few sensors that does no harm, and the work is done at once.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import structlog

from gaitid_service.context import SiteContext
from gaitid_service.gallery.child import CHILD_FAILURES, call_in_child

Value = TypeVar("Value")
FEW_STREAMS = 16
_WORK_SECONDS, _REST_SECONDS = 0.001, 0.01
log = structlog.get_logger()


class Background:
    def __init__(self, _: SiteContext) -> None:
        self.streams = 0  # the ingest worker keeps this up to date

    def call(self, function: Callable[..., Value], *arguments: object) -> Value:
        """For a function without side effects that can be pickled, as can its arguments and result."""
        if self.streams > FEW_STREAMS:
            try:
                return call_in_child(function, *arguments)
            except CHILD_FAILURES as error:  # if the function is at fault, it raises again below
                log.warning("a child process failed, so its work may delay live frames", cause=repr(error))
        return function(*arguments)

    def paced(self, items: Iterable[Value]) -> Iterator[Value]:
        """The items, with rests in which the loop over them leaves the GIL alone."""
        rested_at = time.thread_time()
        for item in items:
            yield item
            if self.streams > FEW_STREAMS and time.thread_time() - rested_at > _WORK_SECONDS:
                time.sleep(_REST_SECONDS)
                rested_at = time.thread_time()
