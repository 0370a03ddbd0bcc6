"""What was decided in a scope, as it was decided."""

from collections import defaultdict
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.alerts.tables import Alert, AlertedPass
from gaitid_service.context import SiteContext
from gaitid_service.people.details import names_of
from gaitid_service.problems import Invalid
from gaitid_service.replay.schemas import MAX_PASSES, Timeline, TimelineOutage, TimelineSensor
from gaitid_service.replay.scopes import Scope
from gaitid_service.replay.tables import ReplayImport
from gaitid_service.sensors.names import sensor_names
from gaitid_service.sensors.tables import Outage
from gaitid_service.sightings.tables import Sighting, SightingDecision
from gaitid_service.storage.base import in_batches


def timeline_of(site: SiteContext, session: Session, scope: Scope) -> Timeline:
    if scope.import_id:
        sealed = session.get_one(ReplayImport, scope.import_id).timeline
        timeline = Timeline.model_validate_json(site.codec.open(sealed))
    else:
        timeline = Timeline.model_validate(
            {
                "since": scope.since,
                "until": scope.until,
                "sensors": _sensors(session, scope),
                "passes": _passes(session, scope),
                "alerts": alerts_in(session, scope),
            }
        )
    timeline.names = names_of(site, session, timeline.people())
    return timeline


def alerts_in(session: Session, scope: Scope) -> list[Alert]:
    """Those raised in the scope, and earlier ones that one of its passes joined."""
    began = select(Alert.id).where(
        Alert.sensor_id.in_(scope.sensor_ids), Alert.time.between(scope.since, scope.until)
    )
    joined = select(AlertedPass.alert_id).join(Sighting).where(*scope.overlapping(Sighting))
    return list(session.scalars(select(Alert).where(Alert.id.in_(began.union(joined))).order_by(Alert.time)))


def _passes(session: Session, scope: Scope) -> list[dict[str, Any]]:
    connection = session.connection()
    query = select(Sighting).where(*scope.overlapping(Sighting)).order_by(Sighting.start, Sighting.id)
    sightings = connection.execute(query.limit(MAX_PASSES + 1)).mappings().all()
    if len(sightings) > MAX_PASSES:
        raise Invalid(f"there are more than {MAX_PASSES:,} passes here: choose less time or fewer sensors")
    decisions = defaultdict(list)
    for batch in in_batches(sighting["id"] for sighting in sightings):
        made = select(SightingDecision).where(SightingDecision.sighting_id.in_(batch))
        for decision in connection.execute(made.order_by(SightingDecision.id)).mappings():
            decisions[decision["sighting_id"]].append(dict(decision))
    return [{**each, "sighting_id": each["id"], "decisions": decisions[each["id"]]} for each in sightings]


def _sensors(session: Session, scope: Scope) -> list[TimelineSensor]:
    outages = defaultdict(list)
    query = select(Outage).where(
        Outage.sensor_id.in_(scope.sensor_ids),
        Outage.start < scope.until,
        Outage.end.is_(None) | (Outage.end > scope.since),
    )
    for outage in session.scalars(query.order_by(Outage.start)):
        start, end = max(outage.start, scope.since), min(outage.end or scope.until, scope.until)
        outages[outage.sensor_id].append(TimelineOutage(kind=outage.kind, start=start, end=end))
    names = sensor_names(session)
    return [TimelineSensor(id=each, name=names[each], outages=outages[each]) for each in scope.sensor_ids]
