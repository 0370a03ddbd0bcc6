"""Nothing that a tracker sends may crash the segmenter or make it invent a cycle."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from gaitid_core.contexts import angle_between
from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.gait.anatomy import ANKLE_L, ANKLE_R
from gaitid_core.gait.cleaning import BOTTOM_EDGE
from gaitid_core.gait.layout import GAIT_FEATURES, IS_EXTREMITY
from gaitid_core.gait.marks import END_TIME, GLIMPSE, KIND, START
from gaitid_core.joints import OPTIONAL_JOINTS, Joint, JointState
from gaitid_core.measuring import measure, segment
from gaitid_core.skeletons import ROW, Skeletons
from tests.gait import scenes
from tests.gait.scenes import assert_only_true_cycles, measured, simulated, with_metres, with_rows

seeds = st.integers(0, 10_000)


@pytest.mark.parametrize("scene", scenes.NOT_WALKING)
def test_what_is_not_walking_gives_no_cycle(scene):
    for seed in range(40):
        assert (measured(scene(seed)).marks[:, KIND] == GLIMPSE).all(), seed


@pytest.mark.parametrize("scene", scenes.NOT_WALKING)
def test_what_is_not_walking_cannot_be_enrolled(scene):
    for seed in range(40):
        with pytest.raises(NoWalking, match="no usable walking"):
            measure(scene(seed))


@pytest.mark.parametrize("spoil", scenes.DIRT)
def test_a_spoiled_walk_keeps_its_cycles(spoil):
    kept = clean = 0
    for seed in range(24):
        truth = simulated(seed, heading=15 * seed)
        found = measured(spoil(truth.skeletons, np.random.default_rng(seed)))
        assert_only_true_cycles(found, truth, tolerance=0.12)
        assert angle_between(found.cycles.headings, 15 * seed).max() <= 10
        kept, clean = kept + len(found.cycles), clean + len(measured(truth.skeletons).cycles)
    assert kept >= 0.95 * clean


@given(seeds, st.sampled_from([10, 15, 20, 30]), st.lists(st.sampled_from(scenes.DIRT), unique=True))
def test_no_mixture_of_dirt_invents_a_cycle(seed, fps, dirt):
    truth, random = simulated(seed, heading=seed, fps=fps), np.random.default_rng(seed)
    skeletons = truth.skeletons
    for spoil in dirt:
        skeletons = spoil(skeletons, random)
    found = measured(skeletons)
    assert_only_true_cycles(found, truth, tolerance=0.25)
    assert np.isfinite(found.features).all()


@given(seeds, st.sampled_from([0.001, 0.033, 0.3]), st.floats(0, 1))
def test_random_bytes_measure_nothing_that_is_not_finite(seed, pace, share):
    random, walking = np.random.default_rng(seed), simulated(seed, seconds=12, radius=2).skeletons
    rows = np.frombuffer(bytearray(random.bytes(len(walking) * ROW.itemsize)), ROW)
    rows["track"], rows["time"] = 0, np.cumsum(random.normal(pace, pace, len(rows)))
    real = random.random(len(rows)) < share
    rows["joints"][real], rows["states"][real] = walking.rows["joints"][real], JointState.TRACKED
    found = measured(with_rows(walking, rows))
    assert np.isfinite(found.features).all() and np.isfinite(found.marks).all()


def test_repeated_rows_change_nothing():
    clean = simulated().skeletons
    assert measured(scenes.repeated(clean, np.random.default_rng(0))).to_bytes() == measured(clean).to_bytes()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("spoil", [scenes.out_of_order, scenes.swapped_sides])
def test_order_and_swaps_leave_a_cycle_s_features_alone(spoil, seed):
    clean = simulated(seed, heading=45 * seed).skeletons
    expected, found = measured(clean).cycles, measured(spoil(clean, np.random.default_rng(seed))).cycles
    middle = [
        each.features[np.abs(each.rows["end"] - expected.rows["end"][2]).argmin()]
        for each in (expected, found)
    ]
    assert_allclose(*middle, rtol=0.01, atol=0.003)


@pytest.mark.parametrize("seconds", [0.45, 1.0, 1.6, 3.0])
def test_no_window_spans_a_gap(seconds):
    for seed in range(12):
        truth = simulated(seed, heading=0, seconds=9)
        times = truth.skeletons.times
        found = measured(truth.skeletons[(times < 3) | (times > 3 + seconds)])
        assert_only_true_cycles(found, truth, tolerance=0.25)
        assert ((found.marks[:, END_TIME] <= 3) | (found.marks[:, START] >= 3 + seconds)).all()
        assert found.cycles.rows["end"].min() < 3 < found.cycles.rows["start"].max()


def test_no_cycle_spans_a_pause():
    for seed in range(12):
        truth = simulated(seed, heading=0, seconds=9, pauses=[(3, 6)])
        rows = measured(truth.skeletons).cycles.rows
        assert_only_true_cycles(measured(truth.skeletons), truth, tolerance=0.15)
        assert ((rows["end"] < 3.5) | (rows["start"] > 5.5)).all()
        assert rows["end"].min() < 3 and rows["start"].max() > 6


@pytest.mark.parametrize("jump", [-1000, -4, -1, 5, 1e6])
def test_a_clock_that_jumps_starts_a_new_pass(jump):
    truth = simulated(heading=0, seconds=8)
    rows = truth.skeletons.rows.copy()
    rows["time"][120:] += jump
    before, found = measured(truth.skeletons[:120]), measured(with_rows(truth.skeletons, rows))
    assert_array_equal(found.features[: len(before)], before.features)
    after = found[len(before) :]
    after.marks[:, [START, END_TIME]] -= jump
    assert_only_true_cycles(after, truth)
    assert len(after.cycles) >= 4 and after.marks[:, START].min() > 3.99


def test_a_track_that_leaps_to_another_body_is_not_one_walk():
    first, second = simulated(0, heading=0), simulated(1, heading=180, start=4, centre=(0, 5))
    found = measured(Skeletons.concatenate([first.skeletons, second.skeletons]))
    assert ((found.marks[:, END_TIME] < 4) | (found.marks[:, START] >= 4)).all()
    assert len(set(found.cycles.contexts)) == 2


def test_six_bodies_at_once_measure_as_each_does_alone():
    alone = {str(n): simulated(n, heading=60 * n, track_id=str(n)).skeletons for n in range(6)}
    crowd = Skeletons.concatenate(list(alone.values()))
    crowd = crowd[np.argsort(crowd.times, kind="stable")]
    expected = {track_id: measured(skeletons).to_bytes() for track_id, skeletons in alone.items()}
    assert {track_id: found.to_bytes() for track_id, found in segment(crowd).items()} == expected
    with pytest.raises(SeveralWalkers, match="6 walkers"):
        measure(crowd)


@pytest.mark.parametrize(
    "absent",
    [OPTIONAL_JOINTS, OPTIONAL_JOINTS - {Joint.Neck, Joint.FootLeft, Joint.FootRight, Joint.SpineShoulder}],
)
def test_optional_joints_change_only_their_own_features(absent):
    whole = simulated().skeletons
    metres = whole.metres()
    metres[:, list(absent)] = np.nan
    expected, found = measured(whole), measured(with_metres(whole, metres))
    assert_array_equal(found.cycles.features, expected.cycles.features)
    assert_array_equal(*(each.features[:, :GAIT_FEATURES][:, ~IS_EXTREMITY] for each in (found, expected)))


def test_legs_made_up_below_the_sensor_s_view_are_not_measured():
    walking = simulated().skeletons
    rows = walking.rows.copy()
    rows["clipped_edges"][75:], rows["states"][75:, [ANKLE_L, ANKLE_R]] = BOTTOM_EDGE, JointState.INFERRED
    assert 2 < measured(with_rows(walking, rows)).marks[:, END_TIME].max() < 2.5
