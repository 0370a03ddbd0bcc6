"""A stretch of frames as evenly spaced poses in the walker's own frame, centred on the pelvis."""

import math
from typing import cast

import numpy as np

from gaitid_core.gait.anatomy import (
    ANKLE_L,
    ANKLE_R,
    FORWARD,
    HIP_L,
    HIP_R,
    JOINTS,
    KNEE_L,
    KNEE_R,
    PELVIS,
    RIGHT,
    SHOULDER_L,
    SHOULDER_R,
    TWIN,
    UP,
)
from gaitid_core.gait.vectors import Doubles, Floats, Vector, cross, dot
from gaitid_core.jit import inline, kernel

STEP_POSES = 16
CYCLE_POSES = 2 * STEP_POSES
OF_STEP, OF_CYCLE = cast(list[int], np.array([STEP_POSES, CYCLE_POSES]))  # see `anatomy` for the reason
COSINE = np.cos(2 * np.pi * np.arange(CYCLE_POSES) / CYCLE_POSES)
VALUES = 3 * JOINTS  # of one frame
SIDES = (
    np.arange(VALUES, dtype=np.uint8).reshape(JOINTS, 3)[[np.arange(JOINTS), TWIN]].reshape(2, VALUES)
)  # as seen, swapped
CLEAR_LEAD = 0.5  # where the phase's cosine passes this, one foot must be well ahead
KNEE_SAY = np.float32(2.0)
CLEAR_WIDTH = 0.3  # metres, of shoulders, hips and knees together
HIDDEN_STEP = 0.4  # of the length of those around it
MIN_STRIDE_AMPLITUDE = 0.13
MIN_RHYTHM = 0.6  # share of the feet's motion that one sine wave must explain
MAX_BONE_WOBBLE = 0.2
MIN_LEG_REACH = 0.75  # of the leg's length; someone seated who swings their feet reaches less


@kernel
def resample(times: Doubles, frames: Floats, moments: Doubles, forward: Vector, up: Vector) -> Floats:
    """The poses at the `moments` of a step or a cycle, as an array of (joint, axis, pose).

    The tracker takes someone who walks away to be facing it; such frames get their sides back.
    """
    # With a count that it knows, the compiler takes several poses at a time and checks nothing.
    if len(moments) == STEP_POSES:
        return _resample(times, frames, moments, OF_STEP, forward, up)
    return _resample(times, frames, moments, OF_CYCLE, forward, up)


@inline
def _resample(
    times: Doubles, frames: Floats, moments: Doubles, count: int, forward: Vector, up: Vector
) -> Floats:
    right = cross(forward, up)
    before, frame = np.empty(count, np.int64), len(times) - 2
    first, last = frame, 0
    for pose in range(count):
        while frame > 0 and times[frame] > moments[pose]:
            frame -= 1
        while frame < len(times) - 2 and times[frame + 1] < moments[pose]:
            frame += 1
        before[pose], first, last = frame, min(first, frame), max(last, frame + 1)
    widths, usual, side = np.empty(last + 1 - first, np.float32), 0.0, _single(right)
    for frame in range(first, last + 1):
        widths[frame - first] = _width(frames, frame, side)
    for pose in range(count):
        usual += widths[before[pose] - first]
    # Side-on, the two sides can collapse into one, and only a clear reversal overrules the majority.
    swapped_below = -math.copysign(CLEAR_WIDTH, usual)
    flat, values = frames.reshape(len(frames), VALUES), np.empty((VALUES, count), np.float32)
    for pose in range(count):
        frame = before[pose]
        share = (moments[pose] - times[frame]) / (times[frame + 1] - times[frame])
        late = np.float32(min(max(share, 0.0), 1.0))
        swap_early, swap_late = (
            widths[frame - first] < swapped_below,
            widths[frame + 1 - first] < swapped_below,
        )
        if swap_early or swap_late:
            early_order, late_order = SIDES[int(swap_early)], SIDES[int(swap_late)]
            for value in range(VALUES):
                start = flat[frame, early_order[value]]
                values[value, pose] = start + late * (flat[frame + 1, late_order[value]] - start)
        else:  # the same, without looking anything up
            for value in range(VALUES):
                start = flat[frame, value]
                values[value, pose] = start + late * (flat[frame + 1, value] - start)
    return _turned(values.reshape(JOINTS, 3, count), _single(forward), _single(up), side)


@inline
def _single(a: Vector) -> Vector:
    return np.float32(a[0]), np.float32(a[1]), np.float32(a[2])  # type: ignore[return-value]


@inline
def _turned(seen: Floats, forward: Vector, up: Vector, right: Vector) -> Floats:
    poses = np.empty_like(seen)
    for joint in range(JOINTS):
        for pose in range(seen.shape[2]):
            x = seen[joint, 0, pose] - seen[PELVIS, 0, pose]
            y = seen[joint, 1, pose] - seen[PELVIS, 1, pose]
            z = seen[joint, 2, pose] - seen[PELVIS, 2, pose]
            poses[joint, FORWARD, pose] = dot(forward, (x, y, z))
            poses[joint, UP, pose] = dot(up, (x, y, z))
            poses[joint, RIGHT, pose] = dot(right, (x, y, z))
    return poses


@inline
def gap(poses: Floats, pose: int, start: int, end: int) -> np.float32:
    """The distance between two joints in one pose."""
    x = poses[end, 0, pose] - poses[start, 0, pose]
    y = poses[end, 1, pose] - poses[start, 1, pose]
    z = poses[end, 2, pose] - poses[start, 2, pose]
    return np.float32(math.sqrt(x * x + y * y + z * z))


@inline
def limb(poses: Floats, pose: int, top: int) -> np.float32:
    """The length of the arm or leg that hangs from `top`."""
    return gap(poses, pose, top, top + 1) + gap(poses, pose, top + 1, top + 2)


@inline
def lead(poses: Floats, pose: int) -> np.float32:
    """How far the left foot is ahead of the right."""
    return np.float32(poses[ANKLE_L, FORWARD, pose] - poses[ANKLE_R, FORWARD, pose])


@inline
def _width(frames: Floats, frame: int, right: Vector) -> np.float32:
    """Negative where the tracker has left and right the wrong way round."""
    # Knees count too: side-on, the tracker may cross the shoulders for seconds and keep the legs right.
    total = np.float32(0.0)
    for axis in range(3):
        shoulders = frames[frame, SHOULDER_R, axis] - frames[frame, SHOULDER_L, axis]
        hips = frames[frame, HIP_R, axis] - frames[frame, HIP_L, axis]
        knees = frames[frame, KNEE_R, axis] - frames[frame, KNEE_L, axis]
        total += right[axis] * (shoulders + hips + KNEE_SAY * knees)
    return total


@kernel
def skips_a_step(poses: Floats) -> bool:
    """Whether one foot leads at both ends of a step and the other midway, as when lost frames hid a peak."""
    for first in (0, STEP_POSES):
        start, middle = lead(poses, first), lead(poses, first + STEP_POSES // 2)
        end = lead(poses, min(first + STEP_POSES, CYCLE_POSES - 1))
        if max(start * middle, end * middle) < 0.0 and abs(middle) > HIDDEN_STEP * max(abs(start), abs(end)):
            return True
    return False


@kernel
def align(poses: Floats) -> None:
    """Turn a cycle so that it starts with the left foot ahead, and undo swaps of the legs alone."""
    wave = 0.0
    for pose in range(CYCLE_POSES):
        wave += COSINE[pose] * lead(poses, pose)
    for pose in range(STEP_POSES if wave < 0.0 else 0):
        for joint in range(JOINTS):
            _exchange(poses, pose, joint, pose + STEP_POSES, joint, RIGHT + 1)
    for pose in range(CYCLE_POSES):
        ahead = lead(poses, pose)
        if abs(COSINE[pose]) > CLEAR_LEAD and ahead * math.copysign(1.0, COSINE[pose]) < -0.15:
            for joint in range(KNEE_L, HIP_R):
                _exchange(poses, pose, joint, pose, TWIN[joint], RIGHT)


@inline
def _exchange(poses: Floats, pose: int, joint: int, other_pose: int, other_joint: int, axes: int) -> None:
    for axis in range(axes):
        kept = poses[joint, axis, pose]
        poses[joint, axis, pose] = poses[other_joint, axis, other_pose]
        poses[other_joint, axis, other_pose] = kept


@kernel
def is_stride(poses: Floats) -> bool:
    """Whether the feet of an aligned cycle swing past each other as a walker's do."""
    total = squares = wave = 0.0
    for pose in range(CYCLE_POSES):
        ahead = float(lead(poses, pose))
        total, squares, wave = total + ahead, squares + ahead * ahead, wave + ahead * COSINE[pose]
    amplitude = 2.0 * wave / CYCLE_POSES
    variance = squares / CYCLE_POSES - (total / CYCLE_POSES) ** 2
    return amplitude >= MIN_STRIDE_AMPLITUDE and amplitude**2 / 2.0 >= MIN_RHYTHM * variance


@kernel
def stands_on_legs(poses: Floats) -> bool:
    """Whether legs of steady length carry the body, which is not so for furniture or the seated."""
    total = squares = reach = 0.0
    for hip in (HIP_L, HIP_R):
        for pose in range(poses.shape[2]):
            length = float(limb(poses, pose, hip))
            total, squares = total + length, squares + length * length
            reach += poses[hip, UP, pose] - poses[hip + 2, UP, pose]
    wobble = 2 * poses.shape[2] * squares / total**2 - 1.0
    return wobble <= MAX_BONE_WOBBLE**2 and reach >= MIN_LEG_REACH * total
