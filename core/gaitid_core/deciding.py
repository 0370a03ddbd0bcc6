"""From scores to a decision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gaitid_core.results import Candidate, Decision

# A stranger's log likelihood ratio against one person passes x with a chance of at most exp(-x), and
# in measurements about exp(-x - TAIL_MARGIN).
TAIL_MARGIN = 2.0
RUNNER_UP_MARGIN = 2.5  # by which the best must lead: naming one colleague as another is the worst error
HOLD_MARGIN = 1.5  # a name once given is kept until its score falls this far short
MIN_SECONDS = 0.9  # of walking, before anyone is named or called unknown
UNKNOWN_ODDS = 0.05  # that the walker is anyone enrolled, from even odds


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


def weigh(
    candidates: Sequence[Candidate],
    enrolled: int,
    seconds: float,
    stranger_rate: float,
    held: str | None = None,
) -> Verdict:
    """Decide on log likelihood ratios. `held` is the name that the walker bears already, if any."""
    threshold = math.log(max(enrolled, 1) / stranger_rate) - TAIL_MARGIN
    if not candidates:
        nobody = enrolled == 0 and seconds >= MIN_SECONDS
        return Verdict(
            Decision.UNKNOWN if nobody else Decision.INSUFFICIENT, None, 0.0, (), threshold, -math.inf
        )
    best = candidates[0]
    # Before the evidence, the walker is a stranger or any one of the enrolled at even odds.
    odds = [math.exp(min(candidate.score, 500.0)) / enrolled for candidate in candidates[:10]]
    lead = best.score - candidates[1].score if len(candidates) > 1 else math.inf
    margin = min(best.score - threshold, lead - RUNNER_UP_MARGIN) if seconds >= MIN_SECONDS else -math.inf
    decision = Decision.INSUFFICIENT
    if margin >= (-HOLD_MARGIN if held == best.person_id else 0.0):
        decision = Decision.MATCH
    elif sum(odds) < UNKNOWN_ODDS and seconds >= MIN_SECONDS:
        decision = Decision.UNKNOWN
    person_id = best.person_id if decision == Decision.MATCH else None
    return Verdict(decision, person_id, odds[0] / (1.0 + sum(odds)), tuple(candidates), threshold, margin)
