import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gaitid_core.errors import InvalidSkeletons
from gaitid_core.joints import JointState, SensorModel
from gaitid_core.skeletons import MAX_METRES, ROW, Skeletons

V1, V2 = SensorModel.KINECT_V1, SensorModel.KINECT_V2
GOOD = {"times": [0.0, 0.1], "positions": np.ones((2, 25, 3))}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"positions": np.ones((2, 20, 3))}, "not kinect-v2 skeletons"),
        ({"positions": np.ones((2, 25, 2))}, "shape"),
        ({"positions": np.ones((2, 75))}, "shape"),
        ({"times": [0.0]}, "1 times were given for 2"),
        ({"times": [0.0, np.nan]}, "every time"),
        ({"times": [0.0, np.inf]}, "every time"),
        ({"times": [1.7e12, 1.7e12]}, "seconds"),
        ({"states": np.full((2, 25), 3)}, "joint states"),
        ({"states": np.full((2, 25), 0.5)}, "joint states"),
        ({"states": np.ones((3, 25))}, "one entry for each row"),
        ({"clipped_edges": 16}, "clipped edges"),
        ({"track_ids": ["a", "b", "c"]}, "one entry for each row"),
        ({"floor": [0, 1, 0]}, "one entry for each row"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(change, cause):
    with pytest.raises(InvalidSkeletons, match=cause):
        Skeletons.from_metres(**GOOD | change)


@pytest.mark.parametrize(
    ("rows", "track_ids", "cause"),
    [
        (np.zeros(2), ("a",), "ROW type"),
        (np.zeros((2, 2), ROW), ("a",), "one-dimensional"),
        (np.zeros(2, ROW), ("a", "a"), "distinct"),
        (np.zeros(2, ROW), (), "no id"),
    ],
)
def test_bad_rows_are_refused_with_the_cause(rows, track_ids, cause):
    with pytest.raises(InvalidSkeletons, match=cause):
        Skeletons(rows, track_ids, V2)


@given(arrays(float, (3, 25, 3), elements=st.floats(-40, 40) | st.sampled_from([np.nan, np.inf, 0.0])))
def test_a_joint_is_kept_to_the_millimetre_or_is_missing(positions):
    skeletons = Skeletons.from_metres([0, 1, 2], positions)
    possible = (np.abs(positions) < MAX_METRES).all(axis=2) & positions.any(axis=2)
    kept = ~np.isnan(skeletons.metres()[..., 0])
    assert (skeletons.rows["states"] == np.where(possible, JointState.TRACKED, JointState.NOT_TRACKED)).all()
    assert not (kept & ~possible).any()
    assert np.abs(np.nan_to_num(skeletons.metres()[possible]) - positions[possible]).max(initial=0) < 0.000501


def test_kinect_v1_fills_the_first_twenty_joints():
    skeletons = Skeletons.from_metres([0], np.ones((1, 20, 3)), V1, states=np.ones((1, 20)))
    assert skeletons.rows["states"].tolist() == [[JointState.INFERRED] * 20 + [JointState.NOT_TRACKED] * 5]
    assert np.isnan(skeletons.metres()[0, 20:]).all()


def test_an_impossible_floor_is_unknown():
    skeletons = Skeletons.from_metres(**GOOD, floor=[[0, 1, 0, 1.5], [0, np.nan, 0, 1]])
    assert skeletons.rows["floor"].tolist() == [[0, 1, 0, 1.5], [0, 0, 0, 0]]


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=6), min_size=1, max_size=4))
def test_joined_recordings_split_into_their_tracks_in_order(recordings):
    parts, expected = [], {}
    for number, ids in enumerate(recordings):
        times = 10.0 * number - np.arange(len(ids))
        parts.append(Skeletons.from_metres(times, np.ones((len(ids), 25, 3)), track_ids=ids))
        for track_id, time in zip(ids, times, strict=True):
            expected.setdefault(track_id, []).append(time)
    tracks = Skeletons.concatenate(parts).by_track()
    assert {track_id: track.times.tolist() for track_id, track in tracks.items()} == expected


def test_two_sensor_models_are_never_joined():
    with pytest.raises(InvalidSkeletons, match="one sensor model"):
        Skeletons.concatenate([Skeletons.from_metres(**GOOD, sensor_model=model) for model in (V1, V2)])
