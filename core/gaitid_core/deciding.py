"""From scores to a decision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from gaitid_core.results import DEFAULT_STRANGER_RATE, Candidate, Decision

RUNNER_UP_MARGIN = 2.5  # by which the best must lead: naming one colleague as another is the worst error
EARLY_MARGIN = 2.5  # more is asked before a pass ends, since each look is another chance to name a stranger
HOLD_MARGIN = 1.5  # a name once given is kept until its score falls this far short
MIN_SECONDS = 0.9  # of walking, before anyone is named or called unknown
UNKNOWN_ODDS = 0.1  # that the walker is anyone enrolled, from even odds
MEASURED_PEOPLE, MEASURED_SLOPE = 80, 0.7
SPOILED = 0.02  # the share of passes that are tracked too badly to say anything about who walked


@dataclass(frozen=True, slots=True)
class Verdict:
    decision: Decision
    person_id: str | None
    confidence: float | None
    candidates: tuple[Candidate, ...]
    threshold: float | None
    margin: float  # by which the first candidate clears, or misses, what a match needs


def nearest(candidates: Sequence[Candidate]) -> Verdict:
    """The paper's rule: the nearest person, always."""
    if not candidates:
        return Verdict(Decision.INSUFFICIENT, None, None, (), None, -math.inf)
    return Verdict(
        Decision.MATCH, candidates[0].person_id, None, tuple(candidates), None, candidates[0].score
    )


@lru_cache
def crowding(enrolled: int, stranger_rate: float = DEFAULT_STRANGER_RATE) -> float:
    """How far the bar rises with more people for a stranger to resemble, or with fewer strangers allowed.

    Strangers' scores thin out faster than exp(-score), but up to twice as fast. Where nothing was
    measured, the safer of the two is assumed.
    """
    people, strictness = math.log(max(enrolled, 1)), math.log(DEFAULT_STRANGER_RATE / stranger_rate)
    unmeasured = max(people - math.log(MEASURED_PEOPLE), 0.0)
    return MEASURED_SLOPE * (people - unmeasured) + unmeasured + max(strictness, strictness / 2)


def weigh(
    candidates: Sequence[Candidate],
    enrolled: int,
    seconds: float,
    stranger_rate: float,
    held: str | None = None,
    final: bool = True,
) -> Verdict:
    """Decide on log likelihood ratios. `held` is the name that the walker bears already, if any."""
    if not candidates:
        decision = Decision.UNKNOWN if enrolled == 0 and seconds >= MIN_SECONDS else Decision.INSUFFICIENT
        return Verdict(decision, None, 0.0, (), None, -math.inf)
    best = candidates[0]
    holding = held == best.person_id
    threshold = best.bar + crowding(enrolled, stranger_rate) + (0.0 if final or holding else EARLY_MARGIN)
    # Before the evidence, the walker is a stranger or any one of the enrolled at even odds.
    odds = [math.exp(min(candidate.score, 500.0)) / enrolled for candidate in candidates[:10]]
    lead = best.score - candidates[1].score if len(candidates) > 1 else math.inf
    margin = min(best.score - threshold, lead - RUNNER_UP_MARGIN) if seconds >= MIN_SECONDS else -math.inf
    decision = Decision.INSUFFICIENT
    if margin >= (-HOLD_MARGIN if holding else 0.0):
        decision = Decision.MATCH
    elif sum(odds) < UNKNOWN_ODDS and seconds >= MIN_SECONDS:
        decision = Decision.UNKNOWN
    person_id = best.person_id if decision == Decision.MATCH else None
    return Verdict(decision, person_id, odds[0] / (1.0 + sum(odds)), tuple(candidates), threshold, margin)
