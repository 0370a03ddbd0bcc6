"""Each kernel against its twin."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gaitid_core.gait import cleaning, features, paper_features, poses, steps, travel, windows
from gaitid_core.gait.anatomy import ANKLE_L, ANKLE_R, FOOT_L, FORWARD, JOINTS, KNEE_L, RIGHT, TWIN
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES, MIRROR_INDEX, MIRROR_SIGN, WIDTH
from gaitid_core.gait.marks import CYCLE, END_TIME, KIND
from gaitid_sensors.simulator import Mount
from tests.gait import twins
from tests.gait.scenes import NOT_WALKING, dropped_frames, measured, simulated, swapped_sides

NO_FLOOR = np.zeros(4, np.float32)
CLOSE = {"rtol": 1e-3, "atol": 1e-4}


class Sample:
    """A walk with uneven times and swapped sides, and its first whole cycle."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        mount = Mount(tilt=self.random.uniform(-10, 25), pans=seed % 2)
        self.truth = simulated(seed, heading=45 * seed + 10, mount=mount, noise=2)
        skeletons = swapped_sides(dropped_frames(self.truth.skeletons, self.random), self.random)
        self.times, self.frames = skeletons.times.copy(), skeletons.metres()[:, :JOINTS].astype(np.float32)
        self.exact, self.peaks = self.frames.astype(float), tuple(self.truth.step_times[1:4])
        self.apart = twins.gap(self.exact, ANKLE_L, ANKLE_R)
        self.up = twins.body_axis(self.exact)
        self.forward = twins.direction(self.times, self.exact, self.up)
        self.moments = np.linspace(self.peaks[0], self.peaks[2], 32, endpoint=False)
        self.poses = twins.resample(self.times, self.exact, self.moments, self.forward, self.up)


@pytest.fixture(params=range(8))
def sample(request):
    return Sample(request.param)


def for_kernels(twin_poses):
    return np.ascontiguousarray(twin_poses.transpose(1, 2, 0), np.float32)


def test_complete():
    random, outcomes = np.random.default_rng(0), set()
    skeletons = simulated().skeletons
    bodies = skeletons.metres()[:, :JOINTS]
    for row, body, previous in zip(skeletons.rows[1:], bodies[1:], bodies, strict=False):
        lost, seconds_lost = random.random(JOINTS) < 0.15, random.uniform(0, 0.6, JOINTS)
        joints, states = row["joints"].copy(), row["states"].copy()
        (joints if random.random() < 0.5 else states)[:JOINTS][lost] = 0
        frames = np.array([previous, np.zeros_like(previous)], np.float32)
        expected = twins.complete(np.where(lost[:, None], np.nan, body), previous, seconds_lost)
        filled = cleaning.complete(joints, states, 1.0, 1.0 - seconds_lost, frames, 1)
        outcomes.add(filled)
        assert filled == (expected is not None)
        if filled:
            assert_allclose(frames[1], expected, atol=1e-5)
    assert outcomes == {True, False}


@pytest.mark.parametrize("first", [0, 40])
def test_smooth(sample, first):
    out = np.zeros_like(sample.apart)
    steps.smooth(sample.times, sample.apart, first, out)
    assert_allclose(out[first:], twins.smooth(sample.times, sample.apart)[first:])


def test_next_peak(sample):
    apart = twins.smooth(sample.times, sample.apart) + sample.random.normal(0, 0.02, len(sample.times))
    found = set()
    for first in range(70):
        count, (opening, closing) = first + int(sample.random.integers(2, 25)), sample.random.random(2) < 0.5
        expected = twins.next_peak(sample.times[first:count], apart[first:count], opening, closing)
        peak = steps.next_peak(sample.times, apart, first, count, opening, closing)
        assert peak == (first + expected if expected >= 0 else -1)
        found.add(peak)
    assert len(found) > 2


def test_body_axis_direction_and_heading(sample):
    for first, last in ((0, 4), (10, 40), (33, 70)):
        times, frames = sample.times[first : last + 1], sample.exact[first : last + 1]
        up = travel.body_axis(sample.frames, first, last)
        assert_allclose(up, twins.body_axis(frames), atol=1e-9)
        forward = travel.direction(sample.times, sample.frames, first, last, up)
        assert_allclose(forward, twins.direction(times, frames, np.array(up)), atol=1e-9)
    floor = sample.truth.skeletons.rows["floor"][0].copy()
    for plane, normal in ((NO_FLOOR, up), (floor, floor[:3])):
        expected = twins.heading(np.array(forward), np.array(normal))
        assert travel.heading(forward, up, plane) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("scene", NOT_WALKING)
def test_direction_of_what_is_not_walking(scene):
    skeletons = scene(3)
    times, frames = skeletons.times.copy(), skeletons.metres()[:, :JOINTS].astype(np.float32)
    for first in range(0, 200, 10):
        up, span = travel.body_axis(frames, first, first + 30), slice(first, first + 31)
        expected = twins.direction(times[span], frames[span].astype(float), np.array(up))
        assert_allclose(travel.direction(times, frames, first, first + 30, up), expected, atol=1e-9)


def test_turns_back(sample):
    times, up = np.arange(41) / 30, tuple(sample.up)
    for back in (False, True):
        frames = sample.frames[:41].copy()
        if back:
            frames[20:] = (frames[20:] - frames[20, 0]) @ (2 * np.outer(up, up) - np.eye(3)) + frames[20, 0]
        expected = twins.turns_back(times, frames.astype(float), (slice(20), slice(20, 41)), sample.up)
        assert travel.turns_back(times, frames, (0, 19, 20, 40), up) == expected == back


def test_is_human(sample):
    frames = sample.frames * sample.random.uniform(0.2, 2.5, (len(sample.frames), 1, 1)).astype(np.float32)
    found = [cleaning.is_human(frames, slot) for slot in range(len(frames))]
    assert found == [twins.is_human(body) for body in frames]
    assert set(found) == {True, False}


def test_resample(sample):
    found = poses.resample(
        sample.times, sample.frames, sample.moments, tuple(sample.forward), tuple(sample.up)
    )
    assert_allclose(found, for_kernels(sample.poses), atol=1e-5)


def test_skips_a_step(sample):
    start, middle, end, after = sample.truth.step_times[1:5]
    for peaks, skips in (
        ((start, middle, end), False),
        ((start, middle, after), True),
        ((start, end, after), True),
    ):
        moments = np.interp(np.arange(32), (0, 16, 32), peaks)
        cycle = twins.resample(sample.times, sample.exact, moments, sample.forward, sample.up)
        assert poses.skips_a_step(for_kernels(cycle)) == twins.skips_a_step(cycle) == skips


def test_align(sample):
    legs = [*range(KNEE_L, FOOT_L + 1), *TWIN[KNEE_L : FOOT_L + 1]]
    sample.poses[1, legs] = sample.poses[1, TWIN[legs]]
    found = for_kernels(sample.poses)
    poses.align(found)
    assert_allclose(found, for_kernels(twins.align(sample.poses)), atol=1e-6)
    assert (found[ANKLE_L, FORWARD, :3] > found[ANKLE_R, FORWARD, :3]).all()


def test_is_stride_and_stands_on_legs(sample):
    outcomes = set()
    for _ in range(60):
        spoiled = twins.align(sample.poses) * sample.random.uniform(0.1, 1.2, 3)
        spoiled += sample.random.normal(0, sample.random.uniform(0, 0.2), spoiled.shape)
        for kernel, twin in (
            (poses.is_stride, twins.is_stride),
            (poses.stands_on_legs, twins.stands_on_legs),
        ):
            assert kernel(for_kernels(spoiled)) == twin(spoiled)
            outcomes.add((twin, twin(spoiled)))
    assert len(outcomes) == 4


def test_features(sample):
    out, expected = np.zeros(WIDTH, np.float32), twins.features(sample.poses, 1.1)
    features.body_features(for_kernels(sample.poses), out)
    assert_allclose(out[:BODY_FEATURES], expected[:BODY_FEATURES], **CLOSE)
    features.gait_features(for_kernels(sample.poses), 1.1, out)
    assert_allclose(out[:GAIT_FEATURES], expected, **CLOSE)
    paper_features.paper_features(for_kernels(sample.poses), 1.1, out[GAIT_FEATURES:])
    assert_allclose(out[GAIT_FEATURES:], twins.paper_features(sample.poses, 1.1), **CLOSE)
    assert WIDTH - GAIT_FEATURES == 74


def test_the_layout_knows_a_mirror_image(sample):
    mirrored = np.roll(sample.poses[:, TWIN], 16, axis=0) * np.where(np.arange(3) == RIGHT, -1, 1)
    expected = twins.features(sample.poses, 1.1)[MIRROR_INDEX] * MIRROR_SIGN
    assert_allclose(twins.features(mirrored, 1.1), expected, atol=1e-9)


def test_cycle_window(sample):
    out = np.zeros(WIDTH, np.float32)
    heading, expected = twins.cycle_window(sample.times, sample.exact, sample.peaks)
    found = windows.cycle_window(sample.times, sample.frames, NO_FLOOR, sample.peaks, False, out)
    assert found == pytest.approx(heading)
    assert_allclose(out, expected, **CLOSE)


def test_glimpse_window(sample):
    out = np.ones(WIDTH, np.float32)
    heading, expected = twins.glimpse_window(sample.times, sample.exact, 1.21, 1.71)
    assert windows.glimpse_window(sample.times, sample.frames, NO_FLOOR, 1.21, 1.71, out) == pytest.approx(
        heading
    )
    assert_allclose(out[:BODY_FEATURES], expected[:BODY_FEATURES], **CLOSE)
    assert not out[BODY_FEATURES:].any()


@pytest.mark.parametrize("seed", range(8))
def test_advance_finds_the_cycles_of_the_whole_recording_taken_at_once(seed):
    skeletons = simulated(seed, heading=45 * seed, noise=2).skeletons
    times, frames = skeletons.times.round(4), skeletons.metres()[:, :JOINTS]
    apart, first, peaks = twins.smooth(times, twins.gap(frames, ANKLE_L, ANKLE_R)), 0, []
    while (peak := twins.next_peak(times[first:], apart[first:], first == 0, True)) >= 0:
        first += peak + 1
        square, linear, _ = np.polyfit(times[first - 2 : first + 1], apart[first - 2 : first + 1], 2)
        peaks.append(-linear / (2 * square))
    found = measured(skeletons)
    assert len(peaks) >= 5
    for three in zip(peaks, peaks[1:], peaks[2:], strict=False):
        (row,) = np.flatnonzero(
            (found.marks[:, KIND] == CYCLE) & (abs(found.marks[:, END_TIME] - three[2]) < 1e-4)
        )
        assert_allclose(
            found.features[row], twins.cycle_window(times, frames, three)[1], rtol=1e-3, atol=2e-3
        )
