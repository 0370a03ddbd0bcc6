"""Empties one target's queue. A message is deleted only after its target has accepted it."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Protocol

import orjson
import structlog
from sqlalchemy import delete, select, update

from gaitid_service.context import SiteContext
from gaitid_service.jobs import Job
from gaitid_service.outbox.settings import OutboxSettings
from gaitid_service.outbox.tables import Delivery
from gaitid_service.people.details import Details, details_of

TIMEOUT_SECONDS = 10.0
_BATCH = 200
_BATCH_SECONDS = 0.5  # then look again, for a new alert or an erasure
_LONGEST_PAUSE, _LONGEST_DEFERRAL = 30.0, 300.0
log = structlog.get_logger()


class Unreachable(Exception):
    """The target could not be asked. The message names no address, which may hold a secret."""


class Refused(Exception):
    """The target answered, and did not take the message."""


class Transport(Protocol):
    def send(self, message_id: str, message_type: str, body: bytes) -> None: ...

    def close(self) -> None: ...


class Courier:
    def __init__(self, site: SiteContext, target: str, transport: Transport) -> None:
        self._site = site
        self._target = target
        self._transport = transport
        self._failures = 0
        self.job = Job(f"outbox {target}", self._drain, interval=1)

    def _drain(self) -> None:
        while not self.job.stopping.is_set() and self._due(1)[0]:
            with self._site.db.sole(f"outbox-{self._target}") as mine:
                if not mine:
                    return
                self._send_some()
            if self._failures:
                self.job.stopping.wait(_backoff(self._failures, _LONGEST_PAUSE))

    def _due(self, limit: int) -> tuple[list[Delivery], dict[str, Details]]:
        due = select(Delivery).where(Delivery.target == self._target, Delivery.due_at <= time.time())
        named = self._site.settings.group(OutboxSettings).outbox_names
        with self._site.db.read() as session:
            batch = list(
                session.scalars(due.order_by(Delivery.routine, Delivery.due_at, Delivery.id).limit(limit))
            )
            return batch, details_of(self._site, session, (each.person_id for each in batch if named))

    def _send_some(self) -> None:
        batch, people = self._due(_BATCH)
        deadline = time.monotonic() + _BATCH_SECONDS
        accepted, refused = [], None
        for delivery in batch:
            try:
                self._transport.send(delivery.message_id, delivery.type, _body(delivery, people))
            except (Unreachable, Refused) as error:
                if not self._failures:
                    log.warning(
                        "a delivery failed and will be retried", target=self._target, cause=str(error)
                    )
                self._failures += 1
                refused = delivery if isinstance(error, Refused) else None
                break
            self._failures = 0
            accepted.append(delivery.id)
            if time.monotonic() > deadline:
                break
        if accepted or refused:
            self._settle(accepted, refused)

    def _settle(self, accepted: list[int], refused: Delivery | None) -> None:
        with self._site.db.write(shared=True) as session:
            session.execute(delete(Delivery).where(Delivery.id.in_(accepted)))
            if refused:  # it steps aside, in case the fault lies with this message alone
                refusals = refused.refusals + 1
                later = time.time() + _backoff(refusals, _LONGEST_DEFERRAL)
                session.execute(
                    update(Delivery).where(Delivery.id == refused.id).values(refusals=refusals, due_at=later)
                )


def _backoff(failures: int, longest: float) -> float:
    return min(0.125 * 2.0 ** min(failures, 20), longest)


def _body(delivery: Delivery, people: Mapping[str, Details]) -> bytes:
    data = delivery.data
    if person := people.get(delivery.person_id or ""):
        data = data | {"person_name": person.name, "external_id": person.external_id}
    timestamp = datetime.fromtimestamp(delivery.created_at, UTC)
    return orjson.dumps(
        {"id": delivery.message_id, "type": delivery.type, "timestamp": timestamp, "data": data}
    )
