"""Windows become one mean per context: mirrored, centred, and clipped against the tracker's wild errors."""

import math

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import (
    CONTEXT,
    CONTEXTS,
    FACTS,
    GLIMPSES,
    HEADINGS,
    IS_MIRRORED,
    SENSOR,
    SIZE,
    STRIDES,
    SUMMARY,
)
from gaitid_core.gait.layout import (
    BODY_FEATURES,
    BONE_COUNT,
    EXTREMITY_BONES,
    GAIT_FEATURES,
    IS_EXTREMITY,
    MIRROR_INDEX,
    MIRROR_SIGN,
)
from gaitid_core.gait.marks import GLIMPSE, HEADING, KIND
from gaitid_core.jit import brief_kernel, inline

Floats = NDArray[np.float32]
ABSENT_BONE = 0.01  # metres
MAIN_BONES = np.flatnonzero(~IS_EXTREMITY[:BONE_COUNT])
_MIRROR_INDEX = MIRROR_INDEX.astype(np.uint32)


@inline
def _lies_in(heading: float, context: int, overlap: float) -> bool:
    turn = abs(heading - HEADINGS[context])
    return bool(min(turn, 360.0 - turn) <= 180.0 / CONTEXTS + overlap)


@brief_kernel
def summarise(
    marks: NDArray[np.float64],
    features: Floats,
    sensor: int,
    centres: Floats,
    limits: Floats,
    overlap: float,
    share: float,
) -> tuple[Floats, NDArray[np.int64], bool]:
    """A summary and its facts for each context that has a `share` of the glimpses, and if the walk is lean.

    A window also counts in a context whose border is within `overlap` degrees.
    """
    glimpses, lean = np.zeros(CONTEXTS, np.int64), 0
    for window in range(len(marks)):
        shortest = np.inf
        for bone in EXTREMITY_BONES:
            shortest = min(shortest, features[window, bone])
        lean += shortest < ABSENT_BONE
        for context in range(CONTEXTS if marks[window, KIND] == GLIMPSE else 0):
            glimpses[context] += _lies_in(marks[window, HEADING], context, overlap)
    everywhere, contexts, count = 0, np.empty(CONTEXTS, np.int64), 0
    for context in range(CONTEXTS):
        everywhere += glimpses[context]
    for context in range(CONTEXTS):
        contexts[count] = context
        count += glimpses[context] > share * everywhere

    means, facts = np.zeros((count, SUMMARY), np.float32), np.zeros((count, FACTS), np.int64)
    values = np.empty(GAIT_FEATURES, np.float32)
    for row in range(count):
        context, size, usual_size = contexts[row], 0.0, 0.0
        for window in range(len(marks)):
            if not _lies_in(marks[window, HEADING], context, overlap):
                continue
            is_glimpse = marks[window, KIND] == GLIMPSE
            facts[row, GLIMPSES if is_glimpse else STRIDES] += 1
            offset, width = (GAIT_FEATURES, BODY_FEATURES) if is_glimpse else (0, GAIT_FEATURES)
            if IS_MIRRORED[context]:
                for feature in range(width):
                    values[feature] = features[window, _MIRROR_INDEX[feature]] * MIRROR_SIGN[feature]
            else:
                for feature in range(width):
                    values[feature] = features[window, feature]
            total, centre, limit = (
                means[row, offset:],
                centres[sensor, context, offset:],
                limits[sensor, context, offset:],
            )
            for feature in range(width):
                total[feature] += min(max(values[feature] - centre[feature], -limit[feature]), limit[feature])
            if is_glimpse:
                for bone in MAIN_BONES:
                    size += values[bone]
                    usual_size += centre[bone]
        for feature in range(GAIT_FEATURES):
            means[row, feature] /= np.float32(max(facts[row, STRIDES], 1))
        for feature in range(GAIT_FEATURES, SUMMARY):
            means[row, feature] /= np.float32(facts[row, GLIMPSES])
        facts[row, SENSOR], facts[row, CONTEXT] = sensor, context
        facts[row, SIZE] = np.rint(1000.0 * math.log(size / usual_size))
    return means, facts, 4 * lean > len(marks)
