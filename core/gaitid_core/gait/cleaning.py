"""One raw row becomes one whole, plausible skeleton, or is left out."""

import numpy as np
from numpy.typing import NDArray

from gaitid_core.gait.anatomy import (
    ANKLE_L,
    ANKLE_R,
    ELBOW_L,
    ELBOW_R,
    HEAD,
    HIP_L,
    HIP_R,
    IS_OPTIONAL,
    JOINTS,
    KNEE_L,
    KNEE_R,
    PARENT,
    PELVIS,
    TWIN,
    WRIST_L,
    WRIST_R,
)
from gaitid_core.gait.vectors import Doubles, Floats, distance
from gaitid_core.jit import inline, kernel

HOLD_SECONDS = 0.3  # how long a lost joint keeps its place relative to its parent
BOTTOM_EDGE = 8
TRACKED = 2


@inline
def is_present(joints: NDArray[np.int16], states: NDArray[np.uint8], joint: int) -> bool:
    return bool((states[joint] != 0) & ((joints[joint, 0] | joints[joint, 1] | joints[joint, 2]) != 0))


@kernel
def complete(
    joints: NDArray[np.int16],
    states: NDArray[np.uint8],
    time: float,
    last_present: Doubles,
    frames: Floats,
    slot: int,
) -> bool:
    """Write the row to `frames[slot]` in metres, filling in lost joints. False if they cannot be."""
    missing = False
    for joint in range(JOINTS):
        missing |= not is_present(joints, states, joint)
        for axis in range(3):
            frames[slot, joint, axis] = joints[joint, axis] * np.float32(0.001)
    for joint in range(JOINTS if missing else 0):
        if is_present(joints, states, joint):
            continue
        frame, model, twin = slot, joint, TWIN[joint]
        if joint != PELVIS and slot > 0 and time - last_present[joint] <= HOLD_SECONDS:
            frame = slot - 1
        elif IS_OPTIONAL[joint]:
            model = PELVIS  # its own parent, so the joint collapses onto the one it hangs from
        elif joint in (ELBOW_L, ELBOW_R, WRIST_L, WRIST_R) and (
            is_present(joints, states, twin) and is_present(joints, states, PARENT[twin])
        ):
            model = twin
        else:
            return False
        for axis in range(3):
            offset = frames[frame, model, axis] - frames[frame, PARENT[model], axis]
            frames[slot, joint, axis] = frames[slot, PARENT[joint], axis] + offset
    return True


@inline
def feet_are_cut_off(states: NDArray[np.uint8], clipped_edges: int) -> bool:
    """Close to the sensor the legs leave its view, and the tracker makes them up."""
    return bool(clipped_edges & BOTTOM_EDGE and states[ANKLE_L] != TRACKED and states[ANKLE_R] != TRACKED)


@kernel
def is_human(frames: Floats, slot: int) -> bool:
    """Loose bounds: they admit a child and a giant, but not a collapsed or exploded skeleton."""
    left = distance(frames, slot, HIP_L, KNEE_L) + distance(frames, slot, KNEE_L, ANKLE_L)
    right = distance(frames, slot, HIP_R, KNEE_R) + distance(frames, slot, KNEE_R, ANKLE_R)
    return 0.3 < distance(frames, slot, PELVIS, HEAD) < 1.3 and 0.3 < left < 1.6 and 0.3 < right < 1.6
