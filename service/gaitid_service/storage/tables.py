from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base


class Fact(Base):
    """Single values that belong to the site as a whole."""

    __tablename__ = "facts"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Counter(Base):
    __tablename__ = "counters"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[int]
