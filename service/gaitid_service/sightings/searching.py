"""Finds sightings."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal

from fastapi import Query
from sqlalchemy import ColumnElement

from gaitid_core.results import Decision
from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit_read
from gaitid_service.context import SiteContext
from gaitid_service.filters import during, equal
from gaitid_service.schemas import Id, Timestamp
from gaitid_service.sensors.names import resolve_sensor
from gaitid_service.sightings.schemas import Verdict
from gaitid_service.sightings.tables import Sighting

# Anything else that a caller sends as an id may be a name, and stays out of the audit log.
_ID_DIGITS = frozenset("0123456789abcdef")


@dataclass(frozen=True)
class Search:
    person_id: Annotated[Id | None, Query(description="Who the walker is held to be, after any review")] = (
        None
    )
    sensor: Annotated[str | None, Query(description="A sensor's id or name")] = None
    decision: Decision | None = None
    review: Verdict | Literal["none"] | None = None
    session_id: Id | None = None
    since: Annotated[Timestamp | None, Query(description="Passes that began at or after this")] = None
    until: Annotated[Timestamp | None, Query(description="Passes that began before this")] = None


def begin_search(site: SiteContext, actor: Actor, action: str, search: Search) -> list[ColumnElement[bool]]:
    """Audit a search and return its conditions."""
    with site.db.read() as session:
        search = replace(search, sensor=search.sensor and resolve_sensor(session, search.sensor))
    conditions = equal(
        [(Sighting.session_id, search.session_id)],
        [(Sighting.identity_id, search.person_id)],
        [(Sighting.review, None if search.review == "none" else search.review)],
        [(Sighting.sensor_id, search.sensor), (Sighting.decision, search.decision)],
    ) + during(Sighting.start, search.since, search.until)
    if search.review == "none":
        conditions.append((Sighting.review + "").is_(None))
    filters = {name: value for name, value in asdict(search).items() if value is not None}
    for name in ("person_id", "session_id"):
        if not _ID_DIGITS.issuperset(filters.get(name, "")):
            filters[name] = "not an id"
    audit_read(site, actor, action, filters.pop("person_id", None), **filters)
    return conditions
