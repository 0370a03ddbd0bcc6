"""Tells a working sensor from one whose device is silent and from one that has gone."""

import time

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from gaitid_service.access.tables import Token
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.sensors.tables import Outage, Sensor, Status
from gaitid_service.storage.base import find

OFFLINE_SECONDS = 8.0
NO_FRAMES_SECONDS = 6.0
RETURN_SECONDS = 10.0  # longer than an agent waits between attempts
_STALL_SECONDS = 4.0

_HEARD = (
    update(Sensor)
    .where(Sensor.id == bindparam("key"))
    .values(heard_at=bindparam("at"), spooled=bindparam("n"))
)
_TIMES = (Sensor.id, Sensor.status, Sensor.returned_at, Sensor.heard_at, Sensor.frame_at)


def check_in(site: SiteContext, token_id: str) -> str:
    """The id of the token's sensor, which is created the first time."""
    with site.db.write() as session:
        name = find(session, Token, token_id, "token").name  # it may have been renamed a moment ago
        sensor = session.scalar(select(Sensor).where(Sensor.name == name)) or Sensor(name=name)
        session.add(sensor)
        sensor.heard_at = time.time()
        session.flush()
        if sensor.status == Status.OFFLINE:
            _change(site, session, sensor, Status.ONLINE)
        return sensor.id


def emit_sensor(site: SiteContext, session: Session, sensor: Sensor) -> None:
    emit(
        site,
        session,
        {"type": "sensor", "sensor_id": sensor.id, "sensor": sensor.name, "status": sensor.status},
    )


class Presence:
    """Each replica stores the heartbeats that it hears, and any replica may notice a change of status."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._heard: dict[str, tuple[float, int]] = {}
        self._working_since = self._reviewed_at = time.monotonic()

    @property
    def agents_had_time_to_return(self) -> bool:
        """Silence says nothing about sensors just after the service or its database was away or stalled."""
        now = time.monotonic()
        return now - self._working_since > RETURN_SECONDS and now - self._reviewed_at < _STALL_SECONDS

    def heard(self, sensor_id: str, spooled: int) -> None:
        self._heard[sensor_id] = time.time(), spooled

    def review(self) -> None:
        began = time.monotonic()
        if began - self._reviewed_at > _STALL_SECONDS:
            self._working_since = began
        self._store_heartbeats()
        self._store_changes()
        self._reviewed_at = began

    def _store_heartbeats(self) -> None:
        heard = [(key, *self._heard.pop(key)) for key in sorted(self._heard.copy())]
        if heard:
            with self._site.db.write(shared=True) as session:
                session.connection().execute(_HEARD, [{"key": key, "at": at, "n": n} for key, at, n in heard])

    def _store_changes(self) -> None:
        with self._site.db.read() as session:
            rows = session.execute(select(*_TIMES)).all()
        if changed := [row.id for row in rows if self._status(*row[1:]) != row.status]:
            with self._site.db.write() as session:
                for sensor in session.scalars(select(Sensor).where(Sensor.id.in_(changed))).all():
                    status = self._status(sensor.status, sensor.returned_at, sensor.heard_at, sensor.frame_at)
                    if status != sensor.status:
                        _change(self._site, session, sensor, status)

    def _status(
        self, status: str, returned_at: float | None, heard_at: float | None, frame_at: float | None
    ) -> Status:
        alive_at = max(heard_at or 0, frame_at or 0)
        if time.time() - alive_at > OFFLINE_SECONDS:
            return Status.OFFLINE if self.agents_had_time_to_return else Status(status)
        if status == Status.OFFLINE or alive_at - max(returned_at or 0, frame_at or 0) <= NO_FRAMES_SECONDS:
            return Status.ONLINE
        return Status.NO_FRAMES if self.agents_had_time_to_return else Status(status)


def _change(site: SiteContext, session: Session, sensor: Sensor, status: Status) -> None:
    at = max(sensor.heard_at or 0, sensor.frame_at or 0)
    if status == Status.NO_FRAMES:
        at = max(sensor.returned_at or 0, sensor.frame_at or 0)
    if sensor.status == Status.OFFLINE:
        sensor.returned_at = at
    sensor.status = status.value
    session.execute(update(Outage).where(Outage.sensor_id == sensor.id, Outage.end.is_(None)).values(end=at))
    emit_sensor(site, session, sensor)
    if status != Status.ONLINE:
        sensor.fps, sensor.occupied = 0.0, False
        session.add(Outage(sensor_id=sensor.id, kind=status.value, start=at))
