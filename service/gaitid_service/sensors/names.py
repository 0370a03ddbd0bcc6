"""Between sensors' ids and their names."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.sensors.tables import Sensor


def resolve_sensor(session: Session, id_or_name: str) -> str:
    query = select(Sensor.id).where((Sensor.id == id_or_name) | (Sensor.name == id_or_name))
    # A sensor that has not connected yet has seen nothing, which is an answer and no error.
    return session.scalar(query.limit(1)) or "no such sensor"


def sensor_names(session: Session) -> dict[str, str]:
    return dict(session.execute(select(Sensor.id, Sensor.name)).all())
