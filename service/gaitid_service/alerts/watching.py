"""Alerts that time alone brings about. Every replica looks, and checks again once it may write."""

import time

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gaitid_service.alerts.hours import within
from gaitid_service.alerts.matching import watches
from gaitid_service.alerts.raising import raise_alert, report
from gaitid_service.alerts.rules import EnabledRules
from gaitid_service.alerts.schemas import Kind, Rule
from gaitid_service.alerts.tables import Alert
from gaitid_service.context import SiteContext
from gaitid_service.sensors.tables import Sensor, Status

_AT_ONCE = 200
_UNRESOLVED = (Alert.kind == Kind.OFFLINE.value) & Alert.resolved_at.is_(None)
_RETURNED = select(Alert).join(Sensor).where(_UNRESOLVED, Sensor.frame_at > Alert.time)
# Counted from the last frame, so that an agent which keeps reconnecting cannot hide a dead device.
_SILENT = select(Sensor.id, func.coalesce(Sensor.frame_at, Sensor.returned_at)).where(
    Sensor.status != Status.ONLINE.value, Sensor.id.not_in(select(Alert.sensor_id).where(_UNRESOLVED))
)


def watch(site: SiteContext, now: float | None = None) -> None:
    now = now or time.time()
    overdue = select(Alert).where(Alert.escalates_at <= now).order_by(Alert.escalates_at).limit(_AT_ONCE)
    with site.db.read() as session:
        if not (session.scalar(overdue) or session.scalar(_RETURNED) or _silent(site, session, now)):
            return
    with site.db.write() as session:
        for alert in session.scalars(_RETURNED).all():
            alert.resolved_at, alert.escalates_at = now, None
            report(site, session, alert, "resolved")
        for rule, sensor_id, since in _silent(site, session, now):
            raise_alert(site, session, rule, sensor_id=sensor_id, time=since)
        for alert in session.scalars(overdue).all():
            alert.escalated_at, alert.escalates_at = now, None
            report(site, session, alert, "escalated")


def _silent(site: SiteContext, session: Session, now: float) -> list[tuple[Rule, str, float]]:
    zone = site.settings.time_zone
    enabled = site.part(EnabledRules).get(session)
    rules = [rule for rule in enabled if rule.kind == Kind.OFFLINE and within(rule.hours, now, zone)]
    found = []
    for sensor_id, since in session.execute(_SILENT).all() if rules else ():
        for rule in rules:
            if since and watches(rule, sensor_id) and now - since >= rule.offline_seconds:
                found.append((rule, sensor_id, since))
                break
    return found
