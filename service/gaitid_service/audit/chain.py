"""The audit log. Each entry's hash covers the one before, and is keyed so that it cannot be redone."""

import json
import time
from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_core.errors import GaitidError
from gaitid_service.access.principals import Actor
from gaitid_service.audit.tables import AuditEntry
from gaitid_service.context import SiteContext
from gaitid_service.storage import counters

_COUNTER = "audit"


class BrokenChain(GaitidError):
    pass


@dataclass(frozen=True)
class Head:
    """The newest entry. Kept somewhere else, it later proves that nothing up to it was cut off."""

    number: int
    hash: str

    def __str__(self) -> str:
        return f"{self.number}:{self.hash}"


def audit(
    site: SiteContext,
    session: Session,
    actor: Actor,
    action: str,
    subject_id: str | None = None,
    **details: Any,
) -> None:
    """Record an action in the transaction that performs it. Details hold ids and never names or notes."""
    number = counters.advance(session, _COUNTER)
    previous = session.scalar(select(AuditEntry.hash).where(AuditEntry.number == number - 1))
    entry = AuditEntry(
        number=number,
        time=time.time(),
        actor_kind=actor.kind,
        actor_id=actor.id,
        action=action,
        subject_id=subject_id,
        details=orjson.loads(orjson.dumps(details)),  # as they will read back
    )
    entry.hash = _hash(site, previous or "", entry)
    session.add(entry)


def audit_read(
    site: SiteContext, actor: Actor, action: str, subject_id: str | None = None, **details: Any
) -> None:
    """Record an action that changes nothing, such as a search, before its result is handed over."""
    with site.db.write() as session:
        audit(site, session, actor, action, subject_id, **details)


def verify(site: SiteContext, earlier_head: str | None = None) -> Head:
    head = Head(0, "")
    earlier_head_found = earlier_head in (None, str(head))
    with site.db.read() as session:
        entries = select(AuditEntry).order_by(AuditEntry.number).execution_options(yield_per=2000)
        try:
            for entry in session.scalars(entries):
                if entry.number != head.number + 1:
                    raise BrokenChain(f"entry {head.number + 1} of the audit log was removed")
                if entry.hash != _hash(site, head.hash, entry):
                    raise BrokenChain(f"entry {entry.number} of the audit log was edited")
                head = Head(entry.number, entry.hash)
                earlier_head_found |= str(head) == earlier_head
        except json.JSONDecodeError:
            raise BrokenChain(f"an entry after {head.number} of the audit log was edited") from None
        if counters.current(session, _COUNTER) != head.number:
            raise BrokenChain(f"the audit log was cut off after entry {head.number}")
    if not earlier_head_found:
        raise BrokenChain(f"the audit log does not hold the head {earlier_head}: it was cut off or replaced")
    return head


def _hash(site: SiteContext, previous: str, entry: AuditEntry) -> str:
    fields = [entry.number, entry.time, entry.actor_kind, entry.actor_id, entry.action, entry.subject_id]
    return site.codec.fingerprint(json.dumps([previous, *fields, entry.details], sort_keys=True).encode())
