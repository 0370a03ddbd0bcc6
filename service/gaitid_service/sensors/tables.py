from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base, PrimaryId


class Status(StrEnum):
    ONLINE = "online"
    NO_FRAMES = "no-frames"  # the agent is there and its device is silent
    OFFLINE = "offline"


class Sensor(Base):
    __tablename__ = "sensors"

    id: Mapped[PrimaryId]
    name: Mapped[str] = mapped_column(unique=True)
    simulated: Mapped[bool] = mapped_column(default=False)
    sensor_model: Mapped[str | None]
    status: Mapped[str] = mapped_column(default=Status.OFFLINE.value)
    occupied: Mapped[bool] = mapped_column(default=False)
    returned_at: Mapped[float | None]  # when it last stopped being offline
    heard_at: Mapped[float | None]
    frame_at: Mapped[float | None]  # when a frame last arrived
    fps: Mapped[float] = mapped_column(default=0.0)
    frames: Mapped[int] = mapped_column(default=0)
    lost: Mapped[int] = mapped_column(default=0)
    spooled: Mapped[int] = mapped_column(default=0)
    tilt: Mapped[float | None]
    height: Mapped[float | None]


class Outage(Base):
    """A time in which a sensor delivered no frames. Those that it spooled may have come since."""

    __tablename__ = "outages"
    __table_args__ = (Index(None, "sensor_id", "start"),)

    id: Mapped[PrimaryId]
    sensor_id: Mapped[str] = mapped_column(ForeignKey("sensors.id", ondelete="CASCADE"))
    kind: Mapped[str]  # the sensor's status
    start: Mapped[float]
    end: Mapped[float | None] = mapped_column(index=True)
