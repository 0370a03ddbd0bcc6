"""Publishing events. An event is a JSON object with a `type`, and holds ids but never names of people."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Any

import orjson
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.events.feed import COUNTER, Feed
from gaitid_service.storage import counters
from gaitid_service.storage.bulk import insert_many
from gaitid_service.storage.database import after_commit

_INSERT = "INSERT INTO events (id, time, type, person_id, sighting_id, payload) VALUES {}"


def emit(site: SiteContext, session: Session, *events: Mapping[str, Any]) -> None:
    """Store events in the transaction of the change that they report. They go out once it commits."""
    if not events:
        return
    first = counters.advance(session, COUNTER, len(events)) - len(events) + 1
    now = time.time()
    rows = [
        (
            number,
            now,
            event["type"],
            event.get("person_id"),
            event.get("sighting_id"),
            orjson.dumps({**event, "event_id": str(number)}, option=orjson.OPT_SERIALIZE_NUMPY).decode(),
        )
        for number, event in enumerate(events, first)
    ]
    insert_many(session.connection(), _INSERT, rows)
    after_commit(session, partial(site.part(Feed).announce, [(row[0], row[-1]) for row in rows]))
