"""The segmenter as a live stream drives it."""

import math
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from gaitid_core.gait.marks import CYCLE, END_TIME, HOP, KIND, WHEN
from gaitid_core.gait.segmenter import LOST_SECONDS, advance, workspace
from gaitid_core.gait.state import STATE
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.simulator import Mount
from tests.gait import scenes
from tests.gait.scenes import assert_only_true_cycles, measured, simulated


def streamed(batches, pause=False):
    """Yields each call's marks, and the features of those that have any."""
    state, (marks, features) = np.zeros(1, STATE), workspace()
    for batch in batches:
        rows, index = batch.kernel_rows, 0
        now = batch.times[-1] if len(batch) else math.inf
        while index <= len(rows):
            made, index, _ = advance(state, rows, 0, index, now, pause, marks, features)
            yield marks[:made].copy(), features[:made][marks[:made, KIND] < HOP]


@given(st.integers(0, 10_000), st.sets(st.integers(1, 200)) | st.just(set(range(1, 200))), st.booleans())
def test_the_result_is_the_same_however_rows_are_batched(seed, cuts, pause):
    random = np.random.default_rng(seed)
    passes = [simulated(seed, heading=seed, start=start, seconds=3).skeletons for start in (0, 6, 1)]
    skeletons = Skeletons.concatenate([random.choice(scenes.DIRT)(each, random) for each in passes])
    edges = [0, *sorted(cuts), len(skeletons)]
    batches = [skeletons[first:last] for first, last in pairwise(edges)]
    marks, features = map(np.concatenate, zip(*streamed([*batches, skeletons[:0]], pause), strict=True))
    whole = measured(skeletons)
    assert len(whole.cycles)
    assert_array_equal(marks[marks[:, KIND] < HOP], whole.marks)
    assert_array_equal(features, whole.features)


def test_nothing_is_due_from_a_track_out_of_view_until_it_is_lost():
    state, rows = np.zeros(1, STATE), simulated(seconds=1.3).skeletons.kernel_rows
    seen = rows["time"][-1]
    assert advance(state, rows, 0, 0, seen, False, *workspace(64))[2] == pytest.approx(1.5, abs=0.001)
    assert advance(state, rows[:0], 0, 0, 1.6, False, *workspace())[2] == seen + LOST_SECONDS


def test_a_pass_measures_the_same_whenever_it_happens():
    early, late = (measured(simulated(start=start).skeletons) for start in (0, 1.8e9 + 0.123))
    assert_array_equal(early.features, late.features)


def test_a_cycle_is_told_within_a_second_of_its_end():
    marks = measured(simulated(seconds=12, radius=2).skeletons).marks
    cycles = marks[marks[:, KIND] == CYCLE]
    assert (cycles[:, WHEN] - cycles[:, END_TIME])[:-2].max() < 1


def test_a_walk_far_longer_than_the_buffer_loses_no_cycle():
    truth = simulated(seconds=90, fps=50, radius=2)
    found = measured(truth.skeletons)
    assert_only_true_cycles(found, truth)
    assert len(found.cycles) >= len(truth.step_times) - 4


def test_an_hour_of_one_track_takes_no_more_memory_than_a_minute():
    minute = simulated(seconds=60, mount=Mount(pans=True)).skeletons

    def minutes(count):
        for _ in range(count):
            minute.rows["time"] += 60
            yield minute

    def peak_bytes(count):
        tracemalloc.start()
        cycles = sum((marks[:, KIND] == CYCLE).sum() for marks, _ in streamed(minutes(count)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert cycles > 90 * count
        return peak

    measured(minute)
    # Other tests' threads are traced too. An hour's frames or windows would take over 10 MB.
    assert peak_bytes(60) < peak_bytes(1) + 1_000_000
