"""The inner loops of selection and matching. Both use the paper's distance, a sum of absolute differences."""

import numpy as np
from numpy.typing import NDArray

from gaitid_core.cycles import FEATURE_NAMES
from gaitid_core.jit import kernel

# A fixed multiple of the vector width lets the compiler unroll the loop over features completely.
PADDED_WIDTH = -(-len(FEATURE_NAMES) // 8) * 8
_WIDTH = len(FEATURE_NAMES)


@kernel
def nearest_by_context(
    probes: NDArray[np.float32],
    probe_contexts: NDArray[np.int64],
    comparable: NDArray[np.bool_],
    gallery: NDArray[np.float32],
    contexts: NDArray[np.int64],
    people: NDArray[np.int64],
    weights: NDArray[np.float32],
    person_count: int,
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Equations 5 to 7: each probe's distance to each person's nearest cycle in each context, and how
    many cycles that is the nearest of.
    """
    nearest = np.full((len(probes), person_count, len(weights)), np.inf, np.float32)
    counts = np.zeros(nearest.shape, np.int32)
    for probe in range(len(probes)):
        seen_in = probe_contexts[probe]
        for row in range(len(gallery)):
            if not comparable[probe, row]:
                continue
            context, person = contexts[row], people[row]
            distance = np.float32(0)
            for feature in range(_WIDTH):
                gap = abs(probes[probe, feature] - gallery[row, feature])
                distance += gap * weights[seen_in, context, feature]
            if distance < nearest[probe, person, context]:
                nearest[probe, person, context] = distance
            counts[probe, person, context] += 1
    return nearest, counts


@kernel
def nearest_with_each_feature(
    probes: NDArray[np.float32],
    gallery: NDArray[np.float32],
    distances: NDArray[np.float32],
    allowed: NDArray[np.bool_],
) -> NDArray[np.float32]:
    """Each probe's distance to its nearest allowed cycle, were each feature in turn added to `distances`.

    Features are padded to `PADDED_WIDTH`.
    """
    nearest = np.empty((len(probes), PADDED_WIDTH), np.float32)
    best = np.empty(PADDED_WIDTH, np.float32)
    for probe in range(len(probes)):
        leader, lead = -1, np.float32(np.inf)
        for row in range(len(gallery)):
            if allowed[probe, row] and distances[probe, row] < lead:
                leader, lead = row, distances[probe, row]
        best[:] = np.inf
        if leader >= 0:
            for feature in range(PADDED_WIDTH):
                best[feature] = lead + abs(probes[probe, feature] - gallery[leader, feature])
            # A feature only adds distance, so a cycle already beyond every feature's best cannot win.
            reach, tried = best.max(), 0
            for row in range(len(gallery)):
                so_far = distances[probe, row]
                if so_far < reach and allowed[probe, row]:
                    for feature in range(PADDED_WIDTH):
                        distance = so_far + abs(probes[probe, feature] - gallery[row, feature])
                        best[feature] = distance if distance < best[feature] else best[feature]
                    tried += 1
                    if tried % 32 == 0:
                        reach = best.max()
        nearest[probe] = best
    return nearest
