"""The JSON form of what the pipeline says."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from gaitid_core.contexts import Context
from gaitid_core.results import Decision, Explanation, Method, Track
from gaitid_service.schemas import Reply


def _label(context: Any) -> Any:
    return context.label if isinstance(context, Context) else context


ContextLabel = Annotated[str, BeforeValidator(_label), Field(examples=[context.label for context in Context])]


def by_label(values: Mapping[Context, float]) -> dict[str, float]:
    return {context.label: round(value, 3) for context, value in sorted(values.items())}


class CandidateReply(Reply):
    person_id: str
    score: float = Field(description="Higher is better")


class CycleReply(Reply):
    start: float
    end: float
    heading: float = Field(description="Degrees: 0 is toward +x, 90 toward the sensor, negative away from it")
    context: ContextLabel


class TrackReply(Reply):
    track_id: str
    start: float
    end: float
    moved: bool = Field(description="False for furniture, or someone who only stood")
    decision: Decision
    person_id: str | None = Field(description="Null unless the decision is a match")
    confidence: float | None = Field(description="The probability that the first candidate is the walker")
    candidates: list[CandidateReply] = Field(description="Best first")
    cycles: list[CycleReply]
    threshold: float | None
    model_version: int
    gallery_revision: int

    @classmethod
    def of(cls, track: Track) -> Self:
        return cls.model_validate(track)


class ComparisonReply(Reply):
    measure: str
    unit: str
    observed: float
    enrolled: float
    support: float = Field(description="Positive where the measure speaks for the person")


class ExplanationReply(Reply):
    agree: list[ComparisonReply]
    differ: list[ComparisonReply]
    contexts: dict[ContextLabel, float] = Field(description="Each enrolled context's share in the comparison")

    @classmethod
    def of(cls, explanation: Explanation) -> Self:
        return cls.model_validate(explanation)


class ExplainedTrack(TrackReply):
    explanation: ExplanationReply | None = Field(None, description="Given for a match")


class Identification(Reply):
    tracks: list[ExplainedTrack]
    warnings: list[str]


class ModelState(Reply):
    version: int = Field(description="0 is the shipped prior")
    fitted_at: float | None
    people: int
    enrollments: int
    up_to_date: bool
    method: Method
    stranger_rate: float
