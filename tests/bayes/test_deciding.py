"""The rule that turns scores into one of three outcomes."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitid_core.deciding import HOLD_MARGIN, MIN_SECONDS, RUNNER_UP_MARGIN, weigh
from gaitid_core.results import Candidate, Decision

MATCH, UNKNOWN, INSUFFICIENT = Decision
BAR = 3.0


def ranked(scores):
    return [Candidate(str(place), score, BAR) for place, score in enumerate(sorted(scores, reverse=True))]


rankings = st.lists(st.floats(-15, 15) | st.floats(-1e6, 1e6), min_size=1, max_size=10).map(ranked)
sizes, rates = st.integers(10, 10**6), st.floats(1e-6, 0.5)


@pytest.mark.parametrize(
    ("scores", "seconds", "held", "decision"),
    [
        ([BAR + 0.1], 2, None, MATCH),
        ([BAR - 0.1], 2, None, INSUFFICIENT),
        ([-1], 2, None, INSUFFICIENT),
        ([-5], 2, None, UNKNOWN),
        ([50], MIN_SECONDS - 0.1, None, INSUFFICIENT),
        ([-50], MIN_SECONDS - 0.1, None, INSUFFICIENT),
        ([20, 20 - RUNNER_UP_MARGIN - 0.1], 2, None, MATCH),
        ([20, 20 - RUNNER_UP_MARGIN + 0.1], 2, None, INSUFFICIENT),
        ([BAR - HOLD_MARGIN + 0.1], 2, "0", MATCH),
        ([BAR - HOLD_MARGIN - 0.1], 2, "0", INSUFFICIENT),
        ([BAR - 0.1], 2, "somebody else", INSUFFICIENT),
    ],
)
def test_outcomes(scores, seconds, held, decision):
    verdict = weigh(ranked(scores), len(scores), seconds, 0.01, held)
    assert (verdict.decision, verdict.person_id) == (decision, "0" if decision == MATCH else None)


def test_without_candidates_only_an_empty_gallery_proves_a_stranger():
    assert weigh([], 0, 2, 0.01).decision == UNKNOWN
    assert weigh([], 0, 0.5, 0.01).decision == INSUFFICIENT
    assert weigh([], 5, 2, 0.01).decision == INSUFFICIENT


def test_confidence_shares_out_even_odds_between_a_stranger_and_the_enrolled():
    assert weigh(ranked([0]), 1, 2, 0.01).confidence == pytest.approx(0.5)
    assert weigh(ranked([0, 0]), 2, 2, 0.01).confidence == pytest.approx(0.25)
    assert weigh(ranked([40, 40 - math.log(3)]), 2, 2, 0.01).confidence == pytest.approx(0.75)


@given(rankings, sizes, rates)
def test_a_verdict_agrees_with_its_own_figures(candidates, enrolled, rate):
    verdict = weigh(candidates, enrolled, 2, rate)
    assert 0 <= verdict.confidence <= 1
    assert (verdict.decision == MATCH) == (verdict.margin >= 0) == (verdict.person_id == "0")
    assert verdict.decision != MATCH or candidates[0].score >= verdict.threshold
    assert verdict.decision != UNKNOWN or verdict.confidence < 0.1


@given(rankings, st.tuples(sizes, sizes).map(sorted), st.tuples(rates, rates).map(sorted))
def test_more_people_or_a_stricter_rate_never_make_naming_easier(candidates, sizes, rates):
    easy, hard = weigh(candidates, sizes[0], 2, rates[1]), weigh(candidates, sizes[1], 2, rates[0])
    assert hard.threshold >= easy.threshold - 1e-9
    assert hard.person_id in (None, easy.person_id)


@given(rankings, sizes, rates, st.floats(0, 20))
def test_more_evidence_for_the_leader_never_costs_the_name(candidates, enrolled, rate, gain):
    stronger = [candidates[0]._replace(score=candidates[0].score + gain), *candidates[1:]]
    before, after = weigh(candidates, enrolled, 2, rate), weigh(stronger, enrolled, 2, rate)
    assert before.person_id in (None, after.person_id)
    assert after.confidence >= before.confidence - 1e-12
