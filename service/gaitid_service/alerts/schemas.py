from datetime import date
from enum import StrEnum
from typing import Self

from pydantic import Field, model_validator

from gaitid_service.alerts.hours import Hours
from gaitid_service.paging import Page
from gaitid_service.schemas import Id, Line, Note, Reply, RequestBody

_DAY = 86400


class Kind(StrEnum):
    """Most telling first: a pass that meets several rules is alerted by the first."""

    TAGGED = "tagged"
    NOT_ALLOWED = "not-allowed"
    UNKNOWN = "unknown"
    PRESENCE = "presence"
    OFFLINE = "offline"

    @property
    def rank(self) -> int:
        return list(Kind).index(self)


class Conditions(RequestBody):
    kind: Kind
    enabled: bool = True
    sensor_ids: list[Id] = Field([], max_length=2000, description="Empty means every sensor")
    tags: list[Line] = Field(
        [], max_length=100, description="For `tagged`, who raises it; for `not-allowed`, who is allowed"
    )
    person_ids: list[Id] = Field([], max_length=10_000, description="As `tags`, for single people")
    include_doubtful: bool = Field(False, description="Count a pass that ends `insufficient` as unknown")
    hours: list[Hours] = Field([], max_length=50, description="In the site's time zone; empty means always")
    group_seconds: float = Field(
        60, ge=0, le=_DAY, description="Like passes at one sensor join an open alert for this long"
    )
    offline_seconds: float = Field(60, ge=0, le=_DAY, description="For `offline`, the silence that raises it")
    escalate_seconds: float | None = Field(
        300, gt=0, le=_DAY, description="Send the alert again if it is not acknowledged by then"
    )


class RuleDraft(Conditions):
    name: Note = ""


class RuleRequest(Conditions):
    name: Line

    @model_validator(mode="after")
    def _check_that_it_can_fire(self) -> Self:
        if self.enabled and self.kind == Kind.TAGGED and not (self.tags or self.person_ids):
            raise ValueError("a rule for tagged people needs at least one tag or person")
        return self


class Rule(Conditions):
    id: str
    name: str


class RulePage(Page[Rule]):
    time_zone: str


class DayCount(Reply):
    date: date
    alerts: int


class SensorCount(Reply):
    sensor_id: str
    sensor: str
    alerts: int


class Preview(Reply):
    since: float
    until: float
    alerts: int = Field(description="Had it been the only rule, with nobody acknowledging")
    passes: int
    by_day: list[DayCount]
    by_sensor: list[SensorCount]


class Acknowledgement(RequestBody):
    note: Note | None = None


class AlertReply(Reply):
    id: str
    kind: Kind
    rule_id: str
    rule_name: str
    sensor_id: str
    sensor: str
    time: float = Field(description="When it was seen")
    raised_at: float
    delayed: bool
    sighting_id: str | None = Field(description="Of its first pass")
    session_id: str | None
    passes: int
    person_id: str | None
    person_name: str | None
    escalated_at: float | None
    resolved_at: float | None = Field(description="When a silent sensor came back")
    acknowledged_at: float | None
    acknowledged_by: str | None
    note: str


class AlertDetail(AlertReply):
    sighting_ids: list[str]
