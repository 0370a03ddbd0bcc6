"""Each kernel against its twin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.kernels import placing, scoring
from gaitid_core.bayes.kernels.shapes import ABSORBED, CODE, FAMILY, RELATIONS, SIZE, SPACES
from gaitid_core.bayes.statistics import SENSORS
from gaitid_core.bayes.templates import probe_of, templates_of
from gaitid_core.measuring import measure
from gaitid_core.model import Model
from tests.bayes import twins
from tests.bayes.cast import ACROSS, V1, gallery_of, recorded, resized, walked, without_extremities

WALKS = {
    "toward": lambda: walked(0),
    "mirrored": lambda: walked(1, heading=180),
    "on a border": lambda: walked(2, heading=67.5),
    "circling": lambda: walked(0, seconds=9, radius=1.5),
    "no stride": lambda: walked(0, seconds=0.9),
    "v1": lambda: walked(1, heading=ACROSS, sensor_model=V1),
    "lean": lambda: measure(without_extremities(recorded(0))),
    "child": lambda: measure(resized(recorded(0), 0.7)),
}


@pytest.fixture(scope="module")
def centring():
    """So few people draw the centre toward themselves, which gives strangers two centres to resemble."""
    centring = gallery_of(range(2)).centring
    assert centring.doubts[..., ABSORBED].max() > scoring.NEGLIGIBLE
    return centring


@pytest.fixture(scope="module")
def people(centring):
    walks = [["toward", "v1"], ["mirrored"], ["on a border"], ["no stride"], ["lean"]]
    return [templates_of([WALKS[name]() for name in names], centring) for names in walks]


@pytest.fixture(scope="module")
def block(people, centring):
    return Block(people, Model.shipped().spaces, centring, lean=False)


@pytest.mark.parametrize(("overlap", "share"), [(0.0, 0.1), (3.0, 0.0)])
@pytest.mark.parametrize("name", WALKS)
def test_summarise(centring, name, overlap, share):
    walk = WALKS[name]()
    summaries, facts, lean = probe_of(walk, centring, overlap, share)
    means, counts = twins.summarise(walk, SENSORS.index(walk.sensor_model), centring, overlap, share)
    assert_allclose(summaries, means, atol=1e-6)
    assert_array_equal(np.delete(facts, SIZE, axis=1), np.delete(counts, SIZE, axis=1))
    assert_allclose(facts[:, SIZE], counts[:, SIZE], atol=1)
    assert lean == (name == "lean")


def test_project_even_where_every_product_is_at_its_largest(people, block):
    axes, space = Model.shipped().spaces.axes, block.coded.facts[0, FAMILY] * SPACES
    summary, place = people[0].summaries[0], np.empty(CODE, np.float32)
    saturated = axes._replace(gait=np.full_like(axes.gait, 127), body=np.full_like(axes.body, -127))
    for point, table in ((summary, axes), (1e4 * summary, axes), (np.full_like(summary, 1e4), saturated)):
        placing.project(point, table, space, True, place)
        assert_allclose(place, twins.project(point, table, space), rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize("scale", [1, 30])
def test_encode(people, block, scale):
    spaces, facts = Model.shipped().spaces, block.coded.facts
    summaries = scale * np.concatenate([person.summaries for person in people])
    expected = [twins.encode(*template, spaces) for template in zip(summaries, facts, strict=True)]
    assert_allclose(placing.encode(summaries, facts, spaces.axes, spaces.gains), expected, atol=0.501)


@pytest.mark.parametrize("name", WALKS)
def test_situate_and_compare(centring, block, name):
    probe, chosen = probe_of(WALKS[name](), centring), np.array([4, 0, 3, 1, 2])
    expected = twins.compare(probe, block.coded, chosen, Model.shipped().spaces, centring)
    assert_allclose(block.pairs(probe, chosen), expected, rtol=1e-4, atol=1e-3)


def test_fuse(centring, block):
    pairs = block.pairs(probe_of(WALKS["circling"](), centring), block.everyone)
    assert len(np.unique(pairs[:, scoring.HOW])) == RELATIONS
    # Unlike the prior's, these terms are all in use and all differ.
    calibration = np.random.default_rng(0).normal(0, 0.05, Model.shipped().calibration.shape)
    scores, bars = scoring.fuse(pairs, len(block.everyone) + 1, calibration)
    expected = [twins.fuse(pairs[pairs[:, scoring.PERSON] == one], calibration) for one in block.everyone]
    assert_allclose(np.column_stack([scores, bars])[:-1], expected, rtol=1e-9)
    assert scores[-1] == -np.inf  # of someone with no pairs


@given(
    st.lists(st.sampled_from([-np.inf, 0.0, 1.0]) | st.floats(-99, 99), max_size=30),
    st.integers(0, 12),
    st.sampled_from([np.float32, np.float64]),
)
def test_best(values, count, kind):
    scores = np.array(values, kind)
    assert scoring.best(scores, count).tolist() == twins.best(scores, count)
