"""Windows become one mean per context: mirrored, centred, and clipped against the tracker's wild errors."""

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.shapes import CONTEXTS, IS_MIRRORED, SUMMARY
from gaitid_core.contexts import CONTEXT_HEADINGS
from gaitid_core.gait.layout import (
    BODY_FEATURES,
    EXTREMITY_BONES,
    GAIT_FEATURES,
    MIRROR_INDEX,
    MIRROR_SIGN,
)
from gaitid_core.gait.marks import GLIMPSE, HEADING, KIND
from gaitid_core.jit import kernel

Floats = NDArray[np.float32]
ABSENT_BONE = 0.01  # metres
_MIRROR_INDEX = MIRROR_INDEX.astype(np.uint32)


@kernel
def summarise(
    marks: NDArray[np.float64], features: Floats, centres: Floats, limits: Floats, overlap: float
) -> tuple[Floats, NDArray[np.int64], bool]:
    """Each context's summary, its numbers of strides and glimpses, and whether the walk is lean.

    A window also counts in a context whose border is within `overlap` degrees.
    """
    means = np.zeros((CONTEXTS, SUMMARY), np.float32)
    counts = np.zeros((CONTEXTS, 2), np.int64)
    turns, mirrored = np.empty(CONTEXTS), np.empty(GAIT_FEATURES, np.float32)
    lean = 0
    for window in range(len(marks)):
        part = int(marks[window, KIND] == GLIMPSE)
        offset, size = (GAIT_FEATURES, BODY_FEATURES) if part else (0, GAIT_FEATURES)
        shortest, nearest = np.inf, np.inf
        for bone in EXTREMITY_BONES:
            shortest = min(shortest, features[window, bone])
        lean += shortest < ABSENT_BONE
        for context in range(CONTEXTS):
            turn = abs(marks[window, HEADING] - CONTEXT_HEADINGS[context])
            turns[context] = min(turn, 360.0 - turn)
            nearest = min(nearest, turns[context])
        for context in range(CONTEXTS):
            if turns[context] > nearest + 2.0 * overlap:
                continue
            counts[context, part] += 1
            values = features[window]
            if IS_MIRRORED[context]:
                for feature in range(size):
                    mirrored[feature] = values[_MIRROR_INDEX[feature]] * MIRROR_SIGN[feature]
                values = mirrored
            total, centre, limit = (
                means[context, offset:],
                centres[context, offset:],
                limits[context, offset:],
            )
            for feature in range(size):
                total[feature] += min(max(values[feature] - centre[feature], -limit[feature]), limit[feature])
    for context in range(CONTEXTS):
        for part, (start, end) in enumerate(((0, GAIT_FEATURES), (GAIT_FEATURES, SUMMARY))):
            total = means[context, start:end]
            for feature in range(len(total) if counts[context, part] > 1 else 0):
                total[feature] /= np.float32(counts[context, part])
    return means, counts, 4 * lean > len(marks)
