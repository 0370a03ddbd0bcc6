"""One track's memory: the pass that is open, and its latest frames in order of time."""

import math
from typing import Any

import numpy as np

from gaitid_core.gait.anatomy import ANKLE_L, ANKLE_R, JOINTS, PELVIS
from gaitid_core.gait.cleaning import complete, feet_are_cut_off, is_human, is_present
from gaitid_core.gait.vectors import Doubles, Floats, at, distance, norm, sub
from gaitid_core.jit import inline

LATE_SECONDS = 0.4  # a row later than this means that the clock was reset
REPEAT_SECONDS = 0.018
JUMP_METRES, JUMP_SPEED = 0.3, 3.0  # how far a pelvis can get between two frames
CAPACITY, KEPT = 320, 224  # frames; KEPT covers the longest cycle at the highest frame rate

STATE = np.dtype(
    [
        ("count", "i8"),  # buffered frames; none between passes
        ("origin", "f8"),  # the pass's start; buffered times count from it
        ("seen", "f8"),  # the newest row of this body, usable or not
        ("due", "f8"),
        ("glimpsed", "f8"),
        ("searched", "f8"),  # no peak is left to find before this time
        ("peaks", "f8", (3,)),
        ("strays", "i8"),
        ("reach", "f8"),
        ("moved", "i8"),
        ("home", "f8", (3,)),
        ("floor", "f4", (4,)),
        ("last_present", "f8", (JOINTS,)),
        ("times", "f8", (CAPACITY,)),
        ("apart", "f8", (CAPACITY,)),
        ("smoothed", "f8", (CAPACITY,)),
        ("frames", "f4", (CAPACITY, JOINTS, 3)),
    ]
)


@inline
def open_pass(state: Any, time: float) -> None:
    state.origin = state.seen = time
    state.glimpsed, state.searched, state.moved = 0.0, 0.0, 0
    for peak in range(3):
        state.peaks[peak] = -math.inf
    for joint in range(JOINTS):
        state.last_present[joint] = -math.inf


@inline
def is_stray(state: Any, row: Any) -> bool:
    """Whether a row comes from another place or time than this pass."""
    newest = state.count - 1
    if state.strays == 0:
        # Fixed at the first stray, or any body nearby would come within reach by waiting.
        state.reach = JUMP_METRES + JUMP_SPEED * abs(row.time - state.origin - state.times[newest])
    pelvis = (row.joints[PELVIS, 0] * 0.001, row.joints[PELVIS, 1] * 0.001, row.joints[PELVIS, 2] * 0.001)
    leap = norm(sub(pelvis, at(state.frames, newest, PELVIS)))
    return bool(row.time < state.seen - LATE_SECONDS or leap > state.reach)


@inline
def store(state: Any, row: Any, time: float) -> None:
    """Buffer a usable row at its place in time."""
    times, apart, frames = state.times, state.apart, state.frames
    if state.count == CAPACITY - 1:
        for frame in range(KEPT):  # by a distance that the compiler knows, so that it copies in bulk
            _move(times, apart, frames, frame + CAPACITY - 1 - KEPT, frame)
        state.count = KEPT
    slot = place = state.count
    while place and times[place - 1] > time:
        place -= 1
    repeated = (place > 0 and time - times[place - 1] < REPEAT_SECONDS) or (
        place < slot and times[place] - time < REPEAT_SECONDS
    )
    if time < 0.0 or repeated or feet_are_cut_off(row.states, row.clipped_edges):
        return
    if not (
        complete(row.joints, row.states, time, state.last_present, frames, slot) and is_human(frames, slot)
    ):
        return
    for joint in range(JOINTS):
        if is_present(row.joints, row.states, joint):
            state.last_present[joint] = time
    for axis in range(4):
        state.floor[axis] = row.floor[axis]
    for axis in range(3 if slot == 0 else 0):
        state.home[axis] = frames[0, PELVIS, axis]
    times[slot], apart[slot] = time, distance(frames, slot, ANKLE_L, ANKLE_R)
    if place < slot:
        for frame in range(slot, place - 1, -1):
            _move(times, apart, frames, frame, frame + 1)
        _move(times, apart, frames, slot + 1, place)
    state.count += 1


@inline
def _move(times: Doubles, apart: Doubles, frames: Floats, source: int, target: int) -> None:
    times[target], apart[target] = times[source], apart[source]
    for joint in range(JOINTS):
        for axis in range(3):
            frames[target, joint, axis] = frames[source, joint, axis]
