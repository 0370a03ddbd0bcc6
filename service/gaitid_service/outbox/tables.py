from typing import Any

from sqlalchemy import BigInteger, Index, Integer
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base


class Delivery(Base):
    """A message that one target has yet to accept."""

    __tablename__ = "deliveries"
    __table_args__ = (Index(None, "target", "routine", "due_at", "id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    target: Mapped[str]
    routine: Mapped[bool]  # sightings, whose backlog must not hold up an alert
    message_id: Mapped[str]
    type: Mapped[str]
    created_at: Mapped[float] = mapped_column(index=True)
    due_at: Mapped[float]
    refusals: Mapped[int] = mapped_column(default=0)
    person_id: Mapped[str | None] = mapped_column(index=True)
    sighting_id: Mapped[str | None] = mapped_column(index=True)
    data: Mapped[dict[str, Any]]
