"""Measuring one window of walking: a whole cycle, or a glimpse that needs no cycle."""

import numpy as np

from gaitid_core.gait.features import body_features, gait_features
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES
from gaitid_core.gait.paper_features import paper_features
from gaitid_core.gait.poses import (
    CYCLE_POSES,
    STEP_POSES,
    align,
    is_stride,
    resample,
    skips_a_step,
    stands_on_legs,
)
from gaitid_core.gait.steps import frame_at
from gaitid_core.gait.travel import body_axis, direction, heading, turns_back
from gaitid_core.gait.vectors import Doubles, Floats, Vector, norm
from gaitid_core.jit import inline, kernel

MAX_GAP_SECONDS = 0.35
MAX_STEP_SECONDS = 1.5
MAX_STEP_RATIO = 2.6
MIN_GLIMPSE_SECONDS = 0.2
BEARING_SECONDS = 1.0  # a glimpse takes its direction from this much walking


@inline
def _bracket(times: Doubles, start: float, end: float) -> tuple[int, int]:
    """The last frame at or before `start` and the first at or after `end`, as far as there are any."""
    first = max(frame_at(times, start + 1e-9) - 1, 0)
    return first, min(frame_at(times, end), len(times) - 1)


@inline
def _is_unbroken(times: Doubles, first: int, last: int) -> bool:
    longest = 0.0
    for frame in range(first, last):
        longest = max(longest, times[frame + 1] - times[frame])
    return last > first and longest <= MAX_GAP_SECONDS


@kernel
def cycle_window(
    times: Doubles, frames: Floats, floor: Floats, peaks: Vector, trusted: bool, out: Floats
) -> float:
    """Measure the cycle over three peaks into `out` and return its heading, or NaN if it is none.

    A `trusted` cycle was cut by someone else, and is taken however it looks.
    """
    start, middle, end = peaks
    first, last = _bracket(times, start, end)
    shorter, longer = min(middle - start, end - middle), max(middle - start, end - middle)
    paced = longer <= min(MAX_STEP_SECONDS, MAX_STEP_RATIO * shorter)
    if not (trusted or (paced and _is_unbroken(times, first, last))):
        return np.nan
    up = body_axis(frames, first, last)
    forward = direction(times, frames, first, last, up)
    if norm(forward) == 0.0:
        return np.nan
    before, after = _bracket(times, middle, middle)
    if not trusted and turns_back(times, frames, (first, after, before, last), up):
        return np.nan
    moments = np.empty(CYCLE_POSES)
    for pose in range(CYCLE_POSES):
        step = pose // STEP_POSES
        moment = peaks[step] + (peaks[step + 1] - peaks[step]) * (pose % STEP_POSES) / STEP_POSES
        moments[pose] = moment + (end - start) * (int(moment < times[0]) - int(moment > times[-1]))
    poses = resample(times, frames, moments, forward, up)
    if not trusted and skips_a_step(poses):
        return np.nan
    align(poses)
    if not (trusted or (is_stride(poses) and stands_on_legs(poses))):
        return np.nan
    paper_features(poses, end - start, out[GAIT_FEATURES:])
    gait_features(poses, end - start, out)
    return heading(forward, up, floor)


@kernel
def glimpse_window(
    times: Doubles, frames: Floats, floor: Floats, start: float, end: float, out: Floats
) -> float:
    """Measure the body between two times into `out` and return its heading, or NaN if it is not walking."""
    first, last = _bracket(times, start, end)
    if end - start < MIN_GLIMPSE_SECONDS or not _is_unbroken(times, first, last):
        return np.nan
    earlier, _ = _bracket(times, end - BEARING_SECONDS, end)
    up = body_axis(frames, earlier, last)
    forward = direction(times, frames, earlier, last, up)
    if norm(forward) == 0.0:
        return np.nan
    moments = np.empty(STEP_POSES)
    for pose in range(STEP_POSES):
        moments[pose] = start + (end - start) * pose / STEP_POSES
    poses = resample(times, frames, moments, forward, up)
    if not stands_on_legs(poses):
        return np.nan
    body_features(poses, out)
    for feature in range(BODY_FEATURES, len(out)):
        out[feature] = 0.0
    return heading(forward, up, floor)
