import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitid.evaluation.intervals import Bootstrap
from gaitid.evaluation.open_set import _curve, _decisions, _fnir_at, _Search

pytestmark = pytest.mark.slow

PEOPLE = list("abcdefghij")


@pytest.fixture(scope="module")
def bootstrap():
    return Bootstrap(PEOPLE, np.random.default_rng(0))


def test_errors_of_one_person_are_less_certain_than_errors_spread_over_all(bootstrap):
    people = PEOPLE * 10
    clustered = bootstrap.rate(people, [person == "a" for person in people])
    spread = bootstrap.rate(people, [True] * 10 + [False] * 90)
    assert clustered.value == spread.value == pytest.approx(0.1)
    assert clustered.high > 0.25
    assert spread.high == pytest.approx(0.1)


def test_no_errors_is_not_certainty(bootstrap):
    rate = bootstrap.rate(PEOPLE * 10, [False] * 100)
    assert (rate.value, rate.low, rate.high) == (0, 0, 0.03)


@given(st.lists(st.tuples(st.sampled_from(PEOPLE), st.booleans()), min_size=1))
def test_an_interval_holds_its_rate(bootstrap, trials):
    people, events = zip(*trials, strict=True)
    rate = bootstrap.rate(people, events)
    assert 0 <= rate.low <= rate.value <= rate.high <= 1
    assert rate.value == pytest.approx(np.mean(events))


def test_rates_counted_by_hand(bootstrap):
    unmated = [_Search(person, False, False, 1.0 - place) for place, person in enumerate(PEOPLE)]
    answers = [(True, 5), (True, 0.5), (True, -0.5), (False, 9)]
    mated = [_Search(person, True, *answer) for person, answer in zip(PEOPLE, answers, strict=False)]

    assert _fnir_at(0.01, mated, unmated, bootstrap).fnir.value == 3 / 4
    assert _fnir_at(0.1, mated, unmated, bootstrap).fnir.value == 2 / 4
    decisions = _decisions(0.01, mated, unmated, bootstrap)
    assert (decisions.fpir.value, decisions.fnir.value, decisions.named_wrong.value) == (0.2, 2 / 4, 1 / 4)
    curve = list(zip(*_curve(mated, unmated), strict=True))
    assert curve[:3] + curve[-1:] == [(0, 3 / 4), (0.1, 2 / 4), (0.2, 1 / 4), (1, 1 / 4)]


def test_everyone_is_a_stranger_once(evaluation):
    result = evaluation.open_set[0]
    assert result.decisions.fpir.trials == evaluation.recordings
    assert result.gallery_size < evaluation.people
