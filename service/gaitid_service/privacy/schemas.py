from typing import Annotated, Self

from pydantic import Field, model_validator

from gaitid_service.privacy.tables import Erasure
from gaitid_service.schemas import Id, Note, Reply, RequestBody, Timestamp


class HoldRequest(RequestBody):
    sensor_id: Id
    start: Timestamp
    end: Timestamp = Field(description="May lie in the future")
    reason: Annotated[Note, Field(min_length=1)]

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.end <= self.start:
            raise ValueError("`end` must be later than `start`")
        return self


class HoldReply(Reply):
    id: str
    sensor_id: str
    sensor: str
    start: float
    end: float
    reason: str
    placed_by: str
    placed_at: float
    lifted_by: str | None
    lifted_at: float | None


class Kept(Reply):
    hold_id: str
    sightings: int


class Receipt(Reply):
    id: str
    person_id: str
    erased_at: float
    by: str
    removed: dict[str, int]
    kept: list[Kept] = Field(description="What legal holds keep, without a name, until they are lifted")
    complete: bool
    detail: str

    @classmethod
    def of(cls, erasure: Erasure) -> Self:
        if erasure.pending:
            detail = "The person is gone, and their history is still being removed."
        elif erasure.kept:
            detail = (
                "A legal hold keeps some sightings that mention this person's id, with their recordings. "
                "They are erased when the hold is lifted."
            )
        elif not erasure.scrubbed:
            detail = "Everything is deleted. Encrypted remains leave SQLite's log once a long read has ended."
        else:
            detail = "Everything is erased."
        complete = erasure.scrubbed and not (erasure.pending or erasure.kept)
        return cls(**vars(erasure), complete=complete, detail=detail)


class RetentionReply(Reply):
    unknown_recording_days: float
    recording_days: float
    sighting_days: float
    quota_bytes: int
    recorded_bytes: int = Field(description="As of the last time that retention ran")
