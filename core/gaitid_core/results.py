"""What the pipeline says about a pass."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from gaitid_core.contexts import Context


class Method(StrEnum):
    BAYESIAN = "bayesian"
    NO_SELECTION = "no-selection"
    GLOBAL_SELECTION = "global-selection"
    ONE_CONTEXT = "one-context"
    TWO_CONTEXT = "two-context"
    CROSS_CONTEXT = "cross-context"


class Decision(StrEnum):
    MATCH = "match"
    UNKNOWN = "unknown"
    INSUFFICIENT = "insufficient"


DEFAULT_STRANGER_RATE = 0.01
MAX_CANDIDATES = 10


class Candidate(NamedTuple):
    person_id: str
    score: float  # finite; higher is better
    bar: float = (
        0.0  # the score that would name them, were they alone in the gallery and the settings default
    )


@dataclass(frozen=True, slots=True)
class Cycle:
    start: float
    end: float
    heading: float
    context: Context


@dataclass(frozen=True, slots=True)
class Track:
    """One body's pass as known at its frame of time `end`. A pass is keyed by `track_id` and `start`."""

    track_id: str
    start: float
    end: float
    final: bool
    moved: bool  # false for furniture that the sensor mistakes for a person
    decision: Decision
    person_id: str | None
    confidence: float | None  # the probability that the first candidate is the walker
    candidates: tuple[Candidate, ...]
    cycles: tuple[Cycle, ...]
    threshold: float | None
    model_version: int
    gallery_revision: int


@dataclass(frozen=True, slots=True)
class Advice:
    """What an operator should know about a walk that is being enrolled."""

    cycles: int
    contexts: dict[Context, float]  # seconds of walking for this person, this walk included
    next_context: Context | None  # the most useful direction to add; None once enough is covered
    warnings: tuple[str, ...]  # free of names and ids
    resembles: str | None  # another enrolled person whom this walk matches
    unlike_own_walks: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    measure: str
    unit: str  # "cm", "degrees" or "s"
    observed: float
    enrolled: float
    support: float  # positive where the measure speaks for the person, negative where against


@dataclass(frozen=True, slots=True)
class Explanation:
    agree: tuple[Comparison, ...]
    differ: tuple[Comparison, ...]
    contexts: dict[Context, float]  # each enrolled context's share in the comparison
