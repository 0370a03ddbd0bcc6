"""The five methods on a gallery small enough to score by hand."""

from dataclasses import replace
from math import log

import numpy as np
import pytest

from gaitid_core.contexts import Context
from gaitid_core.joints import SensorModel
from gaitid_core.paper import PaperIndex, PaperModel, PaperSample
from gaitid_core.results import Method
from tests.support.paper import WIDTH, cycles

V1, V2 = SensorModel
LEFT, DIAGONAL = Context.LEFT_LATERAL, Context.LEFT_DIAGONAL


def features(first, second):
    return np.pad([first, second], (0, WIDTH - 2))


GALLERY = [
    PaperSample("both", "1", V2, cycles([features(1, 10), features(2, 5)], 0)),
    PaperSample("both", "2", V2, cycles(features(4, 8), 30)),
    PaperSample("diagonal", "1", V2, cycles(features(3, 6), 30)),
    PaperSample("older sensor", "1", V1, cycles(features(0, 0), 0)),
]
PROBE = cycles(features(0, 0), 10)


def model(**changes):
    """Each context's own classifier reads the first feature, and the pair across them reads the second."""
    blank = PaperModel.blank()
    first, second = features(1, 0).astype(bool), features(0, 1).astype(bool)
    blank.selections[:] = first
    blank.selections[LEFT, DIAGONAL] = second
    return replace(blank, global_selection=second, **changes)


@pytest.mark.parametrize(
    ("method", "distances"),
    [
        (Method.NO_SELECTION, [2 + 5, 3 + 6]),
        (Method.GLOBAL_SELECTION, [5, 6]),
        (Method.ONE_CONTEXT, [log(1), np.inf]),
        (Method.TWO_CONTEXT, [log(1) * 2 / 3 + log(4) / 3, log(3)]),
        (Method.CROSS_CONTEXT, [(2 * 4 * log(1) + log(8)) / (2 * 4 + 1), log(6)]),
    ],
)
def test_scores(method, distances):
    index = PaperIndex(model(), GALLERY)
    assert index.person_ids == ("both", "diagonal", "older sensor")
    np.testing.assert_allclose(-index.score(PROBE, V2, method), [*distances, np.inf], atol=1e-5)


def test_the_published_sum_rewards_absence():
    scores = PaperIndex(model(as_published=True), GALLERY).score(PROBE, V2, Method.CROSS_CONTEXT)
    np.testing.assert_allclose(-scores[:2], [1 + 8, 6])


def test_each_pair_is_put_on_its_own_scale():
    scaled = model()
    scaled.scales[LEFT, DIAGONAL] = 10
    scores = PaperIndex(scaled, GALLERY).score(PROBE, V2, Method.CROSS_CONTEXT)
    np.testing.assert_allclose(-scores[:2], [log(8 / 10) / 9, log(6 / 10)], atol=1e-5)


def test_scores_are_averaged_over_the_cycles_that_can_be_scored():
    probe = cycles([features(0, 0), features(5, 0), features(6, 0)], [0, 30, 30])
    scores = PaperIndex(model(), GALLERY).score(probe, V2, Method.ONE_CONTEXT)
    np.testing.assert_allclose(-scores[:2], [log(1 * 1 * 2) / 3, log(2 * 3) / 2], atol=1e-5)


@pytest.mark.parametrize("method", list(Method)[1:])
def test_nothing_to_compare(method):
    assert PaperIndex(model(), []).score(PROBE, V2, method).shape == (0,)
    assert np.isneginf(PaperIndex(model(), GALLERY).score(PROBE[:0], V2, method)).all()
