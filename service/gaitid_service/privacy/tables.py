from typing import Any

from sqlalchemy import JSON, ColumnElement, ForeignKey, SQLColumnExpression, and_, exists
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.base import Base, CreatedAt, PrimaryId


class Hold(Base):
    """A legal hold: nothing that the sensor saw in this time is deleted until it is lifted."""

    __tablename__ = "holds"

    id: Mapped[PrimaryId]
    sensor_id: Mapped[str] = mapped_column(ForeignKey("sensors.id"), index=True)
    start: Mapped[float]
    end: Mapped[float]
    reason: Mapped[bytes]  # sealed
    placed_by: Mapped[str]
    placed_at: Mapped[CreatedAt]
    lifted_by: Mapped[str | None]
    lifted_at: Mapped[float | None]


class Erasure(Base):
    """The receipt, and also the note by which an erasure that was cut short is finished."""

    __tablename__ = "erasures"

    id: Mapped[PrimaryId]
    person_id: Mapped[str] = mapped_column(unique=True)
    erased_at: Mapped[CreatedAt]
    by: Mapped[str]
    removed: Mapped[dict[str, Any]]
    kept: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    pending: Mapped[bool] = mapped_column(default=True)  # history may be left that no hold covers
    scrubbed: Mapped[bool] = mapped_column(default=False)  # the database's log has been emptied since


class LedgerRow(Base):
    """An entry of the ledger that this database is in line with."""

    __tablename__ = "ledger_entries"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    line: Mapped[str]


class SweptSession(Base):
    """A session from which the frames that belong to no pass have been deleted."""

    __tablename__ = "swept_sessions"

    session_id: Mapped[str] = mapped_column(ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True)


def covers(
    sensor_id: SQLColumnExpression[str], start: SQLColumnExpression[float], end: SQLColumnExpression[Any]
) -> ColumnElement[bool]:
    """Joins a row to the holds in force that overlap it."""
    return and_(Hold.lifted_at.is_(None), Hold.sensor_id == sensor_id, Hold.start <= end, Hold.end >= start)


HOLDS_OF_SIGHTING = covers(Sighting.sensor_id, Sighting.start, Sighting.end)
HELD = exists().where(HOLDS_OF_SIGHTING).correlate(Sighting)
