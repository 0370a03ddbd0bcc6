"""What follows from a pass, inside the transaction that stores it: all of it happens, or none."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.alerts.matching import Pass, meets, subject
from gaitid_service.alerts.raising import alert_on_pass, withdraw_name
from gaitid_service.alerts.rules import EnabledRules
from gaitid_service.alerts.schemas import Kind
from gaitid_service.context import SiteContext
from gaitid_service.outbox.queueing import enqueue_sightings
from gaitid_service.people.details import details_of
from gaitid_service.sightings.tables import Sighting


def on_sightings(site: SiteContext, session: Session, events: Sequence[Mapping[str, Any]]) -> None:
    enqueue_sightings(site, session, events)
    rules = site.part(EnabledRules).get(session)
    if not rules:
        return
    zone = site.settings.time_zone
    needs_tags = any(rule.kind in (Kind.TAGGED, Kind.NOT_ALLOWED) for rule in rules)
    people = details_of(site, session, (event["person_id"] for event in events if needs_tags))
    for event in events:
        seen = Pass._make(event[field] for field in Pass._fields)
        rule = next((rule for rule in rules if meets(rule, seen, people, zone)), None)
        if needs_tags and seen.final:
            withdraw_name(site, session, event, rule)
        if rule and not _vouched_for(session, event):
            alert_on_pass(site, session, rule, event, subject(rule, seen))


def _vouched_for(session: Session, event: Mapping[str, Any]) -> bool:
    """Someone who is being enrolled from this very pass is no stranger."""
    identity = select(Sighting.identity_id).where(Sighting.id == event["sighting_id"])
    return event["final"] and event["person_id"] is None and session.scalar(identity) is not None
