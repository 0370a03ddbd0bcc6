"""Everything that one running site shares. There are no globals, so a process can hold several."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from gaitid_service.events.bus import Bus
from gaitid_service.settings import Settings
from gaitid_service.storage.codec import Codec
from gaitid_service.storage.database import Database
from gaitid_service.storage.opening import open_storage

Part = TypeVar("Part")


@dataclass(eq=False)
class SiteContext:
    settings: Settings
    db: Database
    codec: Codec
    bus: Bus
    # Each is run in a thread for /readyz, and returns what is wrong or None.
    health_checks: dict[str, Callable[[], str | None]] = field(default_factory=dict)
    _parts: dict[Any, Any] = field(default_factory=dict)
    _parts_lock: threading.RLock = field(default_factory=threading.RLock)

    def part(self, kind: Callable[["SiteContext"], Part]) -> Part:
        """This site's one `kind(context)`, built on first use. Domains keep their state in parts."""
        if kind not in self._parts:
            with self._parts_lock:
                if kind not in self._parts:
                    self._parts[kind] = kind(self)
        return cast(Part, self._parts[kind])


@contextmanager
def open_site(settings: Settings, *, create: bool = True) -> Iterator[SiteContext]:
    """Open a site's storage, creating or upgrading it. Nothing runs in the background."""
    db, codec = open_storage(settings, create=create)
    try:
        yield SiteContext(settings, db, codec, _bus(settings, codec))
    finally:
        db.close()


def _bus(settings: Settings, codec: Codec) -> Bus:
    if not settings.nats_url:
        return Bus()
    from gaitid_service.cluster.bus import NatsBus  # its client is an optional dependency

    return NatsBus(settings, codec)
