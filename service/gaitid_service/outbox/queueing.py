"""Queues messages in the transaction of the change that they report."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import insert
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.outbox.settings import OutboxSettings
from gaitid_service.outbox.tables import Delivery
from gaitid_service.storage.base import new_id
from gaitid_service.storage.database import after_commit

QUEUED = "outbox.queued"
# No candidates: other systems should not learn whom a stranger resembled.
_SIGHTING_FIELDS = (
    *("sighting_id", "session_id", "sensor_id", "sensor", "simulated", "start", "end", "delayed"),
    *("decision", "person_id", "confidence", "model_version"),
)


def enqueue(site: SiteContext, session: Session, message_type: str, *messages: Mapping[str, Any]) -> None:
    """`message_type` is a subject, a dot and what happened, as in `alert.raised`."""
    subject = message_type.partition(".")[0]
    targets = site.settings.group(OutboxSettings).targets_for(subject)
    if not (targets and messages):
        return
    now = time.time()
    common = {"type": message_type, "routine": subject == "sighting", "created_at": now, "due_at": now}
    rows = []
    for data in messages:
        ids = {
            "message_id": new_id(),
            "person_id": data.get("person_id"),
            "sighting_id": data.get("sighting_id"),
        }
        rows += [{"target": target, "data": data, **common, **ids} for target in targets]
    session.connection().execute(insert(Delivery), rows)
    after_commit(session, partial(site.bus.publish, QUEUED))


def enqueue_sightings(site: SiteContext, session: Session, events: Sequence[Mapping[str, Any]]) -> None:
    ended = (event for event in events if event["final"] and event["moved"])
    enqueue(
        site, session, "sighting.ended", *({key: event[key] for key in _SIGHTING_FIELDS} for event in ended)
    )
