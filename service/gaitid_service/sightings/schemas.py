from enum import StrEnum
from typing import Self

from pydantic import Field, model_validator

from gaitid_service.gallery.schemas import CandidateReply, ExplanationReply, TrackReply
from gaitid_service.people.schemas import AdviceReply
from gaitid_service.schemas import Id, Note, Reply, RequestBody


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    REASSIGNED = "reassigned"


class NamedCandidate(CandidateReply):
    name: str | None


class SightingReply(TrackReply):
    """The track's fields are as first decided, whatever a review says."""

    id: str
    sensor: str
    sensor_id: str
    session_id: str
    final: bool
    delayed: bool
    recorded: bool = Field(description="Whether its frames are still kept")
    erased: bool = Field(description="Its walker was erased, and only the place and time are left")
    candidates: list[NamedCandidate] = Field(description="Best first")  # type: ignore[assignment]
    person_name: str | None
    review: Verdict | None = Field(description="The latest")
    identity_id: str | None = Field(description="Who the walker is held to be, after any review")
    identity_name: str | None


class ReviewRequest(RequestBody):
    verdict: Verdict
    person_id: Id | None = Field(None, description="For `reassigned`, who it really was")
    note: Note | None = None
    teach: bool = Field(False, description="Also enroll this pass for that person")

    @model_validator(mode="after")
    def _check_person(self) -> Self:
        if self.verdict == Verdict.REASSIGNED and not self.person_id:
            raise ValueError("`reassigned` needs the `person_id` of who it really was")
        if self.verdict == Verdict.REJECTED and (self.teach or self.person_id):
            raise ValueError("`rejected` names nobody, so it takes neither `person_id` nor `teach`")
        return self


class ReviewReply(Reply):
    id: str
    sighting_id: str
    time: float
    by: str
    verdict: Verdict
    person_id: str | None
    person_name: str | None
    enrollment_id: str | None
    note: str


class ReviewResult(ReviewReply):
    warnings: list[str]


class SightingDetail(SightingReply):
    reviews: list[ReviewReply] = Field(description="Oldest first")
    alert_id: str | None
    held: bool = Field(description="Whether a legal hold covers it")
    enrollment_id: str | None


class SightingExplanation(ExplanationReply):
    person_id: str


class SightingAdvice(AdviceReply):
    final: bool


class EnrollmentRequest(RequestBody):
    person_id: Id


class TopUp(Reply):
    enrolled: list[str] = Field(description="The new enrollments' ids")
    skipped: int
    detail: str
