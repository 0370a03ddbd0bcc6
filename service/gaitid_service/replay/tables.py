from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base, CreatedAt, PrimaryId


class ReplayImport(Base):
    """An uploaded recording or bundle, kept apart from what sensors saw."""

    __tablename__ = "imports"

    id: Mapped[PrimaryId]
    created_at: Mapped[CreatedAt]
    since: Mapped[float]
    until: Mapped[float]
    passes: Mapped[int]
    timeline: Mapped[bytes] = mapped_column(deferred=True)  # sealed JSON


class ImportedFrames(Base):
    __tablename__ = "imported_frames"

    import_id: Mapped[str] = mapped_column(ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True)
    reel: Mapped[int] = mapped_column(primary_key=True)  # one sensor's session
    part: Mapped[int] = mapped_column(primary_key=True)
    sensor_id: Mapped[str]  # as in the import's timeline
    start: Mapped[float]
    end: Mapped[float]
    skeletons: Mapped[bytes]  # sealed


class ImportedPerson(Base):
    """Whom an import names, so that erasure can find it."""

    __tablename__ = "imported_people"

    import_id: Mapped[str] = mapped_column(ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True)
    person_id: Mapped[str] = mapped_column(primary_key=True, index=True)
