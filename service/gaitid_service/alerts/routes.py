from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from gaitid_service.access.rules import Operator, Reader
from gaitid_service.alerts.desk import acknowledge, describe_alerts
from gaitid_service.alerts.preview import preview
from gaitid_service.alerts.rules import LIVE_RULES, delete_rule, rule_of, save_rule
from gaitid_service.alerts.schemas import (
    Acknowledgement,
    AlertDetail,
    AlertReply,
    Kind,
    Preview,
    Rule,
    RuleDraft,
    RulePage,
    RuleRequest,
)
from gaitid_service.alerts.tables import Alert, AlertedPass, AlertRule
from gaitid_service.audit.chain import audit_read
from gaitid_service.dependencies import Site
from gaitid_service.filters import during, equal
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.people.details import details_of
from gaitid_service.schemas import Timestamp
from gaitid_service.sensors.names import resolve_sensor
from gaitid_service.storage.base import find

router = APIRouter(tags=["alerts"])


@router.get("/alerts")
def list_alerts(
    site: Site,
    _: Reader,
    page: Paging,
    acknowledged: bool | None = None,
    sensor: Annotated[str | None, Query(description="A sensor's id or name")] = None,
    kind: Kind | None = None,
    since: Timestamp | None = None,
    until: Timestamp | None = None,
) -> Page[AlertReply]:
    """Newest first, by when they were seen."""
    with site.db.read() as session:
        sensor_id = sensor and resolve_sensor(session, sensor)
        query = select(Alert).where(
            *equal([(Alert.sensor_id, sensor_id)], [(Alert.kind, kind)]), *during(Alert.time, since, until)
        )
        if acknowledged is not None:
            answered = (Alert.acknowledged_at + 0).is_not(None)  # their index does not have them by time
            query = query.where(answered if acknowledged else Alert.acknowledged_at.is_(None))
        rows, cursor = paginate(session, query, page, Alert.time, Alert.id)
        return Page(items=describe_alerts(site, session, rows), next=cursor)


@router.get("/alerts/{alert_id}")
def get_alert(site: Site, _: Reader, alert_id: str) -> AlertDetail:
    """An alert with all the passes grouped in it."""
    passes = select(AlertedPass.sighting_id).where(AlertedPass.alert_id == alert_id)
    with site.db.read() as session:
        (alert,) = describe_alerts(site, session, [find(session, Alert, alert_id, "alert")])
        return AlertDetail(**dict(alert), sighting_ids=sorted(session.scalars(passes)))


@router.post("/alerts/{alert_id}/acknowledge")
def acknowledge_alert(
    site: Site, who: Operator, alert_id: str, body: Acknowledgement | None = None
) -> AlertReply:
    """Stops its escalation, and later passes from joining it."""
    return acknowledge(site, who, alert_id, (body and body.note) or "")


@router.get("/alert-rules")
def list_alert_rules(site: Site, _: Reader, page: Paging) -> RulePage:
    """Oldest first, with the time zone that their hours are in."""
    with site.db.read() as session:
        rows, cursor = paginate(
            session, LIVE_RULES, page, AlertRule.created_at, AlertRule.id, descending=False
        )
    return RulePage(
        items=[rule_of(site, row) for row in rows], next=cursor, time_zone=site.settings.time_zone.key
    )


@router.post("/alert-rules", status_code=201)
def create_alert_rule(site: Site, who: Operator, rule: RuleRequest) -> Rule:
    """In force for the next frame, on every replica."""
    return save_rule(site, who, rule)


@router.post("/alert-rules/preview")
def preview_alert_rule(site: Site, who: Operator, rule: RuleDraft) -> Preview:
    """How often this rule would have fired in the last seven days."""
    with site.db.read() as session:  # whatever is not a person's id may be a name
        person_ids = sorted(details_of(site, session, rule.person_ids))
    audit_read(site, who, "rule.preview", kind=rule.kind, person_ids=person_ids)
    return preview(site, rule)


@router.put("/alert-rules/{rule_id}")
def replace_alert_rule(site: Site, who: Operator, rule_id: str, rule: RuleRequest) -> Rule:
    """Alerts already raised are not changed."""
    return save_rule(site, who, rule, rule_id)


@router.delete("/alert-rules/{rule_id}", status_code=204)
def delete_alert_rule(site: Site, who: Operator, rule_id: str) -> None:
    """Its alerts are kept."""
    delete_rule(site, who, rule_id)
