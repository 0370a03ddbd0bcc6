"""The default method's features of a window of poses, in the order of `layout.FEATURES`."""

import math

import numpy as np

from gaitid_core.gait.anatomy import IS_OPTIONAL, PARENT
from gaitid_core.gait.layout import BODY_FEATURES, BONE_COUNT, GAIT_FEATURES, PLACED, SPANS, TORSO
from gaitid_core.gait.poses import CYCLE_POSES, OF_CYCLE, OF_STEP, STEP_POSES, gap
from gaitid_core.gait.vectors import Floats, mean_of
from gaitid_core.jit import inline, kernel

COORDINATES, SPAN_COUNT = 3 * len(PLACED), len(SPANS)
REACHES = SPAN_COUNT - BONE_COUNT
EXTREMES = BODY_FEATURES + 5 * COORDINATES
_PHASE = 2 * np.pi * np.arange(CYCLE_POSES) / CYCLE_POSES
WAVES = np.array(
    [wave(n * _PHASE) * 2 / CYCLE_POSES for n in (1, 2) for wave in (np.cos, np.sin)], np.float32
)


@kernel
def body_features(poses: Floats, out: Floats) -> Floats:
    """Write each distance's and coordinate's mean over a step or a cycle, and return their signals."""
    if poses.shape[2] == STEP_POSES:  # for the reason given in `resample`
        return _body_features(poses, OF_STEP, out)
    return _body_features(poses, OF_CYCLE, out)


@inline
def _body_features(poses: Floats, count: int, out: Floats) -> Floats:
    signals = np.empty((BODY_FEATURES, count), np.float32)
    for span in range(SPAN_COUNT):
        start, end = SPANS[span, 0], SPANS[span, 1]
        for pose in range(count):
            signals[span, pose] = gap(poses, pose, start, end)
    middle = np.zeros((3, count), np.float32)
    for joint in TORSO:
        for axis in range(3):
            for pose in range(count):
                middle[axis, pose] += poses[joint, axis, pose] * np.float32(1 / len(TORSO))
    for place in range(len(PLACED)):
        joint = PLACED[place]
        for axis in range(3):
            signal = SPAN_COUNT + 3 * place + axis
            if IS_OPTIONAL[joint]:
                for pose in range(count):
                    signals[signal, pose] = poses[joint, axis, pose] - poses[PARENT[joint], axis, pose]
            else:
                for pose in range(count):
                    signals[signal, pose] = poses[joint, axis, pose] - middle[axis, pose]
    for signal in range(BODY_FEATURES):
        out[signal] = mean_of(signals, signal, count)
    return signals


@kernel
def gait_features(poses: Floats, seconds: float, out: Floats) -> None:
    signals = body_features(poses, out)
    for coordinate in range(COORDINATES):
        signal = SPAN_COUNT + coordinate
        # One loop of a fixed length for all five sums, which the compiler turns into a few vector steps.
        squares = cos_1 = sin_1 = cos_2 = sin_2 = np.float32(0.0)
        for pose in range(CYCLE_POSES):
            value = signals[signal, pose] - out[signal]
            squares += value * value
            cos_1, sin_1 = cos_1 + value * WAVES[0, pose], sin_1 + value * WAVES[1, pose]
            cos_2, sin_2 = cos_2 + value * WAVES[2, pose], sin_2 + value * WAVES[3, pose]
        spread = np.sqrt(squares / np.float32(CYCLE_POSES))
        for statistic, value in enumerate((spread, cos_1, sin_1, cos_2, sin_2)):
            out[BODY_FEATURES + statistic * COORDINATES + coordinate] = value
    for reach in range(REACHES):
        least = most = signals[BONE_COUNT + reach, 0]
        for pose in range(CYCLE_POSES):
            value = signals[BONE_COUNT + reach, pose]
            least, most = value if value < least else least, value if value > most else most
        out[EXTREMES + reach], out[EXTREMES + REACHES + reach] = least, most
    out[GAIT_FEATURES - 1] = math.log(seconds)
