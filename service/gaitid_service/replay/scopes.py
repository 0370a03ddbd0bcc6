"""What is being replayed: a session, a time range across sensors, or an import."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from gaitid_service.problems import Invalid, NotFound
from gaitid_service.replay.tables import ReplayImport
from gaitid_service.schemas import Timestamp
from gaitid_service.sensors.names import resolve_sensor, sensor_names
from gaitid_service.sessions.tables import LONGEST_SESSION, RecordedSession
from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.base import find

_LONGEST_HOURS = 25  # a day in which the clocks go back


@dataclass(frozen=True)
class Scope:
    since: float
    until: float
    sensor_ids: tuple[str, ...] = ()
    session_id: str | None = None
    import_id: str | None = None

    def overlapping(self, table: type[Sighting | RecordedSession]) -> list[ColumnElement[bool]]:
        if self.session_id:
            owner = Sighting.session_id if table is Sighting else RecordedSession.id
            within: Any = owner == self.session_id
        else:
            within = table.sensor_id.in_(self.sensor_ids)
        return [
            within,
            table.start.between(self.since - LONGEST_SESSION, self.until),
            table.end >= self.since,
        ]

    def sessions(self, session: Session, *conditions: ColumnElement[bool]) -> list[RecordedSession]:
        query = select(RecordedSession).where(*self.overlapping(RecordedSession), *conditions)
        return list(session.scalars(query.order_by(RecordedSession.start)))

    def audited(self) -> dict[str, Any]:
        subject_id = self.session_id or self.import_id
        return {
            "subject_id": subject_id,
            "since": self.since,
            "until": self.until,
            "sensor_ids": self.sensor_ids,
        }


@dataclass(frozen=True)
class ScopeRequest:
    session_id: str | None = None
    import_id: str | None = None
    since: Timestamp | None = None
    until: Timestamp | None = None
    sensor: Annotated[
        list[str] | None, Query(max_length=200, description="With a time range, ids or names. Unset: all")
    ] = None

    def resolve(self, session: Session) -> Scope:
        ranged = self.since is not None or self.until is not None or bool(self.sensor)
        if bool(self.session_id) + bool(self.import_id) + ranged != 1:
            raise Invalid("give one of `session_id`, `import_id`, or `since` and `until`")
        if self.session_id:
            recorded = find(session, RecordedSession, self.session_id, "session")
            return Scope(recorded.start, recorded.end, (recorded.sensor_id,), session_id=recorded.id)
        if self.import_id:
            imported = find(session, ReplayImport, self.import_id, "import")
            return Scope(imported.since, imported.until, import_id=imported.id)
        if (
            self.since is None
            or self.until is None
            or not 0 < self.until - self.since <= _LONGEST_HOURS * 3600
        ):
            raise Invalid(
                f"a time range needs `since` and a later `until`, at most {_LONGEST_HOURS} hours apart"
            )
        known = sensor_names(session)
        wanted = {resolve_sensor(session, each): each for each in self.sensor or ()}
        for sensor_id, given in wanted.items():
            if sensor_id not in known:
                raise NotFound(f"there is no sensor with the id or name {given}")
        return Scope(self.since, self.until, tuple(sorted(wanted or known, key=known.__getitem__)))
