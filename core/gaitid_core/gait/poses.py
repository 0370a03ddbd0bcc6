"""A stretch of frames as evenly spaced poses in the walker's own frame, centred on the pelvis."""

import math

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
    TWIN,
    UP,
)
from gaitid_core.gait.travel import breadth
from gaitid_core.gait.vectors import Doubles, Floats, Vector, cross, dot, span
from gaitid_core.jit import inline, kernel

STEP_POSES = 16
CYCLE_POSES = 2 * STEP_POSES
COSINE = np.cos(2 * np.pi * np.arange(CYCLE_POSES) / CYCLE_POSES)
CLEAR_LEAD = 0.5  # where the phase's cosine passes this, one foot must be well ahead
KNEE_SAY = 2.0
CLEAR_WIDTH = 0.3  # metres, of shoulders, hips and knees together
HIDDEN_STEP = 0.4  # of the length of those around it
MIN_STRIDE_AMPLITUDE = 0.13
MIN_RHYTHM = 0.6  # share of the feet's motion that one sine wave must explain
MAX_BONE_WOBBLE = 0.2
MIN_LEG_REACH = 0.75  # of the leg's length; someone seated who swings their feet reaches less


@kernel
def resample(times: Doubles, frames: Floats, moments: Doubles, forward: Vector, up: Vector) -> Floats:
    """The poses at `moments`, as an array of (joint, axis, pose).

    The tracker takes someone who walks away to be facing it; such frames get their sides back.
    """
    right = cross(forward, up)
    count = len(moments)
    before = np.empty(count, np.int64)
    frame, usual = len(times) - 2, 0.0
    for pose in range(count):
        while frame > 0 and times[frame] > moments[pose]:
            frame -= 1
        while frame < len(times) - 2 and times[frame + 1] < moments[pose]:
            frame += 1
        before[pose] = frame
        usual += _width(frames, frame, right)
    # Side-on, the two sides can collapse into one, and only a clear reversal overrules the majority.
    swapped_below = -math.copysign(CLEAR_WIDTH, usual)
    poses = np.empty((JOINTS, 3, count), np.float32)
    for pose in range(count):
        frame = before[pose]
        share = (moments[pose] - times[frame]) / (times[frame + 1] - times[frame])
        late = np.float32(min(max(share, 0.0), 1.0))
        swap_early = _width(frames, frame, right) < swapped_below
        swap_late = _width(frames, frame + 1, right) < swapped_below
        for joint in range(JOINTS):
            early_joint = TWIN[joint] if swap_early else joint
            late_joint = TWIN[joint] if swap_late else joint
            for axis in range(3):
                start = frames[frame, early_joint, axis]
                poses[joint, axis, pose] = start + late * (frames[frame + 1, late_joint, axis] - start)
    _turn(poses, _single(forward), _single(up), _single(right))
    return poses


@inline
def _single(a: Vector) -> Vector:
    return np.float32(a[0]), np.float32(a[1]), np.float32(a[2])  # type: ignore[return-value]


@inline
def _turn(poses: Floats, forward: Vector, up: Vector, right: Vector) -> None:
    for joint in range(JOINTS - 1, -1, -1):  # the pelvis last, since the others are placed from it
        for pose in range(poses.shape[2]):
            x = poses[joint, 0, pose] - poses[PELVIS, 0, pose]
            y = poses[joint, 1, pose] - poses[PELVIS, 1, pose]
            z = poses[joint, 2, pose] - poses[PELVIS, 2, pose]
            poses[joint, FORWARD, pose] = dot(forward, (x, y, z))
            poses[joint, UP, pose] = dot(up, (x, y, z))
            poses[joint, RIGHT, pose] = dot(right, (x, y, z))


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
def _width(frames: Floats, frame: int, right: Vector) -> float:
    """Negative where the tracker has left and right the wrong way round."""
    # Knees count too: side-on, the tracker may cross the shoulders for seconds and keep the legs right.
    return dot(breadth(frames, frame), right) + KNEE_SAY * dot(span(frames, frame, KNEE_L, KNEE_R), right)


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
