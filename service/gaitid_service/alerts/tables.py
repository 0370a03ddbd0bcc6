from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base, CreatedAt, PrimaryId


class AlertRule(Base):
    __tablename__ = "alert_rules"

    id: Mapped[PrimaryId]
    created_at: Mapped[CreatedAt]
    deleted: Mapped[bool] = mapped_column(default=False)  # kept, so that its alerts keep their name
    name: Mapped[bytes]  # sealed
    tags: Mapped[bytes]  # sealed JSON
    person_ids: Mapped[list[str]]
    options: Mapped[dict[str, Any]]  # the rest of `schemas.RuleRequest`


class Alert(Base):
    __tablename__ = "alerts"
    __table_args__ = (
        Index(None, "time", "id"),
        # The columns after "id" let a search with several filters skip rows without reading them.
        Index(None, "sensor_id", "time", "id", "kind", "acknowledged_at"),
        Index(None, "kind", "time", "id", "acknowledged_at"),
        Index(None, "acknowledged_at", "time", "id", "kind", "sensor_id"),
    )

    id: Mapped[PrimaryId]
    kind: Mapped[str]
    rule_id: Mapped[str] = mapped_column(ForeignKey("alert_rules.id"))
    sensor_id: Mapped[str] = mapped_column(ForeignKey("sensors.id"))
    time: Mapped[float]  # when its first pass began, or the sensor's last frame came
    raised_at: Mapped[CreatedAt]
    delayed: Mapped[bool] = mapped_column(default=False)
    sighting_id: Mapped[str | None] = mapped_column(  # of its first pass
        ForeignKey("sightings.id", ondelete="SET NULL"), index=True
    )
    session_id: Mapped[str | None]
    passes: Mapped[int] = mapped_column(default=0)
    person_id: Mapped[str | None] = mapped_column(index=True)
    escalates_at: Mapped[float | None] = mapped_column(index=True)  # null once there is no need
    escalated_at: Mapped[float | None]
    resolved_at: Mapped[float | None]
    acknowledged_at: Mapped[float | None]
    acknowledged_by: Mapped[str | None]
    note: Mapped[bytes | None]  # sealed


class AlertedPass(Base):
    """Its key is what holds a pass to one alert, across replicas and resumed streams."""

    __tablename__ = "alerted_passes"

    sighting_id: Mapped[str] = mapped_column(ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True)
    alert_id: Mapped[str] = mapped_column(ForeignKey("alerts.id", ondelete="CASCADE"), index=True)
