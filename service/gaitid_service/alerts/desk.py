"""Alerts as the desk sees and answers them."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.access.principals import Principal
from gaitid_service.alerts.raising import report
from gaitid_service.alerts.schemas import AlertReply
from gaitid_service.alerts.tables import Alert, AlertRule
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.people.details import names_of
from gaitid_service.privacy.notes import open_text, seal_note
from gaitid_service.problems import Conflict
from gaitid_service.sensors.names import sensor_names
from gaitid_service.storage.base import find


def describe_alerts(site: SiteContext, session: Session, alerts: Sequence[Alert]) -> list[AlertReply]:
    sensors, people = sensor_names(session), names_of(site, session, (alert.person_id for alert in alerts))
    named = select(AlertRule.id, AlertRule.name).where(AlertRule.id.in_({alert.rule_id for alert in alerts}))
    rules = {rule_id: open_text(site, name) for rule_id, name in session.execute(named)}
    return [
        AlertReply(
            **vars(alert) | {"note": open_text(site, alert.note)},
            rule_name=rules[alert.rule_id],
            sensor=sensors[alert.sensor_id],
            person_name=people.get(alert.person_id or ""),
        )
        for alert in alerts
    ]


def acknowledge(site: SiteContext, who: Principal, alert_id: str, note: str) -> AlertReply:
    with site.db.write() as session:
        alert = find(session, Alert, alert_id, "alert")
        if alert.acknowledged_at:
            raise Conflict(f"{alert.acknowledged_by} has already acknowledged this alert")
        alert.acknowledged_at, alert.acknowledged_by = time.time(), who.name
        notes = filter(None, (open_text(site, alert.note), note))  # one that was reopened may have a note
        alert.note, alert.escalates_at = seal_note(site, " / ".join(notes)), None
        audit(site, session, who, "alert.acknowledge", alert.id)
        report(site, session, alert, "acknowledged")
        return describe_alerts(site, session, [alert])[0]
