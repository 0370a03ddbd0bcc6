from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base, CreatedAt


class StoredModel(Base):
    """A model fitted to this site. Version 0, the shipped prior, is never stored."""

    __tablename__ = "models"

    version: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    fitted_at: Mapped[CreatedAt]
    fitted_to: Mapped[str]  # a digest of the enrollments
    people: Mapped[int]
    enrollments: Mapped[int]
    outliers: Mapped[list[str]]  # enrollments left out as unlike their person's others
    data: Mapped[bytes] = mapped_column(deferred=True)  # sealed
