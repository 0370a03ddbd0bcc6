from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base


class Event(Base):
    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    time: Mapped[float] = mapped_column(index=True)
    type: Mapped[str]
    person_id: Mapped[str | None] = mapped_column(index=True)
    sighting_id: Mapped[str | None] = mapped_column(index=True)
    payload: Mapped[str]  # the JSON that clients receive
