from fastapi import APIRouter
from sqlalchemy import select, update

from gaitid_service.access.principals import Role
from gaitid_service.access.rules import Admin, Reader
from gaitid_service.access.tables import Token
from gaitid_service.audit.chain import audit
from gaitid_service.dependencies import Site
from gaitid_service.paging import Page, Paging, paginate
from gaitid_service.problems import Conflict
from gaitid_service.sensors.placement import assess_placement
from gaitid_service.sensors.presence import emit_sensor
from gaitid_service.sensors.schemas import OutageReply, Placement, SensorChange, SensorReply
from gaitid_service.sensors.tables import Outage, Sensor
from gaitid_service.storage.base import find

router = APIRouter(prefix="/sensors", tags=["sensors"])


@router.get("")
def list_sensors(site: Site, who: Reader, page: Paging) -> Page[SensorReply]:
    """Every sensor that has ever connected, by name, with its health."""
    with site.db.read() as session:
        rows, cursor = paginate(session, select(Sensor), page, Sensor.name, descending=False)
        return Page(items=[SensorReply.model_validate(row) for row in rows], next=cursor)


@router.get("/{sensor_id}")
def get_sensor(site: Site, who: Reader, sensor_id: str) -> SensorReply:
    """One sensor with its health."""
    with site.db.read() as session:
        return SensorReply.model_validate(find(session, Sensor, sensor_id, "sensor"))


@router.patch("/{sensor_id}")
def rename_sensor(site: Site, who: Admin, sensor_id: str, change: SensorChange) -> SensorReply:
    """Rename a sensor and its tokens. It keeps its history, and its agent needs no change."""
    with site.db.write() as session:
        sensor = find(session, Sensor, sensor_id, "sensor")
        if change.name != sensor.name:
            tokens = (Token.role == Role.SENSOR.value, Token.revoked_at.is_(None))
            if session.scalar(select(Sensor.id).where(Sensor.name == change.name)) or session.scalar(
                select(Token.id).where(*tokens, Token.name == change.name).limit(1)
            ):
                raise Conflict("another sensor, or a token made for one, already has that name")
            session.execute(update(Token).where(*tokens, Token.name == sensor.name).values(name=change.name))
            sensor.name = change.name
            audit(site, session, who, "sensor.rename", sensor.id)
            emit_sensor(site, session, sensor)
        return SensorReply.model_validate(sensor)


@router.get("/{sensor_id}/placement")
def get_sensor_placement(site: Site, who: Reader, sensor_id: str) -> Placement:
    """For the installer: what the sensor sees of the latest passes in each direction, and what to move."""
    with site.db.read() as session:
        return assess_placement(site, session, find(session, Sensor, sensor_id, "sensor"))


@router.get("/{sensor_id}/outages")
def list_sensor_outages(site: Site, who: Reader, sensor_id: str, page: Paging) -> Page[OutageReply]:
    """The times in which the sensor delivered no frames, newest first."""
    with site.db.read() as session:
        query = select(Outage).where(Outage.sensor_id == find(session, Sensor, sensor_id, "sensor").id)
        rows, cursor = paginate(session, query, page, Outage.start, Outage.id)
        return Page(items=[OutageReply.model_validate(row) for row in rows], next=cursor)
