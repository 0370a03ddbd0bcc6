"""Each kernel against a slow and obvious twin."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaitid_core.paper.kernels import PADDED_WIDTH, nearest_by_context, nearest_with_each_feature
from tests.support.paper import WIDTH

sizes, seeds = st.integers(0, 12), st.integers(0, 2**32 - 1)


@given(sizes, sizes, seeds)
def test_nearest_by_context(probe_count, gallery_count, seed):
    random = np.random.default_rng(seed)
    probes, gallery = (random.random((count, WIDTH), np.float32) for count in (probe_count, gallery_count))
    seen_in, (contexts, people) = (
        random.integers(3, size=probe_count),
        random.integers(3, size=(2, gallery_count)),
    )
    comparable = random.random((probe_count, gallery_count)) < 0.7
    weights = random.random((3, 3, WIDTH), np.float32)

    distances = (np.abs(probes[:, None] - gallery) * weights[seen_in[:, None], contexts]).sum(axis=2)
    expected, expected_counts = np.empty((2, probe_count, 4, 3))
    for person, context in np.ndindex(4, 3):
        allowed = comparable & (people == person) & (contexts == context)
        expected[:, person, context] = distances.min(axis=1, where=allowed, initial=np.inf)
        expected_counts[:, person, context] = allowed.sum(axis=1)

    found, counts = nearest_by_context(probes, seen_in, comparable, gallery, contexts, people, weights, 4)
    np.testing.assert_allclose(found, expected, rtol=1e-5)
    np.testing.assert_equal(counts, expected_counts)


@given(sizes, sizes, st.sampled_from([0, 1, 10]), seeds)
def test_nearest_with_each_feature(probe_count, gallery_count, spread, seed):
    random = np.random.default_rng(seed)
    probes, gallery = (
        random.random((count, PADDED_WIDTH), np.float32) for count in (probe_count, gallery_count)
    )
    distances = random.random((probe_count, gallery_count), np.float32) * spread
    allowed = random.random(distances.shape) < 0.7

    added = distances[..., None] + np.abs(probes[:, None] - gallery)
    expected = added.min(axis=1, where=allowed[..., None], initial=np.inf)

    np.testing.assert_allclose(
        nearest_with_each_feature(probes, gallery, distances, allowed), expected, rtol=1e-6
    )
