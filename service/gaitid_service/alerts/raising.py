"""Makes alerts, and tells the desk and other systems what becomes of them."""

import time
from collections.abc import Mapping
from typing import Any, Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.alerts.schemas import Kind, Rule
from gaitid_service.alerts.tables import Alert, AlertedPass
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.outbox.queueing import enqueue
from gaitid_service.sensors.tables import Sensor
from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.base import new_id

Change = Literal["raised", "grouped", "updated", "escalated", "acknowledged", "resolved"]
_REPORTED = ("kind", "rule_id", "sensor_id", "time", "delayed", "sighting_id", "person_id", "passes")


def report(site: SiteContext, session: Session, alert: Alert, change: Change) -> None:
    session.flush()
    fields = {"alert_id": alert.id, "sensor": session.get_one(Sensor, alert.sensor_id).name}
    fields |= {name: getattr(alert, name) for name in _REPORTED}
    emit(site, session, {"type": "alert", "change": change, **fields})
    enqueue(site, session, f"alert.{change}", fields)


def raise_alert(site: SiteContext, session: Session, rule: Rule, **columns: Any) -> Alert:
    alert = Alert(id=new_id(), kind=rule.kind.value, rule_id=rule.id, escalates_at=_deadline(rule), **columns)
    session.add(alert)
    report(site, session, alert, "raised")
    return alert


def alert_on_pass(
    site: SiteContext, session: Session, rule: Rule, event: Mapping[str, Any], person_id: str | None
) -> None:
    """Put the pass of an identity event under one alert: a new one, a like one that is open, or its own."""
    link = session.get(AlertedPass, event["sighting_id"])
    if link:
        earlier = session.get_one(Alert, link.alert_id)
        if rule.kind.rank >= Kind(earlier.kind).rank:
            return
        # Somebody was present, and has now turned out to be, say, on a watch list.
        if earlier.passes == 1:
            _restate(site, session, earlier, rule, person_id)
            return
        _leave_group(site, session, earlier, link)
    if alert := _open_group(session, rule, event, person_id):
        alert.passes += 1
        report(site, session, alert, "grouped")
    else:
        columns = {name: event[name] for name in ("sensor_id", "delayed", "sighting_id", "session_id")}
        alert = raise_alert(
            site, session, rule, time=event["start"], person_id=person_id, passes=1, **columns
        )
    session.add(AlertedPass(sighting_id=event["sighting_id"], alert_id=alert.id))


def withdraw_name(site: SiteContext, session: Session, event: Mapping[str, Any], rule: Rule | None) -> None:
    """Keep an alert from naming someone whom its pass no longer does. `rule` is the one that it meets now."""
    link = session.get(AlertedPass, event["sighting_id"])
    if link is None:
        return
    alert = session.get_one(Alert, link.alert_id)
    if alert.person_id in (None, event["person_id"]):
        return
    if alert.passes > 1:
        _leave_group(site, session, alert, link)
    elif rule and rule.kind != Kind.PRESENCE:
        _restate(site, session, alert, rule, event["person_id"])
    else:
        alert.person_id = None
        report(site, session, alert, "updated")


def _restate(site: SiteContext, session: Session, alert: Alert, rule: Rule, person_id: str | None) -> None:
    alert.kind, alert.rule_id, alert.person_id = rule.kind.value, rule.id, person_id
    if alert.acknowledged_at:  # what was answered is no longer what it says
        alert.acknowledged_at = alert.acknowledged_by = alert.escalated_at = None
    if not alert.escalated_at:
        alert.escalates_at = alert.escalates_at or _deadline(rule)
    report(site, session, alert, "updated")


def _deadline(rule: Rule) -> float | None:
    return None if rule.escalate_seconds is None else time.time() + rule.escalate_seconds


def _open_group(
    session: Session, rule: Rule, event: Mapping[str, Any], person_id: str | None
) -> Alert | None:
    # Measured from the first pass, so that steady traffic cannot keep one stale alert open all night.
    near = select(Alert).where(
        Alert.sensor_id == event["sensor_id"],
        Alert.time > event["start"] - rule.group_seconds,
        Alert.time < event["start"] + rule.group_seconds,
    )
    wanted = (rule.id, rule.kind, person_id, event["delayed"], None)
    for alert in session.scalars(near.order_by(Alert.time)).all():
        if (alert.rule_id, alert.kind, alert.person_id, alert.delayed, alert.acknowledged_at) == wanted:
            return alert
    return None


def _leave_group(site: SiteContext, session: Session, alert: Alert, link: AlertedPass) -> None:
    session.delete(link)
    alert.passes -= 1
    remaining = select(Sighting).join(AlertedPass).where(AlertedPass.alert_id == alert.id)
    if first := session.scalar(remaining.order_by(Sighting.start).limit(1)):
        alert.sighting_id, alert.session_id = first.id, first.session_id
    report(site, session, alert, "updated")
