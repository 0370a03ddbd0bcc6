from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from gaitid_service.paging import Page
from gaitid_service.schemas import Id, Line, Reply, RequestBody, Timestamp


class LawfulBasis(StrEnum):
    CONSENT = "consent"
    CONTRACT = "contract"
    LEGAL_OBLIGATION = "legal-obligation"
    VITAL_INTERESTS = "vital-interests"
    PUBLIC_TASK = "public-task"
    LEGITIMATE_INTERESTS = "legitimate-interests"


class Status(StrEnum):
    """Only active people are matched."""

    ACTIVE = "active"
    LEFT = "left"
    EXPIRED = "expired"

    @classmethod
    def of(cls, left: bool, expires_at: float | None, now: float) -> "Status":
        if left:
            return cls.LEFT
        return cls.EXPIRED if expires_at is not None and expires_at <= now else cls.ACTIVE


class Need(StrEnum):
    """In order of urgency."""

    MISSING = "missing"
    WEAK = "weak"
    DECLINING = "declining"
    EXPIRING = "expiring"


def distinct_tags(tags: list[str]) -> list[str]:
    """Tags are kept in lower case, so that a rule for `visitor` cannot miss a `Visitor`."""
    return sorted({tag.lower() for tag in tags})


Tags = Annotated[list[Line], Field(max_length=50), AfterValidator(distinct_tags)]
ExternalId = Annotated[Line | None, BeforeValidator(lambda value: None if value == "" else value)]


class NewPerson(RequestBody):
    name: Line
    lawful_basis: LawfulBasis
    external_id: ExternalId = Field(None, description="Their id in another system, such as a badge number")
    tags: Tags = Field([])
    expires_at: Timestamp | None = Field(None, description="From then on they are not matched")
    left: bool = False
    simulated: bool = False


class PersonUpdate(RequestBody):
    """Only the fields that are sent change. Null clears `external_id` and `expires_at`."""

    name: Line | None = None
    lawful_basis: LawfulBasis | None = None
    external_id: ExternalId = None
    tags: Tags | None = None
    expires_at: Timestamp | None = None
    left: bool | None = None


class MergeRequest(RequestBody):
    duplicate_id: Id = Field(description="The record to fold into this one, which then no longer exists")


class PersonReply(Reply):
    id: str
    name: str
    external_id: str | None
    tags: list[str]
    lawful_basis: LawfulBasis
    expires_at: float | None
    left: bool
    simulated: bool
    created_at: float
    status: Status
    has_photo: bool
    last_seen: float | None
    enrollments: int
    cycles: int
    contexts: dict[str, float] = Field(description="Seconds of enrolled walking in each context")
    next_context: str | None = Field(
        description="The most useful direction to add; null once there is enough"
    )
    instruction: str | None
    needs: list[Need]


class PeoplePage(Page[PersonReply]):
    total: int


class ContextReply(Reply):
    label: str
    heading: float
    instruction: str


class PeopleSummary(Reply):
    total: int
    missing: int
    weak: int
    declining: int
    expiring: int
    tags: dict[str, int]
    contexts: list[ContextReply]


class RosterResult(Reply):
    created: int
    updated: int
    unchanged: int
    warnings: list[str]


class AdviceReply(Reply):
    cycles: int
    seconds: float
    walked: dict[str, float] = Field(description="Seconds in each context, in this walk")
    contexts: dict[str, float] = Field(description="Seconds in each context, in all this person's walks")
    next_context: str | None
    instruction: str | None
    warnings: list[str]
    resembles: str | None = Field(description="Another enrolled person whom this walk matches")
    unlike_own_walks: bool


class EnrollmentResult(AdviceReply):
    id: str
    person_id: str
    repeated: bool = Field(description="This walk was enrolled already, and nothing was added")


class EnrollmentReply(Reply):
    id: str
    person_id: str
    sighting_id: str | None
    sensor_model: str
    cycles: int
    contexts: dict[str, float]
    created_at: float
    outlier: bool = Field(False, description="The latest fit found it unlike this person's other walks")
