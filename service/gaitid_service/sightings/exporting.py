"""Sightings as a spreadsheet."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select, tuple_

from gaitid_service.context import SiteContext
from gaitid_service.downloads import spreadsheet
from gaitid_service.people.details import Details, details_of
from gaitid_service.sensors.names import sensor_names
from gaitid_service.sightings.tables import Sighting

_HEADER = (
    *("id", "time", "seconds", "sensor", "name", "external_id", "identity_id", "review"),
    *("decision", "decided_name", "person_id", "confidence", "delayed", "model_version", "session_id"),
)
_READ = select(
    *(Sighting.id, Sighting.start, Sighting.end, Sighting.sensor_id, Sighting.identity_id, Sighting.review),
    *(Sighting.decision, Sighting.person_id, Sighting.confidence, Sighting.delayed, Sighting.model_version),
    Sighting.session_id,
).order_by(Sighting.start.desc(), Sighting.id.desc())
_NOBODY = Details("", None, [])
_PAGE = 5000


def sightings_csv(site: SiteContext, conditions: Sequence[ColumnElement[bool]]) -> Iterator[bytes]:
    return spreadsheet(_HEADER, _rows(site, conditions))


def _rows(site: SiteContext, conditions: Sequence[ColumnElement[bool]]) -> Iterator[tuple[Any, ...]]:
    zone = site.settings.time_zone
    query = first_page = _READ.where(*conditions).limit(_PAGE)
    people: dict[str, Details] = {}
    while True:
        # A read for each page: one held open by a slow download would keep erased data in SQLite's log.
        with site.db.read() as session:
            rows = session.connection().execute(query).all()
            mentioned = {each for row in rows for each in (row.identity_id, row.person_id)}
            people |= details_of(site, session, mentioned.difference(people))
            sensors = sensor_names(session)
        for key, start, end, sensor_id, identity_id, review, decision, person_id, confidence, *rest in rows:
            identity, decided = people.get(identity_id or "", _NOBODY), people.get(person_id or "", _NOBODY)
            yield (
                *(key, datetime.fromtimestamp(start, zone).isoformat(" ", "seconds"), round(end - start, 2)),
                *(sensors[sensor_id], identity.name, identity.external_id, identity_id, review),
                *(decision, decided.name, person_id, confidence and round(confidence, 4), *rest),
            )
        if len(rows) < _PAGE:
            return
        query = first_page.where(tuple_(Sighting.start, Sighting.id) < (rows[-1].start, rows[-1].id))
