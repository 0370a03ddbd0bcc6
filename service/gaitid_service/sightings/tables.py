from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, Integer, true
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base, CreatedAt, PrimaryId


class Sighting(Base):
    """One body's pass before one sensor, as last decided."""

    __tablename__ = "sightings"
    __table_args__ = (
        Index(None, "start", "id"),
        # The columns after "id" let a search with several filters skip rows without reading them.
        Index(None, "sensor_id", "start", "id", "review"),
        Index(None, "sensor_id", "decision", "start", "id", "review"),
        Index(None, "identity_id", "start", "id"),
        Index(None, "decision", "start", "id", "review"),
        Index(None, "review", "start", "id", "decision", "sensor_id"),
        Index(None, "session_id", "start"),
        Index(None, "recorded", "start", "id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    session_id: Mapped[str] = mapped_column(ForeignKey("sessions.id"))
    sensor_id: Mapped[str] = mapped_column(ForeignKey("sensors.id"))
    track_id: Mapped[str]
    start: Mapped[float]
    end: Mapped[float]
    final: Mapped[bool]
    moved: Mapped[bool]  # false for furniture, or someone who only stood there
    delayed: Mapped[bool]
    erased: Mapped[bool] = mapped_column(default=False)  # nothing more about the walker may be stored
    recorded: Mapped[bool] = mapped_column(server_default=true())  # until its frames are deleted
    decision: Mapped[str]
    person_id: Mapped[str | None] = mapped_column(index=True)
    identity_id: Mapped[str | None]  # who it is held to be now: `person_id` until a review
    review: Mapped[str | None]
    confidence: Mapped[float | None]
    threshold: Mapped[float | None]
    model_version: Mapped[int]
    gallery_revision: Mapped[int]
    cycles: Mapped[list[dict[str, Any]]] = mapped_column(JSON)


class SightingCandidate(Base):
    __tablename__ = "candidates"
    __table_args__ = ({"sqlite_with_rowid": False},)

    sighting_id: Mapped[str] = mapped_column(ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True)
    rank: Mapped[int] = mapped_column(primary_key=True)  # 0 is the best
    person_id: Mapped[str] = mapped_column(index=True)
    score: Mapped[float]


class SightingDecision(Base):
    """What was said of a pass at one of its frames, as it was said."""

    __tablename__ = "decisions"

    id: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    sighting_id: Mapped[str] = mapped_column(ForeignKey("sightings.id", ondelete="CASCADE"), index=True)
    time: Mapped[float]
    final: Mapped[bool]
    decision: Mapped[str]
    person_id: Mapped[str | None] = mapped_column(index=True)
    confidence: Mapped[float | None]
    threshold: Mapped[float | None]
    model_version: Mapped[int]
    gallery_revision: Mapped[int]


class Review(Base):
    """What an operator made of a sighting. A later one supersedes it, and both are kept."""

    __tablename__ = "reviews"

    id: Mapped[PrimaryId]
    sighting_id: Mapped[str] = mapped_column(ForeignKey("sightings.id", ondelete="CASCADE"), index=True)
    time: Mapped[CreatedAt]
    by: Mapped[str]
    verdict: Mapped[str]
    person_id: Mapped[str | None] = mapped_column(index=True)
    enrollment_id: Mapped[str | None]  # what the gallery was taught from it, even if removed since
    note: Mapped[bytes | None]  # sealed


class MergedPerson(Base):
    """A former id of a person, which old events and backups still use and erasure must reach."""

    __tablename__ = "merged_people"

    former_id: Mapped[str] = mapped_column(primary_key=True)
    person_id: Mapped[str] = mapped_column(index=True)
