"""Weekly hours on the site's wall clock."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import Annotated

from pydantic import BaseModel, Field

Weekday = Annotated[int, Field(ge=0, le=6)]
Clock = Annotated[str, Field(pattern=r"^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$", examples=["18:00"])]


class Hours(BaseModel, frozen=True, extra="forbid"):
    """From `start` on each of `days` until `end`, which is next day unless later than `start`."""

    days: list[Weekday] = Field(min_length=1, max_length=7, description="0 is Monday")
    start: Clock
    end: Clock

    def cover(self, weekday: int, clock: str) -> bool:
        if self.start < self.end:
            return weekday in self.days and self.start <= clock < self.end
        evening = weekday in self.days and clock >= self.start
        return evening or ((weekday - 1) % 7 in self.days and clock < self.end)


def within(hours: Sequence[Hours], moment: float, zone: tzinfo) -> bool:
    """Whether a Unix time falls in any of the hours. No hours means always."""
    if not hours:
        return True
    local = datetime.fromtimestamp(moment, zone)
    clock = f"{local.hour:02}:{local.minute:02}"
    return any(period.cover(local.weekday(), clock) for period in hours)
