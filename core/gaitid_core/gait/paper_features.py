"""The paper's 74 features of one cycle, in the order of `FEATURE_NAMES`.

The paper names them without defining them; the definitions are ours. Wrists and ankles stand in
for hands and feet, which are noisier and which some recordings lack.
"""

import numpy as np

from gaitid_core.cycles import BODY_MEASURES, SIGNALS
from gaitid_core.gait.anatomy import (
    ANKLE_L,
    ANKLE_R,
    ELBOW_L,
    ELBOW_R,
    FORWARD,
    HEAD,
    HIP_L,
    HIP_R,
    KNEE_L,
    KNEE_R,
    NUMBERS,
    PELVIS,
    SHOULDER_L,
    SHOULDER_R,
    SPINE,
    UP,
    WRIST_L,
    WRIST_R,
)
from gaitid_core.gait.poses import CYCLE_POSES, STEP_POSES, gap, lead, limb
from gaitid_core.gait.vectors import Floats, mean_and_spread
from gaitid_core.jit import inline, kernel

MEANS, SIGNAL_COUNT = len(BODY_MEASURES), len(SIGNALS)
SPREADS = MEANS + SIGNAL_COUNT
STRIDE = SPREADS + SIGNAL_COUNT
LEFT_AHEAD, RIGHT_AHEAD = NUMBERS[0], NUMBERS[STEP_POSES]
PAIRS = np.array([(ANKLE_L, ANKLE_R), (KNEE_L, KNEE_R), (WRIST_L, WRIST_R), (ELBOW_L, ELBOW_R)])
PLACED = np.array(
    [HEAD, SPINE, HIP_L, HIP_R, KNEE_L, KNEE_R, ANKLE_L, ANKLE_R, WRIST_L, WRIST_R, SHOULDER_L, SHOULDER_R]
)

_SLOPES = np.cos(np.linspace(0, np.pi / 2, 64, endpoint=False))
ARCTANGENT = tuple(np.polyfit(_SLOPES**2, np.degrees(np.arctan(_SLOPES)) / _SLOPES, 7).astype(np.float32))


@inline
def _degrees_of_slope(slope: np.float32) -> np.float32:
    """The arctangent to single precision, as a polynomial: the library's takes one number at a time."""
    steep = abs(slope) > np.float32(1.0)
    small = np.float32(1.0) / slope if steep else slope
    series = np.float32(0.0)
    for term in ARCTANGENT:
        series = series * small * small + term
    return np.float32(np.copysign(np.float32(90.0), slope) - series * small if steep else series * small)


@inline
def _swing(poses: Floats, pose: int, upper: int) -> np.float32:
    """Degrees by which the bone below a joint points ahead of straight down."""
    ahead = poses[upper + 1, FORWARD, pose] - poses[upper, FORWARD, pose]
    drop = max(poses[upper, UP, pose] - poses[upper + 1, UP, pose], np.float32(0.01))
    return _degrees_of_slope(ahead / drop)


@kernel
def paper_features(poses: Floats, seconds: float, out: Floats) -> None:
    signals = np.empty((SIGNAL_COUNT, CYCLE_POSES), np.float32)
    arm = upper = lower = chest = hips = np.float32(0.0)
    for pose in range(CYCLE_POSES):
        arm += limb(poses, pose, SHOULDER_L) + limb(poses, pose, SHOULDER_R)
        upper += gap(poses, pose, PELVIS, SPINE) + gap(poses, pose, SPINE, HEAD)
        lower += limb(poses, pose, HIP_L) + limb(poses, pose, HIP_R)
        chest += gap(poses, pose, SHOULDER_L, SHOULDER_R)
        hips += gap(poses, pose, HIP_L, HIP_R)
    out[1], out[2], out[3] = arm / 2 / CYCLE_POSES, upper / CYCLE_POSES, lower / 2 / CYCLE_POSES
    out[0], out[4], out[5], out[6] = out[2] + out[3], out[2] / out[3], chest / CYCLE_POSES, hips / CYCLE_POSES
    for side, hip in enumerate((HIP_L, HIP_R)):
        for pose in range(CYCLE_POSES):
            signals[side, pose] = _swing(poses, pose, hip)
            signals[2 + side, pose] = signals[side, pose] - _swing(poses, pose, hip + 1)
    for pair in range(len(PAIRS)):
        for pose in range(CYCLE_POSES):
            signals[4 + pair, pose] = gap(poses, pose, PAIRS[pair, 0], PAIRS[pair, 1])
    for place in range(len(PLACED)):
        for pose in range(CYCLE_POSES):
            signals[8 + 2 * place, pose] = poses[PLACED[place], FORWARD, pose]
            signals[9 + 2 * place, pose] = poses[PLACED[place], UP, pose]
    for signal in range(SIGNAL_COUNT):
        out[MEANS + signal], out[SPREADS + signal] = mean_and_spread(signals, signal)
    stride = abs(lead(poses, LEFT_AHEAD)) + abs(lead(poses, RIGHT_AHEAD))
    out[STRIDE], out[STRIDE + 1], out[STRIDE + 2] = stride, seconds, stride / seconds
