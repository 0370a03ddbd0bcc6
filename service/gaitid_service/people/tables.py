from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base, CreatedAt, PrimaryId


class Person(Base):
    __tablename__ = "people"

    id: Mapped[PrimaryId]
    details: Mapped[bytes]  # sealed `Details`, so that no name is ever in a file as text
    external_id_hash: Mapped[str | None] = mapped_column(unique=True)
    lawful_basis: Mapped[str]
    expires_at: Mapped[float | None] = mapped_column(index=True)
    left: Mapped[bool] = mapped_column(default=False)
    simulated: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[CreatedAt]


class Photo(Base):
    __tablename__ = "photos"

    person_id: Mapped[str] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"), primary_key=True)
    jpeg: Mapped[bytes]  # sealed


class Enrollment(Base):
    __tablename__ = "enrollments"
    __table_args__ = (UniqueConstraint("person_id", "fingerprint"),)

    id: Mapped[PrimaryId]
    person_id: Mapped[str] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    sighting_id: Mapped[str | None] = mapped_column(index=True)
    fingerprint: Mapped[str]  # of the skeletons, to recognise a file that is sent again
    sensor_model: Mapped[str]
    feature_version: Mapped[str] = mapped_column(index=True)
    cycles: Mapped[int]
    contexts: Mapped[dict[str, Any]]  # seconds of walking by context label
    created_at: Mapped[CreatedAt]


class EnrolledSkeletons(Base):
    """Kept so that nobody has to walk again when the features change."""

    __tablename__ = "enrolled_skeletons"

    enrollment_id: Mapped[str] = mapped_column(
        ForeignKey("enrollments.id", ondelete="CASCADE"), primary_key=True
    )
    skeletons: Mapped[bytes]  # sealed


class Template(Base):
    __tablename__ = "templates"

    enrollment_id: Mapped[str] = mapped_column(
        ForeignKey("enrollments.id", ondelete="CASCADE"), primary_key=True
    )
    context: Mapped[int] = mapped_column(primary_key=True)
    walk: Mapped[bytes]  # sealed


class PersonChange(Base):
    """The revision at which a person last changed or was removed. Replicas catch up by reading these."""

    __tablename__ = "person_changes"

    person_id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int] = mapped_column(index=True)
