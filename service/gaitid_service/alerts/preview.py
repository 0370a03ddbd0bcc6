"""How often a rule would have fired in the last seven days."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.alerts.hours import within
from gaitid_service.alerts.matching import Pass, meets, subject, watches
from gaitid_service.alerts.schemas import Conditions, DayCount, Kind, Preview, SensorCount
from gaitid_service.context import SiteContext
from gaitid_service.people.directory import Directory
from gaitid_service.sensors.names import sensor_names
from gaitid_service.sensors.tables import Outage
from gaitid_service.sightings.tables import Sighting

_DAYS = 7


def preview(site: SiteContext, rule: Conditions) -> Preview:
    zone = site.settings.time_zone
    until = time.time()
    since = until - _DAYS * 86400
    with site.db.read() as session:
        names = sensor_names(session)
        if rule.kind == Kind.OFFLINE:
            fired, passes = list(_outages(session, rule, since, until, zone)), 0
        else:
            fired, passes = _passes(site, session, rule, since, zone)
    by_day = Counter(datetime.fromtimestamp(moment, zone).date() for _, moment in fired)
    first, last = (datetime.fromtimestamp(moment, zone).date() for moment in (since, until))
    days = [first + timedelta(days=n) for n in range((last - first).days + 1)]
    return Preview(
        since=since,
        until=until,
        alerts=len(fired),
        passes=passes,
        by_day=[DayCount(date=day, alerts=by_day[day]) for day in days],
        by_sensor=[
            SensorCount(sensor_id=sensor_id, sensor=names[sensor_id], alerts=count)
            for sensor_id, count in Counter(sensor_id for sensor_id, _ in fired).most_common()
        ],
    )


def _passes(
    site: SiteContext, session: Session, rule: Conditions, since: float, zone: tzinfo
) -> tuple[list[tuple[str, float]], int]:
    people = {entry.id: entry.details for entry in site.part(Directory).by_name()}
    query = select(*(getattr(Sighting, field) for field in Pass._fields)).where(Sighting.start >= since)
    if rule.kind == Kind.UNKNOWN:
        query = query.where(Sighting.identity_id.is_(None) | Sighting.review.is_not(None))
    opened: dict[tuple[str, str | None], float] = {}
    fired, passes = [], 0
    rows = session.connection().execute(query.order_by(Sighting.start).execution_options(yield_per=5000))
    for seen in map(Pass._make, rows):
        if meets(rule, seen, people, zone):
            passes += 1
            group = seen.sensor_id, subject(rule, seen)
            if seen.start - opened.get(group, -math.inf) >= rule.group_seconds:
                opened[group] = seen.start
                fired.append((seen.sensor_id, seen.start))
    return fired, passes


def _outages(
    session: Session, rule: Conditions, since: float, until: float, zone: tzinfo
) -> Iterator[tuple[str, float]]:
    for outage in session.scalars(select(Outage).where(Outage.start >= since)):
        due, end = outage.start + rule.offline_seconds, outage.end or until
        minutes = (due + 60 * minute for minute in range(math.ceil((end - due) / 60)))
        first = next((moment for moment in minutes if within(rule.hours, moment, zone)), None)
        if first and watches(rule, outage.sensor_id):
            yield outage.sensor_id, first
