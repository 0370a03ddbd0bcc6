from sqlalchemy import BigInteger, ForeignKey, Index, Integer, select
from sqlalchemy.orm import Mapped, column_property, mapped_column

from gaitid_service.sensors.tables import Sensor
from gaitid_service.storage.base import Base, PrimaryId

LONGEST_SESSION = 2 * 3600.0


class Epoch(Base):
    """How far one run of a sensor's clock has been stored. It holds nothing about people."""

    __tablename__ = "epochs"

    id: Mapped[str] = mapped_column(primary_key=True)  # derived from the sensor and the agent's id
    sensor_id: Mapped[str] = mapped_column(ForeignKey("sensors.id", ondelete="CASCADE"))
    sensor_model: Mapped[str]
    simulated: Mapped[bool]
    clock_offset: Mapped[float]  # Unix time less sensor time
    owner: Mapped[str]  # the one connection that may write
    next_sequence: Mapped[int] = mapped_column(default=0)
    last_time: Mapped[float | None]  # of the newest frame, in sensor time
    session_id: Mapped[str | None]
    open_since: Mapped[float | None]  # the start of the oldest pass that more frames could continue
    unattended_at: Mapped[float | None] = mapped_column(index=True)  # when to end those passes anyway
    written_at: Mapped[float]
    ended: Mapped[bool] = mapped_column(default=False)


class RecordedSession(Base):
    """A stretch of one epoch in which people came by. No pass spans two."""

    __tablename__ = "sessions"
    __table_args__ = (Index(None, "start", "id"), Index(None, "sensor_id", "start", "id"))

    id: Mapped[PrimaryId]
    sensor_id: Mapped[str] = mapped_column(ForeignKey("sensors.id", ondelete="CASCADE"))
    sensor_model: Mapped[str]
    simulated: Mapped[bool]
    start: Mapped[float]
    end: Mapped[float]
    clock_offset: Mapped[float]
    method: Mapped[str]
    stranger_rate: Mapped[float]
    sensor: Mapped[str] = column_property(select(Sensor.name).where(Sensor.id == sensor_id).scalar_subquery())


class Chunk(Base):
    """About a second of one track, cut where a pass begins."""

    __tablename__ = "chunks"
    __table_args__ = (Index(None, "session_id", "track_id", "end", "start", "size"),)

    id: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    session_id: Mapped[str] = mapped_column(ForeignKey("sessions.id", ondelete="CASCADE"))
    track_id: Mapped[str]
    start: Mapped[float]
    end: Mapped[float]
    size: Mapped[int]
    data: Mapped[bytes]  # sealed rows, whose times are the sensor's own
