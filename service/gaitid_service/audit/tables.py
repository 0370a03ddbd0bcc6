from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base


class AuditEntry(Base):
    __tablename__ = "audit_entries"
    __table_args__ = tuple(
        Index(None, column, "number") for column in ("actor_id", "action", "subject_id", "time")
    )

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    time: Mapped[float]
    actor_kind: Mapped[str]
    actor_id: Mapped[str | None]
    action: Mapped[str]
    subject_id: Mapped[str | None]
    details: Mapped[dict[str, Any]]
    hash: Mapped[str]
