"""Simulated walks, whose steps and headings are known."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from gaitid_core.contexts import Context, angle_between
from gaitid_core.cycles import FEATURE_NAMES
from gaitid_core.errors import NoWalking
from gaitid_core.gait.layout import GAIT_FEATURES
from gaitid_core.joints import SensorModel
from gaitid_core.measuring import measure_cycle
from gaitid_sensors.simulator import Mount, Walker
from tests.gait.scenes import (
    assert_only_true_cycles,
    measured,
    one_cycle,
    simulated,
    standing,
    with_metres,
    with_rows,
)

CONDITIONS = {
    "30 fps": {},
    "15 fps": {"fps": 15},
    "10 fps": {"fps": 10},
    "60 fps": {"fps": 60},
    "Kinect v1": {"sensor_model": SensorModel.KINECT_V1},
    "tilted": {"mount": Mount(height=2.4, tilt=25)},
    "tilted, no floor": {"mount": Mount(height=2.4, tilt=25, reports_floor=False)},
    "panning": {"mount": Mount(pans=True)},
    "circling": {"radius": 1.5},
    "limping": {"limp": 0.6},
    "Unix time": {"start": 1.8e9},
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_cycle_ends_within_70_ms_of_every_step_and_heads_within_10_degrees(condition):
    for person in range(24):
        truth = simulated(person, heading=15 * person, **CONDITIONS[condition])
        found, times = measured(truth.skeletons), truth.skeletons.times
        assert_only_true_cycles(found, truth)
        starts, ends = found.cycles.rows["start"], found.cycles.rows["end"]
        inner = truth.step_times[(truth.step_times > times[0] + 0.2) & (truth.step_times < times[-1] - 0.2)]
        assert ((np.abs(inner[2:, None] - ends) <= 0.07).sum(axis=1) == 1).all()
        true_headings = truth.headings[np.searchsorted(times, (starts + ends) / 2)]
        assert angle_between(found.cycles.headings, true_headings).max() <= 10


@pytest.mark.parametrize("fps", [10, 12, 15, 30])
@pytest.mark.parametrize("step_seconds", [0.36, 0.42, 0.9])
def test_hurried_and_slow_walkers(fps, step_seconds):
    for person in range(12):
        pace = step_seconds / Walker.from_seed(person)["step_time"]
        truth = simulated(person, heading=30 * person, seconds=5, fps=fps * pace)
        rows = truth.skeletons.rows.copy()
        rows["time"] *= pace
        truth = replace(truth, skeletons=with_rows(truth.skeletons, rows), step_times=pace * truth.step_times)
        found = measured(truth.skeletons)
        assert_only_true_cycles(found, truth, tolerance=0.1)
        if fps * step_seconds >= 5:  # with fewer frames a step may be missed, but no cycle is wrong
            assert len(found.cycles) >= len(truth.step_times) - 4


def test_the_jerk_of_a_panning_sensor_is_not_a_turn():
    truth = simulated(heading=0, mount=Mount(pans=True))
    steady, (start, end) = truth.skeletons, truth.step_times[2:4]
    behind = np.interp(steady.times, (start, end), (0, -0.4))
    jerked = with_metres(steady, steady.metres() + behind[:, None, None] * (1, 0, 0))
    assert_allclose(measured(jerked).cycles.rows["end"], measured(steady).cycles.rows["end"], atol=0.01)


@pytest.mark.parametrize("context", Context)
def test_each_context_is_detected(context):
    assert set(measured(simulated(heading=context.heading).skeletons).cycles.contexts) == {context}


@pytest.mark.parametrize(("pitch", "roll"), [(-10, 0), (10, 0), (35, 0), (15, 8)])
@pytest.mark.parametrize("heading", [0, 50, 90, -90])
def test_a_tilted_and_moved_sensor_measures_the_same(pitch, roll, heading):
    level = simulated(heading=heading).skeletons
    turn = Rotation.from_euler("xz", (pitch, roll), degrees=True).as_matrix()
    expected, found = measured(level), measured(with_metres(level, level.metres() @ turn + (0.2, -0.8, 0.1)))
    assert_allclose(found.features[:, :GAIT_FEATURES], expected.features[:, :GAIT_FEATURES], atol=0.004)
    assert_allclose(found.cycles.features, expected.cycles.features, atol=0.004, rtol=0.03)
    assert angle_between(found.cycles.headings, heading).max() < 10


def test_speed_is_the_same_from_a_fixed_and_a_panning_sensor():
    fixed, panning = (simulated(heading=0, mount=Mount(pans=pans)).skeletons for pans in (False, True))
    true_speed = np.ptp(fixed.metres()[:, 0, 0]) / np.ptp(fixed.times)
    for skeletons in (fixed, panning):
        speeds = measured(skeletons).cycles.features[:, FEATURE_NAMES.index("speed")]
        assert speeds.mean() == pytest.approx(true_speed, rel=0.1)


@pytest.mark.parametrize("heading", [0, 90, 130])
def test_a_cycle_cut_by_someone_else_measures_like_our_own(heading):
    truth = simulated(heading=heading)
    theirs, ours = measure_cycle(one_cycle(truth)).cycles, measured(truth.skeletons).cycles
    assert len(theirs) == 1
    assert angle_between(theirs.headings[0], heading) < 10
    assert_allclose(theirs.features[0, :7], ours.features[:, :7].mean(axis=0), rtol=0.03)


def test_a_cut_cycle_must_be_a_walking_body():
    cycle = one_cycle(simulated())
    for skeletons in (cycle[:0], cycle[:4], standing(0)[:35], with_metres(cycle, 3 * cycle.metres())):
        with pytest.raises(NoWalking):
            measure_cycle(skeletons)
